"""Text that is too faint when a dark colour scheme is preferred."""

from collections.abc import Iterator
from dataclasses import replace

from agentic_evals.browser.probes.axe import AXE
from agentic_evals.browser.probes.dark_mode import DARK_MODE
from agentic_evals.evals.accessibility.axe import observe
from agentic_evals.evals.api import Depth, InState, View, measured
from agentic_evals.model.evidence import AxeResult


@measured(
    agent="visual-design",
    needs=[AXE, DARK_MODE],
    cites_wcag=True,
    depth=Depth.DEEP,
    viewports="widest",
)
def dark_mode(view: View) -> Iterator[InState]:
    """Contrast when a dark colour scheme is preferred."""
    if dark := view[DARK_MODE]:
        known = {
            (result.element, *_colours(result)) for result in view[AXE].results if result.decided
        }
        faint = [
            observe(result, view.level)
            for result in dark.axe.results
            if result.decided and (dark.originals[result.element], *_colours(result)) not in known
        ]
        steps = "Choose a dark colour scheme in the system's settings."
        yield InState(
            dark.state,
            [
                replace(
                    observation,
                    steps=steps,
                    cause=f"{observation.cause} in dark mode",
                    title=f"{observation.heading} in dark mode",
                )
                for observation in faint
            ],
        )


def _colours(result: AxeResult) -> tuple[object, object]:
    data = result.checks[0].data if result.checks else {}
    return data.get("fgColor"), data.get("bgColor")
