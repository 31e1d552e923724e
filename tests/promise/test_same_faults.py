"""Other data, wording and timing make nothing new and resolve nothing. Another fault is new."""

import random

import pytest

from tests.support.markup import UNNAMED, answer, faint, icon_button
from tests.support.project import write
from tests.support.server import page

NAMES = ["Ann Lee", "Bo", "Cy Young", "Dana Müller", "Émile", "Fen", "Gus O'Neil", "Hana"]
WORDS = ["orders", "since", "rose", "last", "month", "fell", "refunds", "today", "week"]
DATES = ["Wed, Dec 30", "2 Jan 2027", "9:41 AM", "in 3 days", "5m ago", "yesterday", "2027-01-04"]
BOTH = "axe page-errors"


def dashboard(dice):
    def some():
        return dice.sample(NAMES, dice.randint(1, 6))

    def caption():
        return faint(f"{' '.join(dice.sample(WORDS, 3))} {dice.randint(1, 999)}%")

    table = "".join(
        f'<tr id="row-{dice.randrange(999)}"><td>{name}</td>'
        f'<td style="color:#bbb">{dice.choice(DATES)}</td><td>{UNNAMED}</td></tr>'
        for name in some()
    )
    cards = "".join(
        f'<div class="card"><h2>{name}</h2><img src="data:,{dice.random()}" width="30" height="30">'
        f'<a href="/people/{name}">{UNNAMED.replace("button", "span")}</a></div>'
        for name in some()
    )
    parts = [
        f'<section id="summary">{caption()}</section>',
        f"<table><tr><th>Name</th><th>Due</th><th>Edit</th></tr>{table}</table>",
        f'<div class="grid">{cards}</div>',
        f"<p>Hello, {dice.choice(NAMES)}</p>" * dice.randint(0, 2),
    ]
    return "".join(parts)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
async def test_other_data_wording_and_timing_change_nothing(gate, site, seed):
    dice = random.Random(seed)
    fill = "fetch('/api').then((reply) => reply.json()).then((data) => view.outerHTML = data)"
    waiting = '<div id="view" aria-busy="true" style="height:40px"></div>'
    site.routes["/"] = page(f"{waiting}<script>{fill}</script>")
    site.routes["/api"] = answer(dashboard(dice))
    assert len((await gate.review(site.url)).findings) >= 5
    gate.baseline("accept")

    for _ in range(2):
        site.routes["/api"] = answer(dashboard(dice), after=dice.random())
        assert await gate.new(site.url) == []
        report = gate.report
        assert not report.resolved
        assert not report.baseline.fixed
        assert {place.history for each in report.findings for place in each.places} == {
            "persistent"
        }


def thrown(number):
    return f"<script>throw new Error('Minified React error #{number}')</script>"


OTHER_FAULTS = {
    "a swapped button": (
        icon_button("M1 1", 'class="tool"'),
        icon_button("M1 1", 'class="tool" aria-label="Help"') + icon_button("M2 2", 'class="tool"'),
        "button-name",
    ),
    "a second button": (UNNAMED, UNNAMED * 2, "button-name"),
    "another button in each row": (
        f"<ul><li>Ann{UNNAMED}</li></ul>",
        f"<ul><li>Ann{UNNAMED}{icon_button('M2 2')}</li></ul>",
        "button-name",
    ),
    "another error code": (thrown(418), thrown(310), "uncaught-error"),
    "much worse contrast": (faint("Tax", "#777"), faint("Tax", "#f4f4f4"), "color-contrast"),
}


@pytest.mark.parametrize("change", OTHER_FAULTS)
async def test_another_fault_fails_the_gate(gate, site, change):
    before, after, rule = OTHER_FAULTS[change]
    site.routes["/"] = page(before)
    await gate.review(site.url, evals=BOTH)
    gate.baseline("accept")
    site.routes["/"] = page(after)
    assert await gate.new(site.url, evals=BOTH) == [rule]
    gate.baseline("accept")
    assert await gate.new(site.url, evals=BOTH) == []


@pytest.mark.slow
async def test_a_projects_sites_are_kept_apart(gate, workspace):
    write(workspace, {"shop/index.html": page(UNNAMED), "admin/index.html": page(UNNAMED)})
    await gate.review("shop")
    gate.baseline("accept")
    assert await gate.new("admin") == ["button-name"]

    write(workspace, {"admin/index.html": page(icon_button(attributes='aria-label="Edit"'))})
    await gate.review("admin")
    assert gate.baseline("prune").dropped == 0
    assert await gate.new("shop") == []


@pytest.mark.slow
async def test_what_an_older_baseline_could_not_see_warns_until_the_next_accept(
    gate, site, workspace
):
    def shell(body):
        pane = '<div style="height:100vh;overflow:hidden">'
        pane += '<main tabindex="0" style="height:100%;overflow:auto">'
        return page("<p>An order</p>" * 50 + body).replace("<main>", pane)

    site.routes["/"] = shell("")
    await gate.review(site.url)
    gate.baseline("accept")
    file = workspace / ".evals/baseline.json"
    file.write_text(
        file.read_text().replace('"format": 2', '"format": 1').replace('"accepted_in": 2,', "")
    )

    site.routes["/"] = shell(faint("Small print") + UNNAMED)
    assert await gate.new(site.url) == ["button-name"]
    gate.baseline("prune")
    assert await gate.new(site.url) == ["button-name"]
    gate.baseline("accept")
    site.routes["/"] = shell(faint("Small print") + UNNAMED + '<i style="color:#bbb">More</i>')
    assert await gate.new(site.url) == ["color-contrast"]
