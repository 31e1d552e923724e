"""Fields whose type does not suit what they ask for."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.fields import fields_of
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.words import phrases

KEYBOARD = Rule(
    id="input-type-mismatch",
    title="Fields bring up the wrong keyboard",
    why="On a phone, people must hunt for the @ or the digits, and a number field drops zeros.",
    severity="minor",
    test="A field for an email address or a phone number is plain text with no inputmode, or one "
    "for a phone, card or postal code is of type number. Always advice.",
)
UNMASKED = Rule(
    id="password-unmasked",
    title="Passwords are typed into plain fields",
    why="Anyone nearby can read them, and the browser keeps them among its suggestions.",
    severity="serious",
    test="A field that is labelled only as a password is of type text. Always advice.",
)
RESET = Rule(
    id="reset-button",
    title="Forms have a button that wipes them",
    why="It sits beside the button that sends the form, and one slip loses all that was entered.",
    severity="minor",
    test="A form of three fields or more has a button of type reset. Always advice.",
)

_WANTED = (
    ("email_field", "text", 'type="email"'),
    ("phone_field", "text|number", 'type="tel"'),
    ("digits_field", "number", 'type="text"'),
)


@measured(agent="ux-heuristics", needs=[DOM], rules=[KEYBOARD, UNMASKED, RESET], depth=Depth.FULL)
def input_types(view: View) -> Iterator[Observation]:
    """Fields of the wrong type, and buttons that wipe a form."""
    fields = fields_of(view[DOM])
    for field in fields:
        element = field.element
        label = element.name.lower().strip(" *:.")
        detail = f'It asks for "{label}", and its type is {field.kind}.'
        for asks, unfit, better in _WANTED:
            is_unfit = phrases(asks, element).fullmatch(label) and re.fullmatch(unfit, field.kind)
            if is_unfit and "inputmode" not in element.attributes:
                fix = f"Set {better} on {element.label}."
                yield Observation(
                    rule=KEYBOARD, element=element, verdict="advice", detail=detail, fix=fix
                )
        if field.kind == "text" and phrases("password_field", element).fullmatch(label):
            fix = f'Set type="password" on {element.label}, with a button that shows it.'
            yield Observation(
                rule=UNMASKED, element=element, verdict="advice", detail=detail, fix=fix
            )
    for element in view[DOM].elements:
        if element.attributes.get("type") == "reset" and element.visible:
            wiped = sum(field.form in list(element.ancestors()) for field in fields)
            if wiped >= 3:
                yield Observation(
                    rule=RESET,
                    element=element,
                    verdict="advice",
                    detail=f"It clears {wiped} fields at once, with no way back.",
                    fix=f"Remove {element.label}.",
                )
