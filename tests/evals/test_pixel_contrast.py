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
    <p id="edge"
          style="background:linear-gradient(90deg,#000 190px,#fff 0)">Only its last few letters are lost</p>
    <p id="symbol" class="light">×</p>
"""  # noqa: E501


async def test_what_axe_leaves_unsure_is_confirmed_or_withdrawn_from_pixels(start, site):
    site.routes["/"] = page(BODY.replace("#fff 0", "#eee 0"), STYLE)
    events = []
    report = await start(site.url, evals=("axe",)).run(events.append)
    assert found(report) == [
        "color-contrast #edge unsure",
        "color-contrast #faint",
        "color-contrast #symbol unsure",
        "color-contrast #veiled",
    ]
    [withdrawn] = report.withdrawn
    assert {place.selector for place in withdrawn.places} == {"#clear", "#large", "#thin"}
    for finding in (*report.findings, withdrawn):
        for place in finding.places:
            assert "In its pixels the contrast is" in place.recheck
    assert any(isinstance(event, Reevaluating) for event in events)
