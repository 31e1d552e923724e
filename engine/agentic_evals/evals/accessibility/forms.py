"""Labels and questions that are seen but not tied to their fields, or that tell nothing apart."""

import re
from collections import defaultdict
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.fields import Field, fields_of, group_name, holds_field, text_before
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_heading
from agentic_evals.model.visibility import is_seen
from agentic_evals.model.words import phrases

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
    test="A field other than a search has a placeholder and no visible label. It is a violation "
    "when a form has two such fields, which look alike once filled in; otherwise advice.",
)
UNSEEN_LABEL = Rule(
    id="label-not-visible",
    title="Fields have no label that can be seen",
    why="People who see the page get an empty box, with nothing that says what belongs in it.",
    severity="serious",
    wcag=("3.3.2",),
    test="An empty text field has a hidden name, and no placeholder, text, button or group beside "
    "it. Fields in tables are exempt.",
)
NAME_MISMATCH = Rule(
    id="field-name-mismatch",
    title="Fields are not called what their label says",
    why="People who use voice control say the label, and nothing happens.",
    severity="serious",
    wcag=("2.5.3",),
    test="aria-label replaces a visible label with a name that lacks its words.",
)
DUPLICATE = Rule(
    id="label-duplicate",
    title="Different fields have the same label",
    why="People who tab through the form with a screen reader cannot tell which is which.",
    severity="moderate",
    wcag=("2.4.6",),
    test="Two fields of a form have one name, and no group, description, row or list item tells "
    "them apart. With a heading between them it is advice, and so are three checkboxes "
    "with one name in rows that have no header.",
)
UNGROUPED = Rule(
    id="choices-not-grouped",
    title="Radio buttons and checkboxes are not tied to their question",
    why="A screen reader announces each choice without saying what is being asked.",
    severity="serious",
    wcag=("1.3.1",),
    test="Choices of one name are in no named group. It is a violation if a caption stands just "
    "before them, and otherwise advice. For checkboxes, a caption that is no question gives "
    "advice.",
)

_LONGEST_CAPTION = 100
_ALIKE_WHEN_FILLED = 2
_FEWEST_ROWS_ALIKE = 3


@measured(
    agent="accessibility",
    needs=[DOM],
    rules=[UNTIED_LABEL, PLACEHOLDER_ONLY, UNSEEN_LABEL, NAME_MISMATCH, DUPLICATE, UNGROUPED],
    depth=Depth.FULL,
)
def forms(view: View) -> Iterator[Observation]:
    """Labels and questions that are missing, repeated or not tied to their fields."""
    dom = view[DOM]
    fields = fields_of(dom)
    ids = {element.attributes.get("id") for element in dom.elements} - {None}
    typed_in = [field for field in fields if not field.is_choice]
    bare = [field for field in typed_in if _has_only_placeholder(field)]
    for field in typed_in:
        before = text_before(field.element)
        is_loose = before and before.tag == "label" and before.attributes.get("for") not in ids
        if before and is_loose and not holds_field(before):
            yield from _untied(field, before)
        elif field in bare:
            yield _placeholder_only(field, sum(other.form is field.form for other in bare))
        else:
            yield from _unseen_label(field)
    for field in fields:
        yield from _name_mismatch(field)
    checkboxes = [field for field in fields if field.kind == "checkbox"]
    yield from _duplicates(typed_in + checkboxes, dom)
    yield from _alike_in_rows(checkboxes)
    groups = defaultdict(list)
    for field in fields:
        if field.is_choice and (name := field.element.attributes.get("name")):
            groups[field.form, field.kind, name].append(field)
    for group in groups.values():
        yield from _ungrouped(group)


def _untied(field: Field, label: Element) -> Iterator[Observation]:
    if not field.name and field.element.attributes.get("placeholder"):
        yield Observation(
            rule=UNTIED_LABEL,
            element=field.element,
            detail=f'"{label.text}" looks like its label, but names no field.',
            fix=f"Give {field.element.label} an id, and put that in the for of {label.label}.",
        )


def _has_only_placeholder(field: Field) -> bool:
    element = field.element
    before = text_before(element)
    is_captioned = before and before.tag == "label" and not holds_field(before) and is_seen(before)
    # An icon is a label too, and stays while one types.
    parts = (part for label in field.labels for part in label.descendants())
    has_icon = any(part.name and part.role in ("img", "image") and is_seen(part) for part in parts)
    is_labelled = (
        field.caption or is_captioned or has_icon or "aria-labelledby" in element.attributes
    )
    return bool(element.attributes.get("placeholder")) and not (is_labelled or field.is_search)


