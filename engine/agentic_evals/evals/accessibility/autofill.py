"""Fields that ask about the user, and do not let a browser fill them in."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.fields import Field, fields_of, group_name, text_before
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.reading import is_heading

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

# Each label, with the token to suggest and the tokens that also fit.
_PURPOSES = (
    (r"(first|given) ?names?|forenames?", "given-name", "name"),
    (r"(last|family) ?name|surname", "family-name", "name"),
    (r"name on( the)? card|cardholder( name)?", "cc-name", "name"),
    (r"(full )?name", "name", "name|username|nickname|organization"),
    (r"e-?mail( address)?", "email", "email|username"),
    (r"(tele|mobile |cell ?)?phone( number)?|mobile( number)?", "tel", "tel"),
    (r"street( address)?|address( line ?1)?", "street-address", "address"),
    (r"post(al)? ?code|zip( code)?", "postal-code", "postal-code"),
    (r"city|town( or city)?", "address-level2", "address-level"),
    (r"(credit |debit )?card number", "cc-number", "cc-number"),
    (r"date of birth|birthday", "bday", "bday"),
    (r"user ?name", "username", "username|email|nickname"),
    (r"(new|repeat|confirm|retype) password", "new-password", "password"),
    (r"(current )?password", "current-password", "password|one-time-code"),
)
_PADDING = re.compile(r"^((enter|your|billing|shipping|delivery|home) )+|\(.*?\)|[*:.…]")
_OWN = re.compile(r"\b(your|my|billing|card number|sign (in|up)|log ?in|checkout)\b", re.I)
_SOMEONE_ELSE = re.compile(
    r"\b(recipient|friend|their|guest|employee|colleague|child|emergency|invite|referee|new user"
    r"|add (a )?(user|member|contact|customer))",
    re.IGNORECASE,
)


@measured(agent="accessibility", needs=[DOM], rules=[MISSING, WRONG], depth=Depth.FULL)
def autofill(view: View) -> Iterator[Observation]:
    """Fields for the user's own details that a browser cannot fill in."""
    fields = [each for each in fields_of(view[DOM]) if each.form and not each.is_search]
    for field in fields:
        attributes = field.element.attributes
        label = _PADDING.sub("", (field.name or attributes.get("placeholder", "")).lower()).strip()
        purpose = next((each for each in _PURPOSES if re.fullmatch(each[0], label)), None)
        if not purpose or field.is_choice or attributes.keys() & {"disabled", "readonly"}:
            continue
        _, token, fitting = purpose
        given = attributes.get("autocomplete", "").strip().lower()
        fix = f'Set autocomplete="{token}" on {field.element.label}.'
        if given in ("", "on", "off"):
            words = _words_about(field, fields)
            if not _SOMEONE_ELSE.search(words):
                is_own = _OWN.search(words) or " password" in f" {words}".lower()
                yield Observation(
                    rule=MISSING,
                    element=field.element,
                    verdict="violation" if is_own else "advice",
                    detail=f'It asks for "{label}", and no autocomplete token says so.',
                    fix=fix,
                )
        elif not re.search(fitting, given) and any(given == each[1] for each in _PURPOSES):
            detail = f'It asks for "{label}", and its autocomplete is "{given}".'
            yield Observation(rule=WRONG, element=field.element, detail=detail, fix=fix)


def _words_about(field: Field, fields: list[Field]) -> str:
    assert field.form
    others = [each for each in fields if each.form is field.form]
    words = [f"{each.name} {each.kind}" for each in others if each.kind != "textarea"]
    buttons = [each.text for each in field.form.descendants() if each.tag == "button"]
    titles = [
        each.text
        for each in (text_before(field.form), *field.form.children)
        if each and is_heading(each)
    ]
    return " ".join([group_name(field.element), *titles, *words, *buttons])
