"""Turning a view into data that can be stored, and back."""

from pathlib import Path

from agentic_evals.model.dom import HEADINGS, Dom, Element
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.fields import is_field
from agentic_evals.model.observations import Note, Question
from agentic_evals.model.plan import Page
from agentic_evals.model.semantics import closest
from agentic_evals.model.stored_views import StoredElement, StoredQuestion, StoredView, StoredViews
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.screenshots import screenshot_name
from agentic_evals.review.view import ViewRecord

_AS_THEY_ARE = (
    "tag",
    "attributes",
    "own_text",
    "text",
    "box",
    "visible",
    "position",
    "matches",
    "boundary",
    "role",
    "name",
    "scroll_width",
)


def freeze(view: ViewRecord) -> StoredView:
    dom = view.dom
    numbers: dict[Element | None, int] = {element: n for n, element in enumerate(dom.elements)}
    styles = {id(element.style): dict(element.style) for element in dom.elements}
    style_numbers = {key: number for number, key in enumerate(styles)}
    notes, shown = (*view.notes, *view.judges_notes), view.shown
    questions = {
        name: tuple(
            StoredQuestion(**vars(question) | {"element": numbers[question.element]})
            for question in asked
            if question.element in numbers
        )
        for name, asked in view.questions.items()
    }
    return StoredView(
        questions=questions,
        about=tuple(view.about),
        state=shown.state,
        adds=tuple(sorted(numbers[element] for element in shown.adds or ())),
        viewport=view.viewport,
        url=view.url,
        conditions=view.conditions,
        notes=tuple((note.text, note.partial, note.sampled) for note in notes),
        blocked_styles=view.blocked_styles,
        screenshot=(screenshot_name(view), view.screenshot.area) if view.screenshot else None,
        extent=(dom.width, dom.scroll_width, dom.scroll_height),
        truncated=dom.truncated,
        styles=tuple(styles.values()),
        elements=tuple(
            StoredElement(
                **{name: getattr(element, name) for name in _AS_THEY_ARE},
                style=style_numbers[id(element.style)],
                parent=numbers.get(element.parent),
                slot=numbers.get(element.slot),
                prose=view.prose.get(element),
                colours=view.colours.get(element),
            )
            for element in dom.elements
        ),
    )


def thaw(stored: StoredViews, page: Page, folder: Path) -> list[ViewRecord]:
    views: list[ViewRecord] = []
    for each in stored.views:
        rest = next((view for view in views if view.viewport == each.viewport), None)
        views.append(_thawed(each, page, folder, rest))
    return views


def _thawed(stored: StoredView, page: Page, folder: Path, rest: ViewRecord | None) -> ViewRecord:
    pairs = [
        (Element(**{name: getattr(each, name) for name in _AS_THEY_ARE}), each)
        for each in stored.elements
    ]
    elements = [element for element, _ in pairs]
    for element, stored_element in pairs:
        element.style = stored.styles[stored_element.style]
        element.slot = None if stored_element.slot is None else elements[stored_element.slot]
        if stored_element.parent is not None:
            element.parent = elements[stored_element.parent]
            element.parent.children.append(element)
    if stored.elements and stored.elements[0].role is None:
        _migrate(elements)
    dom = Dom(elements, *stored.extent, truncated=stored.truncated)
    captured = (page, stored.viewport, stored.url, dom, stored.conditions)
    view = ViewRecord(*captured, about=list(stored.about))
    if stored.state:
        adds = {elements[number] for number in stored.adds}
        view = StateView(*captured, reached=stored.state, adds=adds, parent=rest)
    view.questions = {
        name: [
            Question(
                rule=each.rule,
                element=elements[each.element],
                text=each.text,
                needs_picture=each.needs_picture,
            )
            for each in asked
        ]
        for name, asked in stored.questions.items()
    }
    view.notes = [Note(*note) for note in stored.notes]
    view.blocked_styles = stored.blocked_styles
    view.prose = {element: each.prose for element, each in pairs if each.prose is not None}
    view.colours = {element: each.colours for element, each in pairs if each.colours}
    if stored.screenshot:
        name, area = stored.screenshot
        view.screenshot = Screenshot((folder / name).read_bytes(), area)
    return view


def _migrate(elements: list[Element]) -> None:
    """Give a view of format 1 the roles and names that a judge's outline needs."""
    by_id = {element.attributes.get("id"): element for element in elements}
    labels = {label.attributes.get("for"): label for label in elements if label.tag == "label"}
    for element in elements:
        attributes = element.attributes
        is_link = element.tag == "a" and "href" in attributes
        implied = "heading" if element.tag in HEADINGS else "link" if is_link else ""
        element.role = attributes.get("role", implied)
    for element in elements:
        attributes = element.attributes
        naming = [by_id.get(name) for name in attributes.get("aria-labelledby", "").split()]
        if is_field(element) and not (naming or "aria-label" in attributes):
            naming = [labels.get(attributes.get("id", "")) or closest(element, {"label"})]
        said = " ".join(label.text for label in naming if label)
        element.name = said or attributes.get("aria-label") or attributes.get("alt", "")
