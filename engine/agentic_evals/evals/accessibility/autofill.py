"""Fields that ask about the user, and do not let a browser fill them in."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import Field, fields_of, group_name, text_before
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_heading
from agentic_evals.model.words import phrases

_WHY = "People who find typing or remembering hard must enter by hand what their browser knows."

MISSING = Rule(
    id="autocomplete-missing",
    title="Fields for personal details have no autocomplete",
    why=_WHY,
    severity="moderate",
    wcag=("1.3.5",),
    level="AA",
    test="A field's English label asks for a name, address, number or password that WCAG lists. It "
    "is a violation if its form shows that these are the user's own, by a password, a card or "
    '"your"; otherwise advice. '
    "Forms about someone else are exempt.",
)
WRONG = Rule(
    id="autocomplete-wrong",
    title="Fields have the autocomplete of something else",
    why="A browser fills in the wrong detail, and people may send it without noticing.",
    severity="moderate",
    wcag=("1.3.5",),
    level="AA",
    test="Such a field has a token for another kind of detail.",
)

_FITTING_TOKENS = {
    "given-name": "name",
    "family-name": "name",
    "cc-name": "name",
    "name": "name|username|nickname|organization",
    "email": "email|username",
    "tel": "tel",
    "street-address": "address",
    "postal-code": "postal-code",
    "address-level2": "address-level",
    "cc-number": "cc-number",
    "bday": "bday",
    "username": "username|email|nickname",
    "new-password": "password",
    "current-password": "password|one-time-code",
}
"""Each token that we may suggest, with a pattern for the tokens that would also fit."""


@measured(agent="accessibility", needs=[DOM], rules=[MISSING, WRONG], depth=Depth.FULL)
def autofill(view: View) -> Iterator[Observation]:
    """Fields for the user's own details that a browser cannot fill in."""
    fields = [other for other in fields_of(view[DOM]) if other.form and not other.is_search]
    for field in fields:
        element, attributes = field.element, field.element.attributes
        label = phrases("label_padding", element).sub("", element.name.lower()).strip()
        token = next((token for token in _FITTING_TOKENS if _asks_for(token, label, element)), None)
        if not token or field.is_choice or attributes.keys() & {"disabled", "readonly"}:
            continue
        given = attributes.get("autocomplete", "").strip().lower()
        fix = f'Set autocomplete="{token}" on {field.element.label}.'
        if given in ("", "on", "off"):
            words = _words_about(field, fields)
            if not phrases("someone_else", element).search(words):
                is_own = phrases("own_details", element).search(words)
                yield Observation(
                    rule=MISSING,
                    element=field.element,
                    verdict="violation" if is_own else "advice",
                    detail=f'It asks for "{label}", and no autocomplete token says so.',
                    fix=fix,
                )
        elif not re.search(_FITTING_TOKENS[token], given) and given in _FITTING_TOKENS:
            detail = f'It asks for "{label}", and its autocomplete is "{given}".'
            yield Observation(rule=WRONG, element=field.element, detail=detail, fix=fix)


def _asks_for(token: str, label: str, field: Element) -> bool:
    return bool(phrases(f"asks_{token.replace('-', '_')}", field).fullmatch(label))


def _words_about(field: Field, fields: list[Field]) -> str:
    assert field.form
    others = [other for other in fields if other.form is field.form]
    words = [f"{other.name} {other.kind}" for other in others if other.kind != "textarea"]
    buttons = [inner.text for inner in field.form.descendants() if inner.tag == "button"]
    titles = [
        element.text
        for element in (text_before(field.form), *field.form.children)
        if element and is_heading(element)
    ]
    return " ".join([group_name(field.element), *titles, *words, *buttons])
