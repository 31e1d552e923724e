"""What looks like a violation in real apps, beside a twin that is one."""

import pytest

from tests.support.markup import icon_button, rules_in
from tests.support.server import page

pytestmark = pytest.mark.slow

ICON = '<svg width="24" height="24"><circle cx="12" cy="12" r="9"/></svg>'
KEYS = """onkeydown="if (event.key === 'ArrowRight') leaves.hidden = false\""""
TREE = """<div tabindex="0" {}><ol><li><div id="row" style="cursor:pointer">Flow 1 {}</div>
    <ol id="leaves" hidden><li>Tick<li>Log</ol><li>Subflows</ol></div>
    <script>row.addEventListener("click", () => (leaves.hidden = !leaves.hidden))</script>"""
LOCK = '<button onclick="event.stopPropagation()">Lock</button>'
TIPS = """<div><p id="tip">Export your nodes</p>{}</div><script>let n = 0;
    setInterval(() => (tip.textContent = ["Search for nodes", "Import a flow"][n++ % 2]), 2000)
    </script>"""
HOVER = """<a href="#help" {} onmouseenter="tip.hidden = false" onmouseleave="tip.hidden = true">
    {}</a><div id="tip" hidden style="position:absolute;background:#333;color:#fff">{}</div>"""
ADDS = """<div><ul role="tablist" id="tabs"></ul><div id="said"></div>
    <button type="button" onclick="{}">Add tab</button>
    <textarea aria-label="Query"></textarea></div>"""
DOWN = """<button onpointerenter="tip.hidden = false" onpointerleave="tip.hidden = true"
    onpointerdown="tip.hidden = true; {}" onclick="said.textContent = 'Done'">Run</button>
    <div id="tip" role="tooltip" hidden>Run the query</div><p id="said" role="status"></p>"""
POPOVER = """<div style="position:absolute;top:99px;padding:20px;background:#333">{}</div>
    <div style="position:absolute;top:90px;width:200px;height:99px;background:#fff;
    pointer-events:none;padding:39px 0 0 30px;box-sizing:border-box">{}</div>"""
PALE = 'aria-label="Find" style="background:none;border:0;color:#eee;fill:#eee"'
PALE_MARK = '<div style="width:12px;height:12px;background:#eee"></div>'

PAIRS = [
    ("pointer-only", "widgets", TREE.format(KEYS, LOCK), TREE.format("", LOCK)),
    ("pointer-only", "controls", TREE.format(KEYS, ""), TREE.format("", "")),
    (
        "motion-unstoppable",
        "motion",
        TIPS.format(f'<a href="#" onclick="this.parentNode.remove()">{ICON}</a>'),
        TIPS.format('<a href="/help">All tips</a>'),
    ),
    (
        "hover-only",
        "hover",
        HOVER.format("", ICON, "Help ctrl-g h"),
        HOVER.format("", ICON, "Calls to our help desk cost a pound a minute"),
    ),
    (
        "hover-only",
        "hover",
        HOVER.format('aria-label="Help"', ICON, "Help (Ctrl+G)"),
        HOVER.format('aria-label="Help"', ICON, "Help costs money"),
    ),
    (
        "status-not-announced",
        "form-errors",
        ADDS.format("tabs.innerHTML = '<li role=tab>Untitled</li>'"),
        ADDS.format("said.textContent = 'Write a query first'"),
    ),
    ("acts-on-pointer-down", "controls", DOWN.format(""), DOWN.format("said.textContent = 'Ran'")),
    (
        "icon-contrast",
        "control-contrast",
        POPOVER.format(icon_button(attributes=PALE), PALE_MARK),
        icon_button(attributes=PALE),
    ),
]


@pytest.mark.parametrize(("rule", "name", "sound", "faulty"), PAIRS, ids=[p[0] for p in PAIRS])
async def test_only_the_twin_is_a_violation(review_html, rule, name, sound, faulty):
    reports = [await review_html(page(body), evals=(name,)) for body in (sound, faulty)]
    assert [rule in rules_in(report) for report in reports] == [False, True]
