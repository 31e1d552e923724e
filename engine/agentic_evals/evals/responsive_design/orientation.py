"""Pages that hold themselves to one orientation of the screen."""

from collections.abc import Iterator

from agentic_evals.browser.probes.orientation import ORIENTATION
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule

RULE = Rule(
    id="orientation-locked",
    title="The page is locked to one orientation",
    why="People whose device is mounted, as on a wheelchair, cannot turn it to match.",
    severity="serious",
    effort="medium",
    wcag=("1.3.4",),
    level="AA",
    test="The page, or an element that fills half the window, turns by a right angle between "
    "portrait and landscape; or in one of them a request to turn the device replaces content.",
)
_TOLERANCE = 5
_STEPS = "Turn the device, or swap the window's width and height."


@measured(
    agent="responsive-design",
    needs=[ORIENTATION],
    rules=[RULE],
    depth=Depth.FULL,
    viewports="narrowest",
    _in_states=False,
)
def orientation(view: View) -> Iterator[Observation]:
    """Content that turns back or is withheld when the screen is turned."""
    if request := view[ORIENTATION].request:
        yield Observation(
            rule=RULE,
            element=request,
            steps=_STEPS,
            detail="In one orientation this takes the place of the content; both must show it.",
            fix=f"Remove {request.label}, and let the content fit either orientation.",
        )
    for element, degrees in view[ORIENTATION].degrees.items():
        if abs(degrees % 180 - 90) <= _TOLERANCE:
            yield Observation(
                rule=RULE,
                element=element,
                steps=_STEPS,
                detail=f"It rotates by {degrees:.0f}° when the screen is turned; it should not.",
                fix=f"Remove the rotation that a media query gives {element.label}.",
            )
