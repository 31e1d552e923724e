from agentic_evals.model.events import Reevaluating
from tests.support.rules import found
from tests.support.server import page

STYLE = """<style>
    p {color: #fff; width: 300px; font: 16px sans-serif}
    .dark {background: linear-gradient(#000, #333)} .light {background: linear-gradient(#bbb, #ddd)}
</style>"""
BODY = """
    <p id="faint" class="light">White on a light gradient</p>
    <p id="clear" class="dark">White on a dark gradient</p>
    <p id="thin" class="dark" style="font-weight:100;font-size:9px">Thin letters are not faint</p>
    <div class="dark"><p id="veiled" style="opacity:.25">Seen through a veil</p></div>
    <p id="large" style="font-size:30px;background:linear-gradient(#888,#898989)">Large text</p>
    <p id="edge" style="background:linear-gradient(90deg,#000 190px,#fff 0)">Only its last few letters are lost</p>
    <p id="symbol" class="light">×</p>
"""  # noqa: E501


async def test_what_axe_leaves_unsure_is_confirmed_or_withdrawn_from_pixels(start, site):
    site.routes["/"] = page(BODY.replace("#fff 0", "#eee 0"), STYLE)
    events = []
    report = await start(site.url, evals=("axe",)).run(events.append)
    assert found(report) == [
        "color-contrast #edge unsure",
        "color-contrast #faint",
        "color-contrast #symbol advice",
        "color-contrast #veiled",
    ]
    [withdrawn] = report.withdrawn
    assert {place.selector for place in withdrawn.places} == {"#clear", "#large", "#thin"}
    for finding in (*report.findings, withdrawn):
        for place in finding.places:
            assert "In its pixels the contrast is" in place.recheck
    assert any(isinstance(event, Reevaluating) for event in events)


async def test_text_out_of_the_picture_is_scrolled_to_and_a_closed_drawer_is_not_guessed(
    review_html,
):
    body = """
        <div style="overflow: hidden; width: 300px">
          <p id="stowed" class="dark" style="transform: translateX(101%)">In a drawer</p></div>
        <p id="far" class="light" style="margin-top: 9000px">White on a light gradient</p>"""
    head = f"{STYLE}<style>body {{background: linear-gradient(#fff, #def)}}</style>"
    report = await review_html(page(body, head), evals=("axe",))
    assert found(report) == ["color-contrast #far"]


async def test_links_that_axe_cannot_judge_are_decided_by_their_colours(review_html):
    head = """<style>p {background: linear-gradient(#fff, #eee); color: #000}
        a {text-decoration: none}</style>"""
    sentence = (
        '<p>Before you order a plant, read <a id="{}" href="/" style="color: {}">this</a>.</p>'
    )
    body = sentence.format("near", "#003") + sentence.format("apart", "#06c")
    report = await review_html(page(body, head), evals=("axe",))
    assert found(report) == ["link-in-text-block #near"]


async def test_a_layout_with_transitions_is_photographed_where_it_rests(review_html):
    head = """<style>#field {transition: margin 9s; border: 1px solid #ddd}
        @media (min-width: 900px) {#field {margin-left: 600px}} main {height: 2000px}</style>"""
    report = await review_html(page('<input id="field">', head), evals=("control-contrast",))
    assert found(report) == ["field-contrast #field"]
