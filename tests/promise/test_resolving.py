"""A place is fixed when it was found and passed, and gone when its surroundings stayed."""

import pytest

from tests.support.markup import UNNAMED, faint, icon_button
from tests.support.project import plugin, write
from tests.support.server import Site, page

NAMED = icon_button(attributes='aria-label="Edit"')


def rows(*names, control=UNNAMED):
    return "<ul>" + "".join(f"<li><b>{name}</b>{control}</li>" for name in names) + "</ul>"


CHANGES = {
    "named": (f"<p>Lamp</p>{UNNAMED}", f"<p>Lamp</p>{NAMED}", "fixed"),
    "darkened and reworded": (faint("Up 3%"), faint("Down 4%", "#111"), "fixed"),
    "named in other rows": (rows("Ann", "Bo"), rows("Cy", control=NAMED), "fixed"),
    "a price that was darkened": (
        '<p style="color:#aaa"><s>99</s></p>',
        "<p><s>99</s></p>",
        "fixed",
    ),
    "deleted with its neighbour": (UNNAMED * 2, "", "gone"),
    "deleted": (f"<p>Lamp</p>{UNNAMED}", "<p>Lamp</p>", "gone"),
    "deleted from every row": (rows("Ann", "Bo"), rows("Cy", "Di", control=""), "gone"),
    "fewer rows": (rows("Ann", "Bo", "Cy"), rows("Di"), "still-failing"),
    "no rows": (rows("Ann", "Bo"), "<ul></ul>", "unverifiable"),
    "a row that says so": (rows("Ann", "Bo"), "<ul><li>No people</li></ul>", "unverifiable"),
    "an emptied box": (f"<div>{faint('Dana')}</div>", "<div></div>", "unverifiable"),
    "an error in its place": (faint("Dana"), "<p>It could not be loaded.</p>", "unverifiable"),
    "another button": (rows("Lamp"), "<p>No orders</p><button>New</button>", "unverifiable"),
}


@pytest.mark.parametrize("change", CHANGES)
async def test_verify_history_and_the_baseline_agree(gate, site, change):
    before, after, outcome = CHANGES[change]
    site.routes["/"] = page(before)
    assert (await gate.review(site.url)).findings
    gate.baseline("accept")

    site.routes["/"] = page(after)
    assert await gate.verify() == {outcome}
    assert await gate.new(site.url) == []
    is_resolved = outcome in ("fixed", "gone")
    assert (bool(gate.report.resolved), bool(gate.report.baseline.fixed)) == (is_resolved,) * 2


async def test_where_the_code_is_at_hand_it_must_have_changed(gate, site, workspace):
    write(workspace, {"src/App.jsx": "old", "orders.json": "[]"})
    site.routes["/"] = page(faint("Dana"))
    await gate.review(site.url)

    site.routes["/"] = page(faint("Dana", "#111"))
    write(workspace, {"orders.json": "[1]"})
    assert await gate.verify() == {"unverifiable"}
    write(workspace, {"src/App.jsx": "new"})
    assert await gate.verify() == {"fixed"}


async def test_what_the_config_clicks_away_is_not_resolved(gate, site, workspace):
    site.routes["/"] = page(
        '<button style="color:#ccc;background:#fff" onclick="this.remove()">Accept all</button>'
    )
    assert (await gate.review(site.url)).findings
    write(workspace, {".evals/config.json": {"dismiss": ["Accept all"]}})
    report = await gate.review(site.url)
    assert not report.findings
    assert not report.resolved


async def test_another_app_on_another_port_resolves_nothing(gate, site):
    site.routes["/"] = page("").replace(' lang="en"', "")
    assert (await gate.review(site.url)).findings
    with Site({"/": page("").replace("<title>Test", "<title>Gallery")}) as other:
        assert not (await gate.review(other.url)).resolved
    with Site({"/": page("")}) as moved:
        assert (await gate.review(moved.url)).resolved


async def test_a_plugin_that_was_rewritten_resolves_nothing(gate, site, workspace):
    site.routes["/"] = page("")
    write(workspace, plugin("ours"))
    assert (await gate.review(site.url, evals="ours", trust=True)).findings
    write(workspace, plugin("ours", "return []"))
    report = await gate.review(site.url, evals="ours", trust=True)
    assert report.complete
    assert not report.findings
    assert not report.resolved


@pytest.mark.slow
async def test_a_lint_rule_that_is_turned_off_resolves_nothing(gate, tools, workspace):
    async def resolved_by(source):
        write(workspace, {"a.js": source})
        return [each.rule for each in (await gate.review(evals="eslint")).resolved]

    assert await resolved_by("debugger;\n") == []
    assert await resolved_by("/* eslint-disable no-debugger */\ndebugger;\n") == []
    assert await resolved_by("export {};\n") == ["eslint/no-debugger"]
