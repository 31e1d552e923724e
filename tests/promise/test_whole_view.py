"""What is late, out of sight or shut off is seen, or else the run is incomplete."""

import html

import pytest

from tests.support.markup import UNNAMED, answer, faint, post, rules_in
from tests.support.rules import found
from tests.support.server import page

SKELETON = '<span class="MuiSkeleton-root" style="display:block;height:40px"></span>'
FILL = "fetch('/api').then((reply) => reply.json()).then((data) => list.innerHTML = data.rows)"
NO_TAB = "if (event.key === 'Tab') event.preventDefault()"


def shell(body):
    return page(body).replace(
        "<main>",
        '<div style="display:flex;height:100vh;overflow:hidden">'
        '<main tabindex="0" style="flex:1;overflow:auto">',
    )


def framed(body, attributes=""):
    inner = html.escape(f'<html lang="en"><title>Inner</title>{body}')
    return f'<iframe title="Inner" width="280" {attributes} srcdoc="{inner}"></iframe>'


async def test_content_behind_a_skeleton_is_awaited_and_is_a_gap_if_it_never_comes(gate, site):
    site.routes["/"] = page(f'<div id="list">{SKELETON}</div><script>{FILL}</script>')
    site.routes["/api"] = answer({"rows": UNNAMED}, after=1.5)
    assert rules_in(await gate.review(site.url, timeout=4)) == ["button-name"]

    site.routes["/api"] = lambda handler: handler.hang()
    report = await gate.review(site.url, timeout=1)
    assert "/api" in report.gaps()[0]
    assert not report.resolved


