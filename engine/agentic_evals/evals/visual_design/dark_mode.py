"""Going into each of a page's other themes. The run's other evals look there too."""

from collections.abc import Iterator

from agentic_evals.browser.probes.axe import AXE
from agentic_evals.browser.probes.states import STATE
from agentic_evals.evals.accessibility.axe import observe
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation


@measured(
    agent="visual-design",
    needs=[STATE, AXE],
    cites_wcag=True,
    depth=Depth.FULL,
    viewports="widest",
    _finds=["theme"],
)
def dark_mode(view: View) -> Iterator[Observation]:
    """Contrast in the system's dark mode, and in each theme of the app's own switch."""
    for result in view[AXE].results:
        is_of_contrast = result.decided and result.rule.startswith("color-contrast")
        if is_of_contrast and result.element in view[STATE].elements:
            yield observe(result, view.level)
