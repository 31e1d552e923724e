"""What is wrong with a message that the page shows: it is not announced, or it does not stay."""

import re

from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_control
from agentic_evals.model.text import shorten
from agentic_evals.model.words import phrases

VANISHES = Rule(
    id="message-vanishes",
    title="Messages vanish by themselves",
    why="People who read slowly, or who magnify another part of the screen, miss them.",
    severity="moderate",
    wcag=("2.2.1",),
    test="A timer removes a message. It is a violation if the message holds a control, an error, "
    "a number to keep or more than eight words; a short confirmation is advice.",
)
SILENT = Rule(
    id="status-not-announced",
    title="Messages appear without being announced",
    why="People who use a screen reader never learn whether their action worked.",
    severity="serious",
    wcag=("4.1.3",),
    level="AA",
    test="After a button is pressed or a field is changed, words about a result or an error "
    "appear outside any live region, and the focus stays where it was.",
)

_NAMED_MESSAGE = re.compile(r"toast|snack|flash|status|alert", re.IGNORECASE)
_LONGEST_MESSAGE = 25
_WORDS_AT_A_GLANCE = 8


def is_message(element: Element) -> bool:
    names = f"{element.attributes.get('class')} {element.attributes.get('id')}"
    is_brief = 0 < len(element.text.split()) <= _LONGEST_MESSAGE and len(element.children) < 5
    return is_brief and bool(
        phrases("reports_result", element).search(element.text) or _NAMED_MESSAGE.search(names)
    )


def vanishing(
    message: Element, seconds: float | None, steps: str, at: Element | None = None
) -> Observation:
    offers_action = any(
        is_control(inner) and not phrases("closes_message", inner).search(inner.text)
        for inner in message.descendants()
    )
    is_long = len(message.text.split()) > _WORDS_AT_A_GLANCE
    after = f"after {seconds:g} s" if seconds else "by itself"
    return Observation(
        rule=VANISHES,
        element=at or message,
        culprit=message,
        verdict="violation"
        if offers_action or is_long or phrases("message_matters", message).search(message.text)
        else "advice",
        steps=steps,
        detail=f'"{shorten(message.text, 60)}" goes {after}; it should stay until it is dismissed.',
        fix=f"Keep {message.label} until it is closed or replaced.",
    )


def silent(message: Element, steps: str, at: Element) -> Observation:
    return Observation(
        rule=SILENT,
        element=at,
        culprit=message,
        steps=steps,
        detail=f'"{shorten(message.text, 60)}" appears in no live region, and does not get the '
        "focus.",
        fix=f'Show {message.label} in an element with role="status" that is there from the start.',
    )
