"""Content that makes the page scroll sideways as it loads."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import View, measured
from agentic_evals.evals.shared.sideways import RULE, sticking_out
from agentic_evals.model.observations import Observation


@measured(agent="responsive-design", needs=[DOM], rules=[RULE], _reads_names=False)
def overflow(view: View) -> Iterator[Observation]:
    """Content that makes the page scroll sideways."""
    return sticking_out(view[DOM])
