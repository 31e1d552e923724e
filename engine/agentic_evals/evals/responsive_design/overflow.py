"""Content that makes the page scroll sideways, at rest and at other widths."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.overflow import AT_NARROWEST, SWEEP
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.sideways import RULE, sticking_out, when_resized
from agentic_evals.model.observations import Observation

_AGENT = "responsive-design"


@measured(agent=_AGENT, needs=[DOM], rules=[RULE])
def overflow(view: View) -> Iterator[Observation]:
    """Content that makes the page scroll sideways."""
    return sticking_out(view[DOM])


@measured(agent=_AGENT, needs=[AT_NARROWEST], rules=[RULE], depth=Depth.FULL, viewports="narrowest")
def reflow(view: View) -> Iterator[Observation]:
    """Sideways scrolling at 320 px, as at 400% zoom."""
    return when_resized(view[AT_NARROWEST])


@measured(agent=_AGENT, needs=[SWEEP], rules=[RULE], depth=Depth.DEEP, viewports="widest")
def width_sweep(view: View) -> Iterator[Observation]:
    """The ranges of widths, from 320 to 1440 px, that scroll sideways."""
    return when_resized(view[SWEEP])
