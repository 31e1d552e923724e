"""Rules get one accessible name and role for each element, however the markup gives it."""

from agentic_evals.model.fields import fields_of
from agentic_evals.model.plan import Page
from agentic_evals.model.report import Conditions
from agentic_evals.model.semantics import is_heading, is_link
from agentic_evals.model.stored_views import StoredView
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
    now = thaw(StoredView.model_validate(old), address, tmp_path).dom
    assert is_heading(now.elements[2])
    assert is_link(now.elements[3])
    assert [field.name for field in fields_of(now)] == ["Email"]