async def test_content_that_comes_over_an_event_stream_is_awaited(gate, site):
    def stream(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream")
        handler.end_headers()
        site.closing.wait(1.5)
        handler.wfile.write(f"data: {UNNAMED}\n\n".encode())
        handler.hang()

    listen = "new EventSource('/events').onmessage = (event) => list.innerHTML = event.data"
    site.routes |= {
        "/": page(f'<div id="list">{SKELETON}</div><script>{listen}</script>'),
        "/events": stream,
    }
    assert rules_in(await gate.review(site.url)) == ["button-name"]


async def test_a_body_that_the_page_never_reads_is_not_awaited(gate, site):
    site.routes["/"] = page("<script>fetch('/api')</script>")
    site.routes["/api"] = answer({}, headers={"Cache-Control": "no-store"})
    assert {row.reason for row in (await gate.review(site.url)).coverage} == {None}


@pytest.mark.slow
async def test_a_dialog_whose_code_comes_late_is_seen_and_one_whose_code_fails_is_a_gap(gate, site):
    def chunk(handler):
        site.closing.wait(0.6)
        handler.reply("box.showModal()", kind="text/javascript")

    site.routes["/"] = page(
        f"""<button onclick="import('/chunk.js')">Settings</button>
        <dialog id="box" aria-label="Settings">{UNNAMED}</dialog>"""
    )
    site.routes["/chunk.js"] = chunk
    assert rules_in(await gate.review(site.url, evals="revealed")) == ["button-name"]

    del site.routes["/chunk.js"]
    report = await gate.review(site.url, evals="revealed")
    assert "/chunk.js (404)" in report.gaps()[0]
    assert not report.resolved


@pytest.mark.parametrize(
    "failure",
    [answer({}, 503), answer({"data": None, "errors": [{"message": "No database"}]}), page("")],
    ids=["a 503", "GraphQL errors", "a web page"],
)
async def test_data_that_fails_fails_the_gate_and_resolves_nothing(gate, site, failure):
    ask = post("/graphql", "{query: '{ rows }'}")
    fill = f"{ask}.then((reply) => list.innerHTML = reply.data.rows).catch(() => {{}})"
    site.routes["/"] = page(f'<div id="list"></div><script>{fill}</script>')
    site.routes["/graphql"] = answer({"data": {"rows": UNNAMED}})
    await gate.review(site.url, evals="axe page-errors")
    gate.baseline("accept")

    site.routes["/graphql"] = failure
    assert await gate.new(site.url, evals="axe page-errors") == ["failed-resource"]
    assert not gate.report.resolved
    assert not gate.report.baseline.fixed
    assert "did not get /graphql" in (await gate.review(site.url)).gaps()[0]


@pytest.mark.parametrize(
    "failure",
    [answer({}, 500), answer({}, 504), lambda handler: handler.connection.close()],
    ids=["a 500", "a 504 every time", "no answer"],
)
async def test_a_shell_whose_code_did_not_come_is_no_pass(gate, site, failure):
    site.routes |= {"/": page('<script type="module" src="/app.js"></script>'), "/app.js": failure}
    assert "did not get /app.js" in (await gate.review(site.url)).gaps()[0]


@pytest.mark.parametrize("then", ["", "location.reload()"], ids=["stuck", "reloading too"])
async def test_a_page_whose_code_was_outdated_as_it_loaded_is_loaded_again(gate, site, then):
    def outdated(handler):
        site.routes["/app.js"] = f"list.innerHTML = `{UNNAMED}`"
        handler.reply("", 504)

    script = f'<script type="module" src="/app.js?v=1a2b3c4d" onerror="{then}"></script>'
    site.routes["/"] = page(f'<div id="list"></div>{script}')
    site.routes["/app.js"] = outdated
    report = await gate.review(site.url, evals="axe page-errors")
    assert (rules_in(report), report.gaps()) == (["button-name"], [])


async def test_a_page_whose_code_is_outdated_in_every_attempt_is_not_reviewed(gate, site):
    script = '<script type="module" src="/app.js?v=1a2b3c4d"></script>'
    site.routes |= {"/": page(UNNAMED + script), "/app.js": answer({}, 504)}
    report = await gate.review(site.url, evals="axe page-errors")
    assert (rules_in(report), report.complete) == ([], False)
    assert "kept rebuilding" in report.gaps()[0]


async def test_a_wall_with_no_role_is_a_gap(gate, site):
    wall = '<div style="position:fixed;inset:0"><button>Accept</button></div>'
    site.routes["/"] = page(UNNAMED).replace("<main>", f"{wall}<main inert>")
    assert "dismiss" in (await gate.review(site.url)).gaps()[0]


async def test_an_app_shell_is_seen_under_its_fold_and_past_its_edge(gate, site):
    wide = '<p id="wide" style="width:760px">Terms</p>'
    table = (
        '<div style="overflow:auto"><table style="width:900px"><tr><td>1</td></tr></table></div>'
    )
    site.routes["/"] = shell(f"{'<p>An order</p>' * 50}{faint('Small print')}{wide}{table}")
    report = await gate.review(site.url, evals="axe reflow")
    places = [each for each in found(report) if not each.startswith("scrollable")]
    assert places == ["color-contrast p.caption", "horizontal-overflow #wide"]


@pytest.mark.slow
async def test_the_walk_goes_on_past_hundreds_of_links_and_past_a_trap(gate, site):
    links = "".join(f'<a href="#p{n}">Product {n}</a> ' for n in range(900))
    traps = "".join(f'<input id="{name}" class="{name}" onkeydown="{NO_TAB}">' for name in "ab")
    site.routes["/"] = page(f'{links}{traps}<a href="#end">End</a>')
    report = await gate.review(site.url, evals="keyboard")
    assert found(report) == ["keyboard-trap #a", "keyboard-trap #b"]


@pytest.mark.parametrize(
    ("body", "attributes", "evals", "rule"),
    [
        (f'<input aria-label="Code" onkeydown="{NO_TAB}">', "", "keyboard", "keyboard-trap"),
        ('<img src="data:,">', "sandbox", "axe", "image-alt"),
        (
            '<button style="outline:none">Go</button>',
            "sandbox",
            "focus-indicator",
            "focus-invisible",
        ),
        (
            '<div style="cursor:pointer" onclick="this.append(1)">Add</div>',
            "",
            "controls",
            "pointer-only",
        ),
        ('<p style="width:700px">Terms</p>', "", "overflow", "horizontal-overflow"),
        (
            f'<button onclick="box.showModal()">More</button>'
            f'<dialog id="box" aria-label="More">{UNNAMED}</dialog>',
            "",
            "revealed",
            "button-name",
        ),
    ],
)
async def test_checks_see_into_frames(gate, site, body, attributes, evals, rule):
    site.routes["/"] = page(f'<div style="height:1500px"></div>{framed(body, attributes)}')
    places = found(await gate.review(site.url, evals=evals))
    assert [each for each in places if each.startswith(rule) and ">>>" in each], places


async def test_what_shows_only_while_it_is_scrolled_to_is_checked(gate, site):
    reveal = """new IntersectionObserver(([entry]) => late.style.opacity = +entry.isIntersecting)
        .observe(late)"""
    late = f'<div id="late" style="opacity:0;margin:2000px 0">{faint("Late")}</div>'
    site.routes["/"] = page(f"{late}<script>{reveal}</script>")
    assert rules_in(await gate.review(site.url)) == ["color-contrast"]


async def test_a_spinner_whose_only_words_are_visually_hidden_is_not_a_page(review_html):
    hidden = "position: absolute; width: 1px; height: 1px; overflow: hidden"
    body = f'<div role="status"><span style="{hidden}">Loading...</span></div><script>0</script>'
    html = f'<!doctype html><html lang="en"><title>Shop</title><header>Shop</header><main>{body}'
    report = await review_html(html, evals=("axe",), timeout=3)
    assert not report.complete
    assert "only a loading indicator" in report.pages[0].reason
