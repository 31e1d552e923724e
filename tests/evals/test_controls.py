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
        <div role="tablist"><div role="tab" onclick="act()">Arrows reach it</div></div>
        <label class="hand"><input type="checkbox">A label</label>
        <select id="jumps" onchange="location = '/' + value"><option>a<option>b</select>
        <select onchange="act()"><option>a<option>b</select>
        <script>addEventListener("click", (event) =>
          event.target === delegated && act())</script>"""
    assert found(await review_html(page(body, HAND), **ONLY)) == [
        "ignores-space #enter advice",
        "input-changes-context #jumps",
        "pointer-only #deaf",
        "pointer-only #delegated",
        "pointer-only #div",
    ]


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
