"""What is whole on a phone and on a desktop, and lost at a width between them."""

from collections.abc import Iterator

from agentic_evals.browser.probes.in_between import IN_BETWEEN
from agentic_evals.browser.sweep import said
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule

RULE = Rule(
    id="lost-between-breakpoints",
    title="Content is lost between the usual widths",
    why="People who zoom in, use a tablet or split their screen land on just these widths.",
    severity="serious",
    wcag=("1.4.4", "1.4.10"),
    level="AA",
    test="At a step of 80 px or beside a media query's width, text is cut off or overlaps, or "
    "all navigation is hidden and no control takes its place. The range is exact.",
)


@measured(
    agent="responsive-design",
    needs=[IN_BETWEEN],
    rules=[RULE],
    depth=Depth.DEEP,
    viewports="widest",
    _in_states=False,
)
def in_between(view: View) -> Iterator[Observation]:
    """Text and navigation that are lost between breakpoints."""
    # The lines of one box are one fault.
    for loss in {each.other: each for each in reversed(view[IN_BETWEEN])}.values():
        label = loss.element.label
        fault, fix = {
            "clipped": ("is cut off", f"Let {label} wrap, and {loss.other.label} grow."),
            "overlapping": (
                f"runs into {loss.other.label}",
                f"Let {label} wrap, or change to the narrower layout sooner.",
            ),
            "hidden": (
                "is hidden, and nothing takes its place",
                f"Close the gap between the media queries that show {label} and its compact form.",
            ),
        }[loss.kind]
        yield Observation(
            rule=RULE,
            element=loss.element,
            picture=loss.picture,
            steps=f"Resize the window to {loss.spans[0].first} px.",
            detail=f"{said(loss.spans)} it {fault}; it must stay usable at every width.",
            fix=fix,
        )