def _placeholder_only(field: Field, in_its_form: int) -> Observation:
    placeholder = field.element.attributes["placeholder"]
    return Observation(
        rule=PLACEHOLDER_ONLY,
        element=field.element,
        verdict="violation" if field.form and in_its_form >= _ALIKE_WHEN_FILLED else "advice",
        detail=f'Only the placeholder "{placeholder}" shows what it is for.',
        fix=f"Add a visible <label> for {field.element.label}.",
    )


def _unseen_label(field: Field) -> Iterator[Observation]:
    element = field.element
    is_empty_box = field.kind in ("text", "email", "tel", "password", "number", "url", "textarea")
    if not (is_empty_box and field.name and is_seen(element)) or field.caption or field.is_search:
        return
    if element.attributes.keys() & {"placeholder", "value", "aria-labelledby", "title"}:
        return
    before = text_before(element)
    around = element.parent or element
    has_cue = (
        (before and is_seen(before) and len(before.text) <= _LONGEST_CAPTION)
        or any(map(str.isalpha, around.own_text))
        or any(
            is_seen(child) and child.own_text for child in around.children if child.tag != "button"
        )
        or (sum(map(holds_field, around.children)) == 1 and len(around.children) > 1)
    )
    if not (has_cue or group_name(element) or closest(element, {"td"})):
        yield Observation(
            rule=UNSEEN_LABEL,
            element=element,
            detail=f'Its name "{field.name}" is hidden, and nothing beside it says what it is for.',
            fix=f"Add a visible <label> for {element.label}.",
        )


def _name_mismatch(field: Field) -> Iterator[Observation]:
    shown = _words(phrases("label_aside", field.element).sub("", field.caption))
    if shown and "aria-label" in field.element.attributes and shown not in _words(field.name):
        yield Observation(
            rule=NAME_MISMATCH,
            element=field.element,
            detail=f'Its label says "{field.caption}", and its name is "{field.name}".',
            fix=f"Remove the aria-label of {field.element.label}.",
        )


def _words(text: str) -> str:
    return "".join(re.findall(r"\w+", text.lower()))


def _duplicates(fields: list[Field], dom: Dom) -> Iterator[Observation]:
    firsts: dict[tuple[object, ...], Element] = {}
    for field in fields:
        element = field.element
        item = closest(element, {"tr", "li", "dialog", "article"})
        described = element.attributes.get("aria-describedby")
        key = (field.form, item, group_name(element), described, _words(field.name))
        first = firsts.setdefault(key, element)
        if first is not element and field.name and not field.is_search:
            between = dom.elements[dom.elements.index(first) : dom.elements.index(element)]
            yield Observation(
                rule=DUPLICATE,
                element=element,
                verdict="advice" if any(map(is_heading, between)) else "violation",
                detail=f'An earlier field is also called "{field.name}"; each needs its own name.',
                fix=f"Reword the label of {element.label}, or put each set of fields in a "
                "<fieldset> with a <legend>.",
            )


def _alike_in_rows(checkboxes: list[Field]) -> Iterator[Observation]:
    columns: dict[tuple[Element | None, str], dict[Element, Field]] = defaultdict(dict)
    for field in checkboxes:
        row = closest(field.element, {"tr", "row", "li"})
        if not (row and field.name) or "aria-describedby" in field.element.attributes:
            continue
        if not any(cell.tag == "th" or cell.role == "rowheader" for cell in row.children):
            columns[row.parent, field.name][row] = field
    for (_, name), column in columns.items():
        if len(column) >= _FEWEST_ROWS_ALIKE:
            first = next(iter(column.values())).element
            yield Observation(
                rule=DUPLICATE,
                element=first,
                verdict="advice",
                detail=f'The checkboxes of {len(column)} rows are all called "{name}".',
                fix=f"Add what its row is about to the name of {first.label}.",
            )


def _ungrouped(group: list[Field]) -> Iterator[Observation]:
    first = group[0].element
    has_own_name = first.attributes.keys() & {"aria-label", "aria-labelledby", "aria-describedby"}
    if len(group) < 2 or has_own_name or group_name(first) or closest(first, {"td"}):
        return
    # The first choice is the widest part of the page that has no second one in it.
    around_second = set(group[1].element.ancestors())
    choice = [first, *(outer for outer in first.ancestors() if outer not in around_second)][-1]
    caption = text_before(choice)
    if caption in group[0].labels or (
        caption and (holds_field(caption) or len(caption.text) > _LONGEST_CAPTION)
    ):
        caption = None
    is_needed = caption and (group[0].kind == "radio" or caption.text.endswith(("?", ":")))
    yield Observation(
        rule=UNGROUPED,
        element=first,
        verdict="violation" if is_needed else "advice",
        detail=f'"{caption.text}" stands before {len(group)} choices, but does not name them.'
        if caption
        else f"{len(group)} choices are in no named group.",
        fix=f"Wrap {first.label} and the rest in a <fieldset>, with the question as its <legend>.",
    )
