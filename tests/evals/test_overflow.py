from tests.support.data import places
from tests.support.server import page

WIDE = 'style="width:700px;height:9px"'
FAILING = f"""
<div><div id="fixed-width" {WIDE}><p>Its children are not blamed</p></div></div>
<p id="long-word">{"w" * 90}</p>
<p id="no-wrap" style="white-space:nowrap">{"word " * 30}</p>
<div style="display:flex"><div><div><pre id="code">{"x" * 120}</pre></div></div></div>
<div style="overflow:hidden"><i id="escapes" style="position:absolute;left:600px">a</i></div>
<table id="table" style="min-width:700px"><tr><th>A</th></tr><tr><td>1</td></tr></table>
"""
PASSING = f"""
<div style="overflow-x:auto"><div {WIDE}></div></div>
<div style="overflow:hidden"><div {WIDE}></div></div>
<div style="position:fixed;left:100%"><div {WIDE}></div></div>
<a href="#x" style="position:absolute;left:-9999px">Skip</a>
<div hidden><div {WIDE}></div></div>
<div><template shadowrootmode="open"><div style="overflow:auto"><slot></slot></div></template>
  <div {WIDE}></div></div>
"""


async def test_exactly_the_elements_that_widen_the_page_are_blamed(review_html):
    report = await review_html(page(FAILING + PASSING), evals=("overflow",))
    violation, advice = report.findings
    fixes = {place.selector: place.fix for place in violation.places}
    expected = {
        "#fixed-width": "max-width: 100%",
        "#long-word": "overflow-wrap",
        "#no-wrap": "white-space: nowrap",
        "#code": "overflow-x: auto",
        "#escapes": "offset",
    }
    assert fixes.keys() == expected.keys()
    assert all(words in fixes[selector] for selector, words in expected.items())
    assert (advice.verdict, advice.places[0].selector) == ("advice", "#table")
    [wide] = [place for place in violation.places if place.selector == "#fixed-width"]
    assert wide.viewports == ("390x844",)
    assert "318 px past the edge" in wide.detail


async def test_a_page_that_cannot_scroll_sideways_passes(review, site):
    site.routes["/contained"] = page(PASSING)
    site.routes["/hidden"] = page(FAILING, "<style>body {overflow-x: hidden}</style>")
    report = await review(f"{site.url}/contained", f"{site.url}/hidden", evals=("overflow",))
    assert report.complete
    assert report.findings == ()


async def test_a_right_to_left_page_overflows_to_the_left(review_html):
    html = page(f'<div id="wide" {WIDE}></div>').replace("<html", '<html dir="rtl"')
    report = await review_html(html, evals=("overflow",))
    assert [place.selector for place in places(report.findings)] == ["#wide"]
