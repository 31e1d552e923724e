"""Controls that disappear when the system forces its own colours, as Windows contrast themes do."""

from collections.abc import Iterator

from agentic_evals.browser.probes.forced_colours import FORCED_COLOURS
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule

LOST = Rule(
    id="lost-in-forced-colours",
    title="Controls disappear in a contrast theme",
    why="People who force their own colours, as with a Windows contrast theme, see nothing there.",
    severity="moderate",
    wcag=("1.4.11",),
    level="AA",
    test="With forced colours, a control that could be seen is the same colour as all around it. "
    "Always advice, since WCAG does not ask for that mode.",
)


@measured(
    agent="visual-design",
    needs=[FORCED_COLOURS],
    rules=[LOST],
    depth=Depth.FULL,
    viewports="widest",
)
def forced_colours(view: View) -> Iterator[Observation]:
    """Controls that only backgrounds draw, which forced colours remove."""
    for control, picture in view[FORCED_COLOURS].items():
        yield Observation(
            rule=LOST,
            element=control,
            verdict="advice",
            picture=picture,
            steps="Turn on a contrast theme, or emulate forced-colors: active.",
            detail="Only backgrounds and shadows draw it, so none of it shows.",
            fix=f"Give {control.label} a transparent border, which that mode makes visible.",
        )
