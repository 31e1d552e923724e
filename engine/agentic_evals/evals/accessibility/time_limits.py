"""Time that runs out, and cannot be extended."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.time_limits import TIME_LIMITS
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.words import phrases

TIME_LIMIT = Rule(
    id="time-limit",
    title="Time runs out, and cannot be extended",
    why="People who need longer to read or type lose their place or their work.",
    severity="serious",
    effort="medium",
    wcag=("2.2.1",),
    test="The page's timers are run early. It then navigates, takes fields away or says that "
    "time is up, without first offering more. Limits that a server keeps are not seen. On a "
    "page that speaks of an auction or a live event it is unsure.",
)


@measured(
    agent="accessibility",
    needs=[DOM, TIME_LIMITS],
    rules=[TIME_LIMIT],
    depth=Depth.DEEP,
    viewports="widest",
)
def time_limits(view: View) -> Iterator[Observation | Note]:
    """Time limits, by putting the page's clock forward."""
    limit = view[TIME_LIMITS]
    # axe reports a refresh that the markup asks for.
    is_declared = any(
        element.attributes.get("http-equiv", "").lower() == "refresh"
        for element in view[DOM].elements
    )
    if limit and not limit.effect:
        yield Note(
            "The clock was stopped when the page's timers began to write or poll.", sampled=True
        )
    elif limit and not is_declared:
        minutes = max(1, round((limit.seconds or 0) / 60))
        # WCAG exempts a limit that is part of an event in real time.
        texts = (element for element in view[DOM].elements if element.own_text)
        may_be_exempt = any(phrases("real_time_event", e).search(e.own_text) for e in texts)
        yield Observation(
            rule=TIME_LIMIT,
            verdict="unsure" if may_be_exempt else "violation",
            subject="the time limit",
            steps=f"Load the page, and leave it alone for about {minutes} min.",
            detail=f"Left alone, the page {limit.effect}; it must first offer more time.",
            fix="Warn at least 20 s before the limit, with a button that extends it.",
        )
