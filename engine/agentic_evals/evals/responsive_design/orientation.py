"""Pages that hold themselves to one orientation of the screen."""

from collections.abc import Iterator

from agentic_evals.browser.probes.turning import TURNING
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.findings import Observation, Rule

RULE = Rule(
    id="orientation-locked",
    title="The page is locked to one orientation",
    why="People whose device is mounted, as on a wheelchair, cannot turn it to match.",
    severity="serious",
    effort="medium",
    wcag=("1.3.4",),
    level="AA",
    test="The page, or an element that fills half the window, turns by a right angle between "
    "portrait and landscape.",
)
_TOLERANCE = 5


@measured(
    agent="responsive-design",
    needs=[TURNING],
    rules=[RULE],
    depth=Depth.FULL,
    viewports="narrowest",
)
def orientation(view: View) -> Iterator[Observation]:
    """Content that turns back when the screen is turned."""
    for element, degrees in view[TURNING].items():
        if abs(degrees % 180 - 90) <= _TOLERANCE:
            yield Observation(
                rule=RULE,
                element=element,
                steps="Turn the device, or swap the window's width and height.",
                detail=f"It rotates by {degrees:.0f}° when the screen is turned; it should not.",
                fix=f"Remove the rotation that a media query gives {element.label}.",
            )
