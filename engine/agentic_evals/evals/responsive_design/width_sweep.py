"""Content that makes the page scroll sideways between the usual widths."""

from collections.abc import Iterator

from agentic_evals.browser.probes.widths import SWEEP
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.sideways import RULE, when_resized
from agentic_evals.model.observations import Observation


@measured(
    agent="responsive-design",
    needs=[SWEEP],
    rules=[RULE],
    depth=Depth.DEEP,
    viewports="widest",
    _in_states=False,
)
def width_sweep(view: View) -> Iterator[Observation]:
    """The ranges of widths, from 320 to 1440 px, that scroll sideways."""
    return when_resized(view[SWEEP])
