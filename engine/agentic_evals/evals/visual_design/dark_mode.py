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
        known = {(each.element, *_colours(each)) for each in view[AXE].results if each.decided}
        faint = [
            observe(each, view.level)
            for each in dark.axe.results
            if each.decided and (dark.originals[each.element], *_colours(each)) not in known
        ]
        steps = "Choose a dark colour scheme in the system's settings."
        yield InState(
            dark.state,
            [
                replace(
                    each,
                    steps=steps,
                    cause=f"{each.cause} in dark mode",
                    title=f"{each.heading} in dark mode",
                )
                for each in faint
            ],
        )


def _colours(result: AxeResult) -> tuple[object, object]:
    data = result.checks[0].data if result.checks else {}
    return data.get("fgColor"), data.get("bgColor")
