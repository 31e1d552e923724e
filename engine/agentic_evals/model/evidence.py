"""What probes bring back from a page, apart from its elements."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agentic_evals.model.dom import Element
from agentic_evals.model.terms import Box


@dataclass(frozen=True)
class Screenshot:
    png: bytes
    area: Box
    """The part of the page that it shows."""


@dataclass(frozen=True)
class Picture:
    """An element in a passing state, such as focused or squeezed, that the page at rest lacks."""

    screenshot: Screenshot
    box: Box


@dataclass(frozen=True)
class ScriptError:
    name: str
    message: str
    source: str
    """The top frame of the stack, as URL:line:column, or nothing."""


@dataclass(frozen=True)
class FailedRequest:
    url: str
    kind: str
    status: int | None
    failure: str = ""
    is_data: bool = False
    """The app's own data did not come, so the page shows less than it has."""
    operation: str = ""
    """The name of its GraphQL operation."""

    @property
    def answer(self) -> str:
        """What came, in a few words."""
        return self.failure.removeprefix("net::") or str(self.status)


@dataclass(frozen=True)
class LoadLog:
    errors: tuple[ScriptError, ...] = ()
    failed: tuple[FailedRequest, ...] = ()
    blocked: tuple[FailedRequest, ...] = ()
    """Requests that failed only because the review stopped them."""


@dataclass(frozen=True, slots=True)
class AxeCheck:
    id: str
    message: str
    data: Mapping[str, Any]
    related: tuple[Element, ...]


@dataclass(frozen=True, slots=True)
class AxeResult:
    """One axe rule that one element failed, or that axe could not decide for it."""

    rule: str
    help: str
    tags: tuple[str, ...]
    impact: str
    decided: bool
    element: Element
    checks: tuple[AxeCheck, ...]


@dataclass(frozen=True)
class AxeRun:
    results: tuple[AxeResult, ...]
    crashed_rules: tuple[str, ...] = ()
    unread_frames: tuple[Element, ...] = ()
