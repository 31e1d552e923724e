"""How a page looked and which data it had, kept so that a later commit can be compared with it."""

from collections.abc import Mapping
from typing import NamedTuple

from agentic_evals.model.terms import Box, Frozen
from agentic_evals.model.text import Line, count


class Shape(NamedTuple):
    """An element that paints something."""

    style: str
    """A digest of its tag, its style and its picture."""
    words: str
    """A digest too."""
    box: Box
    label: str
    """Its tag and a class."""
    files: str
    """In a development build, the components that made it, from the inside outwards."""


class RecordedAnswer(Frozen):
    digest: str
    status: int = 200
    content_type: str = ""
    body: str | None = None
    """None if it may not be stored."""


class Snapshot(Frozen):
    viewport: str
    state: str | None = None
    picture: str
    """Its path within the session's folder."""
    area: Box
    shapes: tuple[Shape, ...]
    at: float
    """When it was taken, in seconds since the epoch."""
    answers: dict[str, RecordedAnswer] = {}
    """By request. A state keeps only their digests."""

    def has_data_of(self, answers: Mapping[str, RecordedAnswer]) -> bool:
        shared = self.answers.keys() & answers.keys()
        return all(self.answers[key].digest == answers[key].digest for key in shared)


class Snapshots(Frozen):
    """Of one page."""

    views: tuple[Snapshot, ...]


class VisualChange(Frozen):
    """It is information for a reviewer, and no fault."""

    component: Line
    """Or the element's tag and class, where no component is known."""
    what: Line
    url: Line
    route: Line
    viewport: str
    state: Line | None = None
    region: Box
    urls: tuple[Line, ...]
    """Every page on which the component has changed."""
    before: str | None = None
    """A picture, by its path within the session's folder. None if the region is out of sight."""
    after: str | None = None

    @property
    def summary(self) -> str:
        state = f", {self.state}" if self.state else ""
        more = f", and on {count(len(self.urls) - 1, 'more page')}" if len(self.urls) > 1 else ""
        return f"{self.component}: {self.what} on {self.route} at {self.viewport}{state}{more}"
