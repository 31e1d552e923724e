import pytest

from tests.support.rules import found
from tests.support.server import page

ONLY = {"evals": ("markup",)}
PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'/>"
ROWS = "<tr><th>Plan<th>Seats<tr><td>Basic<td>5"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            f"""<h2>Plans</h2><table>{ROWS}</table>
            <table><caption>Old plans</caption>{ROWS}<tr><td colspan="9">No more</table>
            <table id="bare">{ROWS}</table>
            <table id="ragged" aria-label="Ragged">{ROWS}<td>Extra</table>""",
            ["table-markup #bare advice", "table-markup #ragged advice"],
        ),
        (
            """<fieldset><legend>Size</legend><input><input></fieldset>
            <fieldset id="bare"><input><input></fieldset><fieldset disabled><input></fieldset>
            <label for="here">Name</label><input id="here"><label id="lost" for="no">Age</label>""",
            ["form-markup #bare advice", "form-markup #lost advice"],
        ),
        (
            f"""<p><a href="/a"><img alt="Shoe" src="{PICTURE}"></a>
            <a id="twin" href="/a">Shoe</a>
            <p><a href="/b"><img alt="" src="{PICTURE}"> Boot</a>
            <p><a id="script" href="javascript:print()">Print</a> <a href="#">Top</a>""",
            ["link-markup #script advice", "link-markup #twin advice"],
        ),
        (
            f"""<a id="twice" href="/a" title="Shop">Shop</a> <a href="/b" title="Ask us">Help</a>
            <img id="padded" alt="Image of a shoe" src="{PICTURE}"><img alt="" src="{PICTURE}">""",
            ["text-redundant #padded advice", "text-redundant #twice advice"],
        ),
        (
            '<font id="first">Old</font> <font>older</font> <b>Still HTML</b>',
            ["element-obsolete #first advice"],
        ),
    ],
    ids=["tables", "fieldsets", "links", "redundant text", "obsolete elements"],
)
async def test_good_practice_is_one_low_finding_of_advice(review_html, body, expected):
    report = await review_html(page(body), **ONLY)
    assert found(report) == expected
    assert [finding.priority for finding in report.findings] == ["P3"]
