import pytest

from tests.support.rules import found
from tests.support.server import page

STYLE = """<style>
    body {margin: 0; font: 16px/20px monospace} h1 {margin: 0}
    .row {display: flex; margin: 40px 0} .half {width: 50%; flex: none}
    .card {background: #cde; border: 1px solid #345; box-sizing: border-box}
    button {width: 120px; height: 40px; flex: none}
</style>"""
PICTURE = """<svg width="300" height="60"><rect width="300" height="60" fill="teal"/></svg>"""
LINKS = "".join(f'<a id="link{n}" href="/{n}" style="width: 100px">Link</a>' for n in range(5))


@pytest.mark.parametrize(
    ("body", "widths", "expected"),
    [
        (
            f"""<div class="row"><div class="half">{PICTURE}</div>
            <div class="half"><button id="buy">Buy</button></div></div>""",
            "From 320 to 593 px",
            "boxes-collide #buy",
        ),
        (
            """<div class="row"><div class="half card"><p id="total" style="white-space: nowrap">
            Total: 1,000,000,000 euro</p></div></div>""",
            "From 320 to 4",
            "content-spills #total",
        ),
        (
            """<div class="row" style="overflow: hidden; padding-left: 260px">
            <button id="pay">Pay</button></div>""",
            "From 320 to 344 px",
            "control-clipped #pay",
        ),
        (
            """<p style="position: relative"><a id="help" href="/help">Help</a>
            <span style="position: absolute; right: 0; width: 400px; height: 20px"></span></p>""",
            "From 320 to 4",
            "content-covered #help",
        ),
        (
            f'<nav class="row" style="flex-wrap: wrap">{LINKS}</nav>',
            "From 400 to 499 px",
            "item-wraps-alone #link4 advice",
        ),
        (
            """<div class="row"><div style="flex: 0 0 280px">Menu</div>
            <p id="story">It is a tale of two big cats and one old dog</p></div>""",
            "From 320 to 3",
            "content-squeezed #story advice",
        ),
        (
            """<style>@media (max-width: 768px) {.wide {display: none}}
            @media (min-width: 768px) {.narrow {display: none}}</style>
            <div id="menu"><p>Shop</p><p class="wide">All links</p><p class="narrow">Menu</p>
            </div>""",
            "At 768 px",
            "layout-sliver #menu advice",
        ),
    ],
)
async def test_a_fault_of_layout_is_found_with_its_range(review_html, body, widths, expected):
    report = await review_html(page(body, STYLE), evals=("layout",))
    assert found(report) == [expected]
    [place] = report.findings[0].places
    assert place.detail.startswith(widths)
    assert place.evidence


async def test_a_bar_that_grows_hides_the_top_of_the_page(review_html):
    style = """<style>h1 {display: none} main {padding-top: 40px} a {flex: none}
        nav {position: fixed; top: 0; width: 100%; background: #fff; display: flex; flex-wrap: wrap}
        nav span {width: 200px; height: 40px}</style>"""
    body = f'<nav>{"<span>Part</span>" * 3}</nav><p id="lead" style="margin: 0">Welcome</p>'
    report = await review_html(page(body, STYLE + style), evals=("layout",))
    assert found(report) == ["content-covered #lead"]
    assert report.findings[0].places[0].detail.startswith("From 320 to 599 px")


async def test_overlaps_by_design_and_those_that_paint_nothing_are_quiet(review_html):
    style = """<style>@media (max-width: 600px) {
        .avatar {margin-top: -30px} .badge {position: absolute; top: -8px; left: 110px}
        .stack > * {grid-area: 1 / 1}} .slides {transform: translateX(-250px)}</style>"""
    body = f"""
        <div class="card" style="height: 80px"></div><div class="avatar">{PICTURE}</div>
        <p style="position: relative"><button>Inbox</button><b class="badge card">12</b></p>
        <div style="overflow: hidden"><div class="row slides">{"<button>Slide</button>" * 6}</div>
        </div>
        <div style="overflow: auto"><div class="row">{"<button>Tab</button>" * 6}</div></div>
        <div class="stack" style="display: grid">{PICTURE}<p>A caption</p></div>
        <div class="row"><div class="half"><svg width="300" height="60"></svg></div>
        <p class="half">Beside an empty drawing</p></div>"""
    assert found(await review_html(page(body, STYLE + style), evals=("layout",))) == []


async def test_a_sibling_that_is_slightly_off_is_advice(review_html):
    def row(third):
        two, odd = (
            "<button>Go</button>" * 2,
            '<button id="{}" style="{}">Go</button>'.format(*third),
        )
        return f'<div class="row" style="gap: 8px">{two}{odd}{two}</div>'

    thirds = [
        ("low", "margin-top: 3px"),
        ("far", "margin-left: 4px"),
        ("grouped", "margin-left: 40px"),
        ("chosen", "margin-top: 3px; background: gold"),
    ]
    report = await review_html(page("".join(map(row, thirds)), STYLE), evals=("alignment",))
    assert found(report) == ["near-miss-alignment #low advice", "uneven-spacing #far advice"]
