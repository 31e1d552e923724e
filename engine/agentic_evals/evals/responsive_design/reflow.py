"""Content that makes the page scroll sideways at a width of 320 px."""

from collections.abc import Iterator

from agentic_evals.browser.probes.widths import AT_NARROWEST
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.sideways import RULE, when_resized
from agentic_evals.model.observations import Observation


@measured(
    agent="responsive-design",
    needs=[AT_NARROWEST],
    rules=[RULE],
    depth=Depth.FULL,
    viewports="narrowest",
)
def reflow(view: View) -> Iterator[Observation]:
    """Sideways scrolling at 320 px, as at 400% zoom."""
    return when_resized(view[AT_NARROWEST])
