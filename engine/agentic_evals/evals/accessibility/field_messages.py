"""Hints and errors that are not tied to their field, and fields marked by colour alone."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.passages import GENERATED
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.colour import from_css, hue_name
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import Field, fields_of, holds_field
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_control, is_heading
from agentic_evals.model.visibility import is_exposed, is_seen
from agentic_evals.model.words import phrases

UNTIED = Rule(
    id="message-not-tied",
    title="Hints and errors are not tied to their fields",
    why="People who tab from field to field with a screen reader never hear them.",
    severity="moderate",
    wcag=("1.3.1",),
    test="A hint or error beside a field, known by its class, its place or its red, is not in its "
    "aria-describedby. A hint is advice, unless it follows the field and sets a rule for it.",
)
COLOUR_ONLY = Rule(
    id="field-marked-by-colour",
    title="Fields are marked only by colour",
    why="People who are colour-blind, or use a screen reader, cannot tell which fields are meant.",
    severity="serious",
    wcag=("1.4.1", "3.3.1"),
    test="Some fields of a form have a red border or label, as errors and required fields do, and "
    "no word, asterisk, icon or message that the others lack.",
)

_ERROR = re.compile(r"(^|[\s_-])(err(or)?|invalid|danger)($|[\s_-])")
_HINT = re.compile(r"(^|[\s_-])(hint|help(er)?|form-text|note|desc(ription)?)($|[\s_-])")


@measured(
    agent="accessibility", needs=[DOM, GENERATED], rules=[UNTIED, COLOUR_ONLY], depth=Depth.FULL
)
def field_messages(view: View) -> Iterator[Observation]:
    """Hints and errors that are not tied to their fields, or are only a colour."""
    fields = [field for field in fields_of(view[DOM]) if not field.is_choice]
    yield from untied_messages(fields)
    with_content = {generated.element for generated in view[GENERATED]}
    for form in dict.fromkeys(field.form for field in fields):
        yield from _marked_by_colour(
            [field for field in fields if field.form is form], with_content
        )


def untied_messages(fields: list[Field]) -> Iterator[Observation]:
    for field in fields:
        element = field.element
        ties = ("aria-describedby", "aria-errormessage", "aria-labelledby")
        tied = set(" ".join(element.attributes.get(name, "") for name in ties).split())
        for message in _messages(field):
            if tied & {part.attributes.get("id") for part in (message, *message.descendants())}:
                continue
            is_error = _is_error(message)
            is_passed_over = message.box.y >= element.box.y and _sets_a_rule(message)
            yield Observation(
                rule=UNTIED,
                element=message,
                related=element,
                verdict="violation" if is_error or is_passed_over else "advice",
                detail=f"This {'error' if is_error else 'hint'} stands beside {element.label}, "
                "which does not refer to it.",
                fix=f"Put the id of {message.label} in the aria-describedby of {element.label}.",
            )


def _messages(field: Field) -> list[Element]:
    """The hints and errors that stand with a field, outside its label."""
    element = field.element
    # What follows a search is about its results.
    if (
        field.is_choice
        or field.kind == "search"
        or not element.parent
        or closest(element, {"label"})
    ):
        return []
    siblings = [child for child in element.parent.children if is_seen(child)]
    if element not in siblings:
        return []
    at = siblings.index(element)
    is_alone = sum(map(holds_field, siblings)) == 1
    labels = [index for index, part in enumerate(siblings[:at]) if part in field.labels]
    between = siblings[labels[-1] + 1 : at] if labels else []
    near = siblings if is_alone and len(siblings) <= 5 else [*between, *siblings[at + 1 : at + 2]]
    return [
        part
        for part in near
        if len(part.text) > 3 and part.tag not in ("label", "legend") and is_exposed(part)
        if not any(is_control(inner) or is_heading(inner) for inner in (part, *part.descendants()))
        if part in between
        or _is_error(part)
        or _is_hint(part, follows=part in siblings[at + 1 : at + 2])
    ]


def _is_hint(element: Element, follows: bool) -> bool:
    sets_a_rule = follows and _sets_a_rule(element)
    return element.tag == "small" or _is_named(_HINT, element) or bool(sets_a_rule)


def _sets_a_rule(hint: Element) -> bool:
    return bool(phrases("sets_a_rule", hint).search(hint.text))


def _is_marked_in_words(field: Field) -> bool:
    """An asterisk is often hidden from the field's name, and still shows in its label."""
    said = " ".join([field.name, *(label.text for label in field.labels)])
    return bool(phrases("marks_field", field.element).search(said))


def _is_named(pattern: re.Pattern[str], element: Element) -> bool:
    return bool(pattern.search(element.attributes.get("class", "").lower()))


def _is_error(message: Element) -> bool:
    return _is_named(_ERROR, message) or _is_red(message, "color")


def _is_red(element: Element, name: str) -> bool:
    colour = from_css(element.style.get(name, ""))
    return bool(colour and hue_name(colour) == "red")


def _marked_by_colour(fields: list[Field], with_content: set[Element]) -> Iterator[Observation]:
    marked = [
        field
        for field in fields
        if _is_red(field.element, "border-bottom-color")
        or any(_is_red(label, "color") for label in field.labels)
    ]
    if len(marked) == len(fields) or any(map(_is_marked_in_words, fields)):
        return
    for field in marked:
        element = field.element
        has_icon = element.style.get("background-image", "").startswith("url(") or any(
            part in with_content or part.tag in ("svg", "img")
            for label in field.labels
            for part in (label, *label.descendants())
        )
        is_described = any(
            "aria-describedby" in e.attributes for e in (element, *element.ancestors())
        )
        if not (has_icon or _messages(field) or is_described):
            yield Observation(
                rule=COLOUR_ONLY,
                element=element,
                detail="It is red where other fields are not, and nothing else sets it apart.",
                fix=f"Say in words, in or beside the label of {element.label}, what the red means.",
            )
