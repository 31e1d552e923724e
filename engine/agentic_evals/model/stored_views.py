"""Views as plain data, for a judge that answers after their tabs have closed."""

from typing import Literal

from agentic_evals.model.observations import Rule
from agentic_evals.model.report import Conditions
from agentic_evals.model.states import State
from agentic_evals.model.terms import Box, Frozen


class StoredElement(Frozen):
    tag: str
    attributes: dict[str, str]
    own_text: str
    text: str
    box: Box
    visible: bool
    position: int
    matches: tuple[str, ...]
    boundary: Literal["shadow", "frame"] | None
    style: int
    parent: int | None
    slot: int | None
    prose: str | None
    colours: tuple[str, str] | None
    role: str | None = None
    """Format 1 stored neither this nor the name."""
    name: str = ""
    scroll_width: float = 0


class StoredQuestion(Frozen):
    rule: Rule
    element: int
    text: str
    needs_picture: bool


class StoredView(Frozen):
    viewport: str
    url: str
    conditions: Conditions
    notes: tuple[tuple[str, bool, bool], ...]
    blocked_styles: str
    screenshot: tuple[str, Box] | None
    """Its path within the session's folder, and the part of the page that it shows."""
    extent: tuple[float, float, float]
    truncated: bool
    styles: tuple[dict[str, str], ...]
    elements: tuple[StoredElement, ...]
    questions: dict[str, tuple[StoredQuestion, ...]] = {}
    """By judged eval."""
    about: tuple[str, ...] = ()
    state: State | None = None
    adds: tuple[int, ...] = ()


class StoredViews(Frozen):
    views: tuple[StoredView, ...]
