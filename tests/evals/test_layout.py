from tests.support.rules import found
from tests.support.server import page

WORDS = "Words that need rather more room than they are given here"


async def test_text_that_zoom_or_spacing_cuts_off_is_found_and_the_exemptions_hold(review_html):
    style = """<style>
        p {font: 13px/18px monospace; margin: 0 0 80px}
        .cut {overflow: hidden; white-space: nowrap}
        #zoom {width: 60vw} #reflow {width: 100%}
        #spacing {overflow: hidden; height: 36px; width: 33ch}
        .column {width: 45vw; white-space: nowrap; display: inline-block}
    </style>"""
    body = f"""
        <p id="zoom" class="cut">{WORDS}</p><p id="reflow" class="cut">{WORDS}</p>
        <p id="spacing">{WORDS}</p>
        <div><p id="runs" class="column">{WORDS}</p><p class="column">Next to it</p></div>
        <p class="cut" style="text-overflow:ellipsis">{WORDS}</p>
        <p style="overflow:auto;white-space:nowrap">{WORDS}</p>
        <p style="overflow:hidden">{WORDS}</p>
        <p class="cut" style="width:1px;height:1px">{WORDS}</p>"""
    assert found(await review_html(page(body, style), evals=("text-fit",))) == [
        "text-lost-on-reflow #reflow",
        "text-lost-on-spacing #spacing",
        "text-lost-on-zoom #runs",
        "text-lost-on-zoom #zoom",
    ]


async def test_overflow_between_the_viewports_is_found_with_its_range_and_only_once(review_html):
    style = """<style>
        body {margin: 0} #tight {width: 360px}
        @media (min-width: 900px) {#between {width: 1000px}}
    </style>"""
    between = page('<p id="tight">A</p><p id="between">B</p>', style)
    report = await review_html(between, evals=("overflow", "reflow", "width-sweep"))
    assert found(report) == ["horizontal-overflow #between", "horizontal-overflow #tight"]
    details = {place.selector: place.detail for place in report.findings[0].places}
    assert details["#between"].endswith("from 900 to 998 px.")
    mended = await review_html(
        between.replace(style, ""), evals=("overflow", "reflow", "width-sweep")
    )
    assert len(mended.resolved[0].places) == 2


async def test_a_row_that_does_not_wrap_is_blamed_rather_than_its_items(review_html):
    items = '<span style="flex:0 0 100px">Item</span>' * 7
    report = await review_html(
        page(f'<p id="row" style="display:flex">{items}</p>'), evals=("overflow",)
    )
    assert found(report) == ["horizontal-overflow #row"]
    assert "flex-wrap" in report.findings[0].fix


async def test_a_page_that_turns_back_is_locked_and_a_turning_icon_is_not(review, site):
    turn = "<style>@media (orientation: landscape) {{ {} {{rotate: 90deg}} }}</style>"
    site.routes["/locked"] = page("", turn.format("body"))
    site.routes["/free"] = page('<p style="width:20px">→</p>', turn.format("p"))
    swap = (
        "<style>@media (orientation: portrait) {p {display: none} #turn {display: block}}</style>"
    )
    site.routes["/asks"] = page('<p id="turn" hidden>Rotate your device</p><p>Tides</p>', swap)
    urls = (f"{site.url}/{name}" for name in ("locked", "free", "asks"))
    report = await review(*urls, evals=("orientation",))
    assert found(report) == ["orientation-locked #turn", "orientation-locked body"]


async def test_text_and_navigation_lost_between_breakpoints_are_found_with_their_range(review_html):
    style = """<style>@media (min-width: 701px) and (max-width: 900px) {
        nav {display: none} .narrow {width: 90px; white-space: nowrap; overflow: hidden}}</style>"""
    body = f"""<nav id="menu"><a href="/">Plants</a></nav><p id="cut" class="narrow">{WORDS}</p>
        <p class="narrow" style="text-overflow: ellipsis">{WORDS}</p>"""
    report = await review_html(page(body, style), evals=("in-between",))
    assert found(report) == ["lost-between-breakpoints #cut", "lost-between-breakpoints #menu"]
    assert all(each.detail.startswith("From 701 to 900 px") for each in report.findings[0].places)


async def test_what_is_lost_at_rest_or_in_a_small_window_is_found(review_html):
    style = """<style>
        #rest {width: 90px; overflow: hidden; white-space: nowrap} #fluid {font-size: 1.5vw}
        #box {height: 30px; overflow: hidden; width: 150px} main {height: 2000px}
        #bar {position: fixed; bottom: 0; height: 250px; width: 100%; background: #fff}
        @media (max-width: 400px) {#menu, #middle {display: none}}</style>"""
    body = f"""<p id="rest">{WORDS}</p><p id="fluid">Follows the window</p>
        <p id="box">Only just fits</p>
        <nav id="menu"><a href="/a">Plants</a></nav>
        <nav><a href="/b">First</a><a href="/c" id="middle">Middle</a></nav>
        <div id="bar">Offers</div>"""
    assert found(await review_html(page(body, style), evals=("text-fit",))) == [
        "bars-fill-window #bar advice",
        "content-lost-on-reflow #menu",
        "text-ignores-zoom #fluid",
        "text-lost #rest",
        "text-lost-when-enlarged #box advice",
    ]


async def test_a_phone_needs_a_viewport_and_at_the_top_level_large_targets(review_html):
    body = """<button id="small">Go</button><button style="padding: 20px">Go</button>
        <p>A link <a href="/">in a sentence</a> is exempt.</p>"""
    undeclared = page(body).replace("width=device-width", "")
    assert found(await review_html(undeclared, evals=("touch",), level="AAA")) == [
        "target-size-enhanced #small",
        "viewport-not-declared html advice",
    ]
