"""The state that a view shows, for the evals that run only in one."""

from dataclasses import dataclass

from agentic_evals.browser.probe import Probe, from_explorer
from agentic_evals.model.dom import Element


@dataclass(frozen=True)
class Added:
    """What a state shows that the page before its last step did not."""

    elements: set[Element]


STATE: Probe[Added] = from_explorer("the state")
