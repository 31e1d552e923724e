import pytest

from tests.support.markup import UNNAMED, faint
from tests.support.project import write
from tests.support.server import page
from tests.support.states import found_in, states

BEHIND = '<img id="behind" src="data:," width="9" height="9">'
WALL = 'before closing "Cookies"'


def walled(buttons, script=""):
    """A button's value is what the page then reports of the choice."""
    return page(
        f"""{BEHIND}<dialog id="box" aria-label="Cookies">{faint("Small print")}{buttons}</dialog>
        <script>box.showModal();
        box.onclick = ({{target}}) => {{
          if (!target.value) return;
          new Image().src = '/chose/' + target.value;
          {script or "box.close()"}
        }};
        box.oncancel = (event) => event.preventDefault();
        box.onkeydown = (event) => event.preventDefault()</script>"""
    )


def button(words, value):
    return f'<button style="padding: 9px" value="{value}">{words}</button>'


@pytest.mark.parametrize(
    ("labels", "chosen"),
    [
        (["Accept all", "Reject all"], 1),
        (["Alle akzeptieren", "Einstellungen", "Nur notwendige"], 2),
        (["Accept", "×"], 1),
        (["Manage", "I agree"], 1),
        (["Hyväksy"], 0),
    ],
)
async def test_a_wall_is_reviewed_and_closed_by_the_choice_that_gives_least(
    gate, site, labels, chosen
):
    site.routes["/"] = walled("".join(map(button, labels, range(3))))
    report = await gate.review(site.url)
    assert found_in(report) == [f"color-contrast p.caption {WALL}", "image-alt #behind"]
    assert {path for path in site.requests if "chose" in path} == {f"/chose/{chosen}"}


async def test_the_choice_is_answered_by_us_and_never_stored(gate, site):
    script = "fetch('/api/consent', {method: 'POST'}).then((reply) => reply.ok && box.close())"
    site.routes["/"] = walled(button("Reject", 0), script)
    assert states(await gate.review(site.url)) == [WALL]
    assert "/api/consent" not in site.requests


async def test_a_wall_that_reloads_the_page_and_a_second_wall_are_passed(gate, site):
    site.routes["/"] = page(
        f"""{BEHIND}<dialog id="one" aria-label="Cookies">
          <button onclick="localStorage.ok = 1; location.reload()">Decline</button></dialog>
        <dialog id="two" aria-label="Welcome"><button onclick="two.close()">Skip</button></dialog>
        <script>(localStorage.ok ? two : one).showModal()</script>"""
    )
    report = await gate.review(site.url)
    assert states(report) == [WALL, 'before closing "Welcome"']
    assert found_in(report) == ["image-alt #behind"]


async def test_a_cover_with_no_role_is_a_wall_and_an_apps_fixed_shell_is_not(gate, site):
    cover = "position: fixed; inset: 0; background: #fff"
    site.routes["/"] = page(
        f"""<p>Welcome</p><div style="{cover}"><h2>Offer</h2>{UNNAMED}
        <button onclick="parentNode.remove()">No thanks</button></div>"""
    )
    assert found_in(await gate.review(site.url))[0].endswith('before closing "Offer"')
    site.routes["/"] = page(
        f'<button onclick="remove()">Close</button><style>main {{{cover}}}</style>'
    )
    assert states(await gate.review(site.url)) == []


async def test_dismiss_wins(gate, site, workspace):
    write(workspace, {".evals/config.json": {"dismiss": ["Accept all"]}})
    site.routes["/"] = walled(button("Accept all", 0) + button("Reject all", 1))
    assert found_in(await gate.review(site.url)) == ["image-alt #behind"]
    assert "/chose/1" not in site.requests


async def test_a_wall_that_nothing_closes_is_a_gap_and_is_reported_once(gate, site):
    site.routes["/"] = walled(button("Delete my account", 0))
    report = await gate.review(site.url)
    assert "could not be closed" in report.gaps()[0]
    assert [p.state for f in report.findings for p in f.places] == [None]
    assert "/chose/0" not in site.requests


async def test_a_request_that_the_guard_failed_is_no_error_of_the_page(review_html):
    script = "box.close(); fetch('/api/v2/x', {method: 'POST'})"
    html = walled('<button value="no">Decline</button>', script)
    report = await review_html(html, evals=("page-errors",))
    assert [each.title for each in report.findings if "fetch" in each.title] == []
