"""What people meet when a request for data fails, or brings nothing, or brings very long text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from agentic_evals.browser.probes.troubles import TROUBLE, Troubled
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.failures import UNSHOWN_FAILURE
from agentic_evals.evals.shared.sideways import RULE as SIDEWAYS
from agentic_evals.evals.shared.sideways import sticking_out
from agentic_evals.evals.shared.troubles import LOOKS_EMPTY, claims_nothing, of_request, quoted
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.text import shorten
from agentic_evals.model.words import phrases

CRASH = Rule(
    id="crashes-on-data",
    title="The page crashes or goes blank on bad data",
    why="One request takes the whole page with it, and people are left with nothing to do.",
    severity="serious",
    effort="medium",
    test="With a 500, an empty list or long text, the page is blank, shows a stack trace, or "
    "throws and loses its content. If the page never showed that request's data, it is unsure "
    "for an empty list or long text, which the server may never send.",
)
ENDLESS = Rule(
    id="endless-loading",
    title="A failed request leaves the page loading for ever",
    why="People wait for something that will never come.",
    severity="serious",
    test="After a 500, and after the page's retries have run, a spinner or skeleton still shows "
    "and no message does.",
)
UNEXPLAINED = Rule(
    id="empty-not-explained",
    title="An empty list shows nothing at all",
    why="People cannot tell an empty list from one that has not loaded, or learn how to fill it.",
    severity="minor",
    test="With an empty list, the page loses content and gains no words. Always advice.",
)
SPILLS = Rule(
    id="long-text-spills",
    title="Long text runs out of its box",
    why="Real names and titles are longer than test data, and then cover what lies beside them.",
    severity="moderate",
    test="With 120 more characters of ordinary words, a text is wider than the box that is drawn "
    "around it, or reaches below that. Text that is clipped or scrolls is exempt.",
)

_STACK = re.compile(
    r"\b(TypeError|ReferenceError)\b|Cannot read propert|is not (a function|iterable)"
)


@measured(
    agent="ux-heuristics",
    needs=[TROUBLE],
    rules=[CRASH, UNSHOWN_FAILURE, LOOKS_EMPTY, ENDLESS, UNEXPLAINED, SPILLS, SIDEWAYS],
    depth=Depth.DEEP,
    viewports="ends",
    _finds=["data"],
)
def bad_data(view: View) -> Iterator[Observation]:
    """The page loaded again with an error, an empty list and very long text for its data."""
    troubled = view[TROUBLE]
    lost = troubled.difference.lost
    if crash := _crash(troubled):
        yield of_request(troubled, crash, lost)
    elif troubled.trouble == "error":
        yield from _on_error(troubled)
    elif troubled.trouble == "long text":
        yield from _spilling(troubled)
        yield from sticking_out(troubled.difference.after)
    elif lost and troubled.is_shown and not troubled.difference.said:
        unexplained = Observation(
            rule=UNEXPLAINED,
            verdict="advice",
            detail=f"When {troubled.request} is empty, {quoted(lost)} goes and no words come.",
            fix="Say that there is nothing yet, and what to do about it.",
        )
        yield of_request(troubled, unexplained, lost)


def _crash(troubled: Troubled) -> Observation | None:
    difference, is_error = troubled.difference, troubled.trouble == "error"
    said = difference.said
    boundary = [
        element
        for element in said
        if _STACK.search(element.own_text)
        or (not is_error and phrases("error_page", element).search(element.own_text))
    ]
    if boundary:
        shown = f"the page shows {quoted(boundary[:1])}"
    elif difference.is_blank and not troubled.indicators:
        shown = "the page is blank"
    elif troubled.errors and difference.lost and not (said or troubled.indicators or is_error):
        shown = f"the page loses {quoted(difference.lost)}"
    else:
        return None
    thrown = "".join(f" It throws: {shorten(e.message, 120)}" for e in troubled.errors[:1])
    answer = {"error": "a 500", "empty": "an empty list"}.get(troubled.trouble, "very long text")
    if not (boundary or thrown or is_error):
        # A list that is all the page has may leave it blank without any crash.
        return None
    return Observation(
        rule=CRASH,
        verdict="violation" if is_error or troubled.is_shown else "unsure",
        cause=answer,
        detail=f"When {troubled.request} answers with {answer}, {shown}.{thrown}",
        fix=f"Handle {answer} where {troubled.request} is read, and keep the rest of the page.",
    )


def _on_error(troubled: Troubled) -> Iterator[Observation]:
    request, difference = troubled.request, troubled.difference
    tell = 'show an error with role="alert", and a way to try again.'
    if troubled.fails_anyway:
        texts = (element for element in difference.after.elements if element.visible)
        if not any(_tells_of_failure(element) for element in texts):
            unshown = Observation(
                rule=UNSHOWN_FAILURE,
                verdict="advice",
                detail=f"{request} fails, and the page has no word of that.",
                fix=f"When {request} fails, {tell}",
            )
            yield of_request(troubled, unshown, [])
    elif claim := claims_nothing(troubled):
        looks_empty = Observation(
            rule=LOOKS_EMPTY,
            detail=f"When {request} answers 500, the page shows {quoted([claim])}.",
            fix=f"Keep a failure of {request} apart from an empty answer: {tell}",
        )
        yield of_request(troubled, looks_empty, [claim])
    elif troubled.indicators and not troubled.news:
        endless = Observation(
            rule=ENDLESS,
            detail=f"After {request} has answered 500, {troubled.indicators[0].label} stays.",
            fix=f"End the loading state when {request} fails, and {tell}",
        )
        yield of_request(troubled, endless, list(troubled.indicators[:1]))
    elif difference.lost and not troubled.news:
        unshown = Observation(
            rule=UNSHOWN_FAILURE,
            detail=f"When {request} answers 500, {quoted(difference.lost)} goes and no words come.",
            fix=f"When {request} fails, {tell}",
        )
        yield of_request(troubled, replace(unshown, cause="data"), difference.lost)


def _tells_of_failure(element: Element) -> bool:
    is_alert = element.role == "alert" and bool(element.text)
    return is_alert or bool(phrases("reports_failure", element).search(element.own_text))


def _spilling(troubled: Troubled) -> Iterator[Observation]:
    kinds = {(spill[0].kind, spill[1].kind): spill for spill in reversed(troubled.spills)}
    for text, box, excess in kinds.values():
        yield Observation(
            rule=SPILLS,
            element=text,
            detail=f"It runs {excess:.0f} px out of {'its box' if box is text else box.label}.",
            fix="Let the text wrap and its box grow, or cut the text with an ellipsis.",
        )
