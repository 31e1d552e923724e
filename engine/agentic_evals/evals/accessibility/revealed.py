"""Going into what a page's controls open. The run's other evals look there too."""

from collections.abc import Iterator

from agentic_evals.browser.probes.axe import AXE
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.states import STATE
from agentic_evals.evals.accessibility.axe import observe
from agentic_evals.evals.accessibility.forms import forms
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.content_copy.link_text import link_text
from agentic_evals.evals.content_copy.placeholders import placeholders
from agentic_evals.model.observations import Observation


@measured(
    agent="accessibility",
    needs=[STATE, DOM, AXE],
    cites_wcag=True,
    depth=Depth.FULL,
    viewports="ends",
    _finds=["press", "search"],
)
def revealed(view: View) -> Iterator[Observation]:
    """Opens tabs, menus, dialogs and rows, and checks axe-core, labels and wording inside them."""
    # What axe leaves undecided is for the closer look of its own eval.
    results = [observe(result, view.level) for result in view[AXE].results if result.decided]
    read = (result for reader in (forms, link_text, placeholders) for result in reader.check(view))
    for result in (*results, *read):
        if isinstance(result, Observation) and result.element in view[STATE].elements:
            yield result
