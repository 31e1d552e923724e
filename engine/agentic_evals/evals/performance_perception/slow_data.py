"""What people meet while a request for data has no answer."""

from collections.abc import Iterator

from agentic_evals.browser.probes.troubles import TROUBLE, Troubled
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.failures import UNSHOWN_WAITING
from agentic_evals.evals.shared.troubles import LOOKS_EMPTY, claims_nothing, of_request, quoted
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule

UNANNOUNCED = Rule(
    id="loading-not-announced",
    title="Loading is shown only by a picture",
    why="People who use a screen reader meet an empty page, and do not know that more is coming.",
    severity="moderate",
    wcag=("4.1.3",),
    level="AA",
    test="While a request has no answer, a spinner or skeleton shows with no words, no name, no "
    "progressbar role and no aria-busy.",
)
NO_LIMIT = Rule(
    id="loading-has-no-limit",
    title="The page waits for ever for an answer",
    why="When a connection stalls, people are left with a spinner and no way to try again.",
    severity="minor",
    test="A request gets no answer, and the page still shows that it is loading after all its "
    "timers of up to five minutes have run. One that sets a time limit on a request is exempt. "
    "Always advice.",
)


@measured(
    agent="performance-perception",
    needs=[TROUBLE],
    rules=[UNSHOWN_WAITING, LOOKS_EMPTY, UNANNOUNCED, NO_LIMIT],
    depth=Depth.DEEP,
    viewports="widest",
    _finds=["delay"],
)
def slow_data(view: View) -> Iterator[Observation]:
    """The page loaded again with no answer to a request for its data."""
    troubled = view[TROUBLE]
    request, difference = troubled.request, troubled.difference
    if troubled.indicators:
        yield from _while_loading(troubled, troubled.indicators[0])
    elif claim := claims_nothing(troubled):
        looks_empty = Observation(
            rule=LOOKS_EMPTY,
            verdict="advice",
            cause="waiting",
            title="Data that is still loading looks as if there were none",
            detail=f"While {request} has no answer, the page shows {quoted([claim])}.",
            fix="Show a loading state until the first answer has come.",
        )
        yield of_request(troubled, looks_empty, [claim])
    elif difference.lost and not difference.said:
        unshown = Observation(
            rule=UNSHOWN_WAITING,
            verdict="advice",
            detail=f"While {request} has no answer, nothing stands in for "
            f"{quoted(difference.lost)}.",
            fix='Show a skeleton or a spinner there, and "Loading…" with role="status".',
        )
        yield of_request(troubled, unshown, difference.lost)


def _while_loading(troubled: Troubled, indicator: Element) -> Iterator[Observation]:
    if not (troubled.difference.said or any(map(_is_told, troubled.indicators))):
        yield Observation(
            rule=UNANNOUNCED,
            element=indicator,
            detail="It shows that data is loading, and has no words, name or role that say so.",
            fix=f'Put {indicator.label} in an element with role="status", beside hidden text such '
            'as "Loading".',
        )
    if not troubled.gives_up:
        no_limit = Observation(
            rule=NO_LIMIT,
            verdict="advice",
            detail=f"With no answer to {troubled.request}, {indicator.label} never goes.",
            fix="Give the request a time limit, as with AbortSignal.timeout(), and show an error.",
        )
        yield of_request(troubled, no_limit, [indicator])


def _is_told(indicator: Element) -> bool:
    if any(part.name or part.own_text for part in (indicator, *indicator.descendants())):
        return True
    return any(
        outer.attributes.get("aria-busy") == "true"
        or outer.role == "progressbar"
        or (outer.role in ("status", "alert") and bool(outer.name or outer.text))
        for outer in (indicator, *indicator.ancestors())
    )
