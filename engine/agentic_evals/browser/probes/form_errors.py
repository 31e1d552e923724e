"""How a form answered when it was sent empty, or with wrong values."""

from dataclasses import dataclass

from agentic_evals.browser.probe import Probe, from_explorer
from agentic_evals.model.dom import Element


@dataclass(frozen=True)
class Reply:
    """Its elements are those of the state that it led to."""

    said: tuple[Element, ...]
    recoloured: tuple[Element, ...]
    is_announced: bool
    focus_moved: bool
    lifetime: float | None


FORM_ERRORS: Probe[tuple[Reply, ...]] = from_explorer("what a form says")
