import pytest

from tests.support.rules import found
from tests.support.server import page

ONLY = {"evals": ("controls",)}
HAND = "<style>.hand {cursor: pointer}</style>"
COUNT = "<output id=out></output><script>const act = () => out.append('.')</script>"


async def test_only_controls_that_a_click_works_and_keys_do_not_are_reported(review_html):
    body = f"""{COUNT}
        <div id="div" onclick="act()">Inline handler</div>
        <p><span id="delegated" class="hand">Delegated</span></p>
        <div id="deaf" role="button" tabindex="0" onclick="act()">Ignores keys</div>
        <div id="enter" role="button" tabindex="0"
             onkeydown="event.key === 'Enter' && act()">E</div>
        <div role="button" tabindex="0" onkeydown="act()" onclick="act()">Works by key</div>
        <div class="hand">Only looks clickable</div>
        <div class="hand" onclick="act()">A card <a href="/">with a link</a></div>
        <button><span class="hand" onclick="act()">Inside a button</span></button>
        <label class="hand"><input type="checkbox">A label</label>
        <script>addEventListener("click", (event) =>
          event.target === delegated && act())</script>"""
    assert found(await review_html(page(body, HAND), **ONLY)) == [
        "ignores-space #enter advice",
        "pointer-only #deaf",
        "pointer-only #delegated",
        "pointer-only #div",
    ]


async def test_a_splitter_is_not_told_to_become_a_button(review_html):
    bar = '<div style="width:12px;height:90px;cursor:col-resize" ondblclick="act()"></div>'
    [finding] = (await review_html(page(COUNT + bar), **ONLY)).findings
    assert 'role="separator"' in finding.fix


async def test_trying_controls_writes_nothing_and_goes_nowhere(review_html, site):
    body = """
        <div id="post" onclick="fetch('/write', {method: 'POST'})">Save</div>
        <div id="beacon" onclick="navigator.sendBeacon('/write')">Like</div>
        <div id="form" onclick="forms[0].submit()">Send</div>
        <form method="post" action="/write"></form>
        <div id="away" onclick="location = '/away'">Go</div>
        <div id="window" onclick="window.open('/away')">Open</div>
        <div id="back" onclick="history.back()">Back</div>
        <div id="hidden-harm" onclick="leave()">Bye</div>
        <div id="named-harm" onclick="fetch('/read')">Delete account</div>
        <script>const leave = () => fetch("/session/logout")</script>"""
    report = await review_html(page(body), **ONLY)
    assert set(site.requests) <= {"/", "/favicon.ico"}
    assert found(report) == [
        *(f"pointer-only #{name}" for name in ("away", "back", "beacon", "form", "hidden-harm")),
        "pointer-only #named-harm unsure",
        "pointer-only #post",
        "pointer-only #window",
    ]


async def test_real_controls_and_widgets_that_keys_cannot_work_are_reported(review_html):
    arrows = "onkeydown=\"event.key === 'ArrowRight' && this.lastChild.focus()\""
    tabs = '<b role="tab" tabindex="0">A</b><b {} role="tab" tabindex="-1" onclick="act()">B</b>'
    body = f"""{COUNT}
        <p><a id="skipped" href="/away" tabindex="-1">Skipped</a></p>
        <p><a href="/twin" tabindex="-1">Picture</a> <a href="/twin">Its twin</a></p>
        <p><button id="early" onmousedown="act()">Early</button></p>
        <p><button class="ripple" onmousedown="append(document.createElement('i'))">Ripples</button>
        <p class="tracked">Tracked<script>document.currentScript.parentElement
          .addEventListener("click", () => fetch("/count"))</script></p>
        <p><label id="hidden"><input type="checkbox" hidden>Hidden box</label></p>
        <p><span id="plain" tabindex="0" onclick="act()" onkeydown="act()">No role</span></p>
        <div role="tablist">{tabs.format('id="tab"')}</div>
        <div role="tablist" {arrows}>{tabs.format("")}</div>
        <section><p id="drag" draggable="true" ondragstart="act()">Drag</p></section>
        <section>
          <p draggable="true" ondragstart="act()">Or <button>move up</button></p></section>"""
    assert found(await review_html(page(body), **ONLY)) == [
        "acts-on-pointer-down #early",
        "control-role-missing #plain",
        "drag-only #drag",
        "pointer-only #early",
        "pointer-only #hidden",
        "pointer-only #skipped",
        "pointer-only #tab",
    ]


@pytest.mark.parametrize(
    ("condition", "setting", "expected"),
    [
        ("event.key === 's'", "", ["single-key-shortcut html"]),
        ("event.key === 's' && event.altKey", "", []),
        ("event.key === 's'", "<label><input type=checkbox checked>Shortcuts</label>", []),
        ("true", "", []),
    ],
)
async def test_single_keys_must_not_be_shortcuts(review_html, condition, setting, expected):
    body = f"{COUNT}{setting}<script>onkeydown = (event) => void ({condition} && act())</script>"
    assert found(await review_html(page(body), evals=("shortcuts",))) == expected


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("setInterval(act, 1000)", " unsure"),
        ("let wait; onresize = () => (clearTimeout(wait), wait = setTimeout(act, 300))", ""),
    ],
)
async def test_a_clock_leaves_a_clicks_effect_in_doubt_and_a_late_answer_to_resizing_does_not(
    review_html, script, verdict
):
    body = f'{COUNT}<div id="div" class="hand" onclick="act()">Add</div><script>{script}</script>'
    report = await review_html(page(body, HAND), evals=("controls", "text-fit"))
    assert found(report) == [f"pointer-only #div{verdict}"]
