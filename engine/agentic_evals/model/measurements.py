"""What would show a judge's claim, in terms that can be tested in a browser."""

from typing import Literal

from agentic_evals.model.terms import Frozen

Measure = Literal[
    "presence",
    "count",
    "width",
    "height",
    "font-size",
    "gap",
    "text-colour",
    "background-colour",
    "contrast",
    "position",
    "alignment",
    "role",
    "outcome",
]
Action = Literal["hover", "press", "submit"]


class Measurement(Frozen):
    of: Measure
    value: str
    target: str = ""
    """What is measured, if not the cited element: an element's address, some words, or a kind."""
    other: str = ""
    """The address of the element that it is compared with."""
    at: int | None = None
    """The window's width."""
    after: Action | None = None
    """What is done to the cited element first."""
