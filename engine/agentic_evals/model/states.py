"""The states that a review finds by using a page, and what it left untried there."""

from collections.abc import Collection
from typing import Literal, Protocol

from agentic_evals.model.flows import FlowStep
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line
from agentic_evals.model.traits import Traits

StateKind = Literal["wall", "press", "search", "form", "theme", "data", "delay", "task"]
Ending = Literal["reached", "blocked", "lost", "unfinished"]

_ENDINGS: dict[Ending, str] = {
    "reached": "was done",
    "blocked": "got as far as a step that a review does not take",
    "lost": "was given up",
    "unfinished": "was not walked to its end",
}


class State(Frozen):
    """A page after some steps, at one viewport."""

    name: Line
    """It begins with the name of the state that it lies within, unless it is a theme."""
    kind: StateKind
    viewport: str
    within: Line | None = None
    """The state from which its last step was taken."""
    depth: int = 1
    steps: tuple[FlowStep, ...] = ()
    """From a blank tab, as a flow takes them."""
    directions: Line = ""
    """From the page at rest, as a person takes them."""
    key: str = ""
    """A clue to the markup of each control on the way, which outlasts a change of their names."""
    content: str = ""
    """A digest of what it adds to the page. Pages that share a state have the same."""
    reviewed_on: Line | None = None
    """The earlier page that has the same state, if it was reviewed only there."""
    has_history: bool = False
    """Places were found in it on this page before, so it is reviewed here in any case."""

    blocked: Line = ""
    """If it was reached for a judge: why the guard stopped a step on the way."""
    remark: Line = ""
    """In a task, what the walker made of the step, and what came of it."""

    def leads_to(self, sought: Collection[str]) -> bool:
        """Whether it is one of some states, or on the way to one. They go by names and keys."""
        return any(wanted.startswith((self.name, self.key)) for wanted in sought)


class Walkthrough(Frozen):
    """An attempt at a task, as a first-time visitor. Its turns are states of the page."""

    goal: Line
    ending: Ending = "unfinished"
    reason: Line = ""
    states: tuple[Line, ...] = ()
    """The name of the state after each turn."""

    @property
    def summary(self) -> str:
        return f'The task "{self.goal}" {_ENDINGS[self.ending]}. {self.reason}'.strip()


class Untried(Frozen):
    """Something that might have led to a state."""

    what: Line
    reason: Line
    within: Line | None = None


class Placed(Protocol):
    """A place, as a run or a baseline has it."""

    @property
    def state(self) -> str | None: ...

    @property
    def traits(self) -> Traits | None: ...


def state_clues(place: Placed) -> list[str]:
    """The name and the key of the state that shows a place."""
    return list(filter(None, (place.state, place.traits.state if place.traits else None)))
