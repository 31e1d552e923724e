"""Fields whose label, caption or message is seen, but not tied to them. axe passes all of these."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.reading import is_exposed
from agentic_evals.model.dom import Element
from agentic_evals.model.findings import Observation, Rule

UNTIED_LABEL = Rule(
    id="label-not-tied",
    title="Visible labels are not tied to their fields",
    why="A screen reader announces the placeholder instead, and a click on the label does nothing.",
    severity="serious",
    wcag=("1.3.1",),
    test="Only its placeholder names a field, while the <label> just before it names nothing.",
)
PLACEHOLDER_ONLY = Rule(
    id="placeholder-as-label",
    title="Fields are labelled only by a placeholder",
    why="The label vanishes at the first letter, so people cannot check what they are entering.",
    severity="moderate",
    wcag=("3.3.2",),
    test="A field other than a search has a placeholder and no label. Always advice.",
)
UNGROUPED = Rule(
    id="radios-not-grouped",
    title="Radio buttons are not tied to their question",
    why="A screen reader announces each choice without saying what is being asked.",
    severity="serious",
    wcag=("1.3.1",),
    test="Radio buttons of one name are in no named group. It is a violation if a caption stands "
    "just before them, and otherwise advice.",
)
UNTIED_MESSAGE = Rule(
    id="message-not-tied",
    title="Hints and errors are not tied to their fields",
    why="People who tab from field to field with a screen reader never hear them.",
    severity="moderate",
    wcag=("1.3.1",),
    test="A hint or error beside a field, known by its class, is not in its aria-describedby. "
    "Always advice.",
)

_NOT_TYPED_IN = ("hidden", "submit", "button", "reset", "image", "checkbox", "radio")
_MESSAGE_CLASS = re.compile(r"(^|[\s_-])(hint|help|error|invalid-feedback|form-text)($|[\s_-])")
_LONGEST_CAPTION = 100


@measured(
    agent="accessibility",
    needs=[DOM],
    rules=[UNTIED_LABEL, PLACEHOLDER_ONLY, UNGROUPED, UNTIED_MESSAGE],
    depth=Depth.FULL,
)
def forms(view: View) -> Iterator[Observation]:
    """Labels, questions and messages that are not tied to their fields."""
    elements = view[DOM].elements
    ids = {element.attributes.get("id") for element in elements} - {None}
    labelled = {each.attributes.get("for") for each in elements if each.tag == "label"} & ids
    radios: dict[tuple[Element | None, str], list[Element]] = {}
    for field in elements:
        if field.tag not in ("input", "textarea", "select") or not is_exposed(field):
            continue
        kind = field.attributes.get("type", "").lower()
        if kind == "radio" and field.attributes.get("name"):
            form = next((outer for outer in field.ancestors() if outer.tag == "form"), None)
            radios.setdefault((form, field.attributes["name"]), []).append(field)
        elif kind not in _NOT_TYPED_IN:
            has_label = field.attributes.get("id") in labelled or _is_in(field, "label")
            if not has_label and field.attributes.get("placeholder"):
                yield from _unlabelled(field, ids)
            yield from _untied_message(field)
    for group in radios.values():
        yield from _ungrouped(group)


def _unlabelled(field: Element, ids: set[str | None]) -> Iterator[Observation]:
    if field.attributes.keys() & {"aria-label", "aria-labelledby", "title"}:
        return
    before = _before(field)
    if before and before.tag == "label" and before.attributes.get("for") not in ids:
        if not _holds_field(before):
            yield Observation(
                rule=UNTIED_LABEL,
                element=field,
                detail=f'"{before.text}" looks like its label, but names no field.',
                fix=f"Give {field.label} an id, and put that in the for of {before.label}.",
            )
    elif "search" not in " ".join(field.attributes.values()).lower():
        yield Observation(
            rule=PLACEHOLDER_ONLY,
            element=field,
            verdict="advice",
            detail=f'Only the placeholder "{field.attributes["placeholder"]}" says what it is for.',
            fix=f"Add a visible <label> for {field.label}.",
        )


def _untied_message(field: Element) -> Iterator[Observation]:
    siblings = field.parent.children if field.parent else []
    if _is_in(field, "label") or sum(map(_holds_field, siblings)) > 1:
        return
    ties = ("aria-describedby", "aria-errormessage", "aria-labelledby")
    tied = " ".join(field.attributes.get(name, "") for name in ties).split()
    for message in siblings:
        is_message = _MESSAGE_CLASS.search(message.attributes.get("class", "")) and message.text
        is_own = message is field or message.tag == "label" or message.attributes.get("id") in tied
        if is_message and message.visible and not is_own:
            yield Observation(
                rule=UNTIED_MESSAGE,
                element=message,
                verdict="advice",
                detail=f"It stands beside {field.label}, which does not refer to it.",
                fix=f"Put the id of {message.label} in the aria-describedby of {field.label}.",
            )


def _ungrouped(group: list[Element]) -> Iterator[Observation]:
    first = group[0]
    has_own_name = first.attributes.keys() & {"aria-label", "aria-labelledby", "aria-describedby"}
    if len(group) < 2 or has_own_name or any(map(_names_group, first.ancestors())):
        return
    # The first choice is the widest part of the page that has no second one in it.
    around_second = set(group[1].ancestors())
    choice = [first, *(outer for outer in first.ancestors() if outer not in around_second)][-1]
    caption = _before(choice)
    is_own_label = caption and caption.attributes.get("for", "") == first.attributes.get("id")
    if caption and (is_own_label or _holds_field(caption) or len(caption.text) > _LONGEST_CAPTION):
        caption = None
    yield Observation(
        rule=UNGROUPED,
        element=first,
        verdict="violation" if caption else "advice",
        detail=f'"{caption.text}" stands before {len(group)} choices, but does not name them.'
        if caption
        else f"{len(group)} choices are in no named group.",
        fix=f"Wrap {first.label} and the rest in a <fieldset>, with the question as its <legend>.",
    )


def _names_group(element: Element) -> bool:
    is_group = element.tag == "fieldset" or element.attributes.get("role", "").endswith("group")
    has_name = element.attributes.keys() & {"aria-label", "aria-labelledby"}
    return is_group and bool(has_name or any(child.tag == "legend" for child in element.children))


def _before(element: Element) -> Element | None:
    """The text just before an element, or before the wrapper that it opens."""
    for each in (element, element.parent):
        if each and each.parent:
            earlier = each.parent.children[: each.parent.children.index(each)]
            if shown := [other for other in earlier if other.visible and other.tag != "br"]:
                return shown[-1] if shown[-1].text else None
    return None


def _is_in(element: Element, tag: str) -> bool:
    return any(outer.tag == tag for outer in element.ancestors())


def _holds_field(element: Element) -> bool:
    is_field = element.tag in ("input", "select", "textarea")
    return is_field or any(map(_holds_field, element.children))
