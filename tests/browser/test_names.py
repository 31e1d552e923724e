"""Rules get one accessible name and role for each element, however the markup gives it."""

import pytest

from agentic_evals.browser.launch import Browser
from agentic_evals.model.fields import fields_of
from agentic_evals.model.harm import Caution
from agentic_evals.model.plan import Options, Page
from agentic_evals.model.report import Conditions
from agentic_evals.model.semantics import is_heading, is_link
from agentic_evals.model.stored_views import StoredViews
from agentic_evals.review.stored_view import freeze, thaw
from agentic_evals.review.view import ViewRecord
from tests.support.plain import dom, element
from tests.support.project import write
from tests.support.rules import found
from tests.support.server import page

NAMES = """
from agentic_evals import DOM, Observation, Rule, measured

RULE = Rule(id="named", title="Named", why="", severity="minor")


@measured(agent="accessibility", needs=[DOM], rules=[RULE], viewports="widest")
def names(view):
    for element in view[DOM].elements:
        if "data-tell" in element.attributes:
            detail = f"{element.role}: {element.name}"
            yield Observation(rule=RULE, element=element, detail=detail, fix="")
"""


async def test_names_follow_the_standard_and_hold_no_fields_value(review_html, workspace):
    write(workspace, {".evals/plugins/deterministic/names.py": NAMES})
    body = """<h2 id="topic">Ferns</h2>
        <a data-tell href="/a" id="own" aria-labelledby="own topic">Read more</a>
        <button data-tell><span aria-hidden="true">×</span><img src="data:," alt="Close"></button>
        <label for="to">Send <input value="s3cret" aria-label=""> to</label>
        <input data-tell id="to">
        <fieldset data-tell><legend>Size</legend></fieldset>
        <div data-tell role="fancy switch" title="Dark"></div>
        <p hidden><a data-tell href="/b">In a closed menu</a></p>"""
    report = await review_html(page(body), evals=("names",), trust=True)
    assert sorted(place.detail for place in report.findings[0].places) == [
        "button: Close",
        "group: Size",
        "link: In a closed menu",
        "link: Read more Ferns",
        "switch: Dark",
        "textbox: Send to",
    ]


async def test_a_link_that_is_named_by_another_element_is_checked_by_that_name(review_html):
    body = """<div id="words" hidden>Click here</div><div id="topic" hidden>Care of ferns</div>
        <div><a id="vague" href="/a" aria-labelledby="words">Ferns</a></div>
        <div><a href="/b" aria-labelledby="topic">More</a></div>"""
    assert found(await review_html(page(body), evals=("link-text",))) == ["link-purpose #vague"]


def test_a_view_of_format_1_gets_the_names_and_roles_that_it_lacks(tmp_path):
    label = element("label", text="Email", **{"for": "mail"})
    parts = (element("h1"), element("a", href="/"), label, element("input", id="mail"))
    address = Page(url="http://localhost/", address="http://localhost/", site="app", route="/")
    view = ViewRecord(address, "1280x800", address.url, dom(*parts), Conditions(final_route="/"))
    old = freeze(view).model_dump(exclude={"elements": {"__all__": {"role", "name"}}})
    now = thaw(StoredViews.model_validate({"views": [old]}), address, tmp_path)[0].dom
    assert is_heading(now.elements[2])
    assert is_link(now.elements[3])
    assert [field.name for field in fields_of(now)] == ["Email"]


@pytest.mark.parametrize(
    "script",
    [
        "here.append(Object.assign(document.createElement('td'), {textContent: 'Cell'}))",
        "const head = here.appendChild(document.createElement('table')).createTHead();"
        "head.append(document.createElement('th'))",
        "here.innerHTML = '<label><input type=checkbox> Ship to <select></select></label>'",
    ],
)
async def test_markup_that_axe_throws_on_costs_no_other_element_its_name(review_html, script):
    body = f"""<div id="here"></div><div><a id="vague" href="/a">Click here</a></div>
        <script>{script}</script>"""
    assert found(await review_html(page(body), evals=("link-text",))) == ["link-purpose #vague"]


async def test_a_page_whose_names_cannot_be_read_is_a_gap(review_html):
    report = await review_html(page('<form><input name="nodeName"></form>'), evals=("link-text",))
    assert report.pages[0].reviewed
    assert not report.complete
    assert "Roles and names could not be read" in " ".join(report.gaps())


async def test_a_masked_field_keeps_the_name_that_its_unmasked_label_gives(review_html, workspace):
    plugin = {".evals/plugins/deterministic/names.py": NAMES}
    write(workspace, plugin | {".evals/config.json": {"mask": [".private"]}})
    body = """<label for="mail">Email</label><input data-tell id="mail" class="private">
        <p class="private"><input data-tell type="button" value="Pay Ann">
        <button data-tell>Call Bob</button></p>
        <label><input data-tell type="checkbox"> Pay with
        <select><option>Visa 4242</option></select></label>"""
    report = await review_html(page(body), evals=("names",), trust=True)
    assert sorted(place.detail for place in report.findings[0].places) == [
        "button: Xxx Xxx",
        "button: Xxxx Xxx",
        "checkbox: Pay with",
        "textbox: Email",
    ]


async def test_words_that_a_name_leaves_out_still_keep_a_link_from_being_requested(site):
    site.routes["/"] = page("""
        <a href="/a.php?id=4"><img src="data:," alt="Ann"><span aria-hidden="true">logout</span></a>
        <a href="/b.php?id=4"><span aria-hidden="true">delete</span> Report</a>
        <a href="/c.php?id=4"><span role="img" aria-label="check"></span> Approve</a>
        <a href="/d.php?id=4">Report</a>""")
    async with Browser(Options()) as browser:
        links = (await browser.links(site.url)).found
    caution = Caution(has_login=True)
    assert [bool(caution.against(url, link)) for url, link in links] == [True, True, True, False]


async def test_a_field_that_offers_to_delete_is_not_changed(review_html):
    body = """<label>Bulk action <select id="bulk"><option>Choose</option> <option>Delete</option>
        </select></label><input type="radio" id="choice" value="delete">
        <select id="sort" aria-label="Sort"><option>Name</option> <option>Date</option></select>
        <script>for (const field of [bulk, choice, sort]) field.onchange = () => location = "/b"
        </script>"""
    report = await review_html(page(body), evals=("inputs",))
    assert found(report) == ["input-changes-context #sort"]
