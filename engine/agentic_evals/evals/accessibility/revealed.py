"""Faults in what dialogs, menus and disclosures reveal, found by the evals of the page at rest."""

from collections.abc import Iterator
from dataclasses import replace

from agentic_evals.browser.probes.axe import AXE
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.presses import PRESSES
from agentic_evals.browser.states import Revealed
from agentic_evals.evals.accessibility.axe import observe
from agentic_evals.evals.accessibility.forms import forms
from agentic_evals.evals.api import Depth, InState, View, measured
from agentic_evals.evals.content_copy.link_text import link_text
from agentic_evals.evals.content_copy.placeholders import placeholders
from agentic_evals.model.observations import Observation


@measured(
    agent="accessibility",
    needs=[DOM, AXE, PRESSES],
    cites_wcag=True,
    depth=Depth.DEEP,
    viewports="ends",
)
def revealed(view: View) -> Iterator[InState]:
    """axe-core, labels and wording inside what buttons open."""
    seen = {(result.rule, result.element.snippet) for result in view[AXE].results}
    for press in view[PRESSES].all:
        if press.revealed:
            found = [
                replace(observation, steps=press.revealed.steps)
                for observation in _faults(press.revealed, view)
                if observation.element
                and (observation.rule.id, observation.element.snippet) not in seen
            ]
            # Several buttons may open the same thing.
            seen |= {
                (observation.rule.id, observation.element.snippet)
                for observation in found
                if observation.element
            }
            yield InState(press.revealed.state, found)


def _faults(revealed: Revealed, view: View) -> Iterator[Observation]:
    # What axe leaves undecided cannot be looked at again once the state has passed.
    yield from (observe(result, view.level) for result in revealed.axe.results if result.decided)
    inside = {inner for part in revealed.parts for inner in (part, *part.descendants())}
    state = replace(view, evidence={DOM: revealed.state.dom})
    for reader in (forms, link_text, placeholders):
        for result in reader.check(state):
            if isinstance(result, Observation) and result.element in inside:
                yield result
