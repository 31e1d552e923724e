"""What a run tells its front end while it works."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from agentic_evals.model.findings import Finding
from agentic_evals.model.report import Coverage, PageOutcome

Phase = Literal["launch", "fan out", "remember", "deliberate"]


@dataclass(frozen=True)
class PhaseStarted:
    phase: Phase


@dataclass(frozen=True)
class ViewOpened:
    url: str
    viewport: str


@dataclass(frozen=True)
class EvalStarted:
    agent: str
    eval: str
    url: str
    viewport: str


@dataclass(frozen=True)
class Reevaluating:
    """An agent is taking targeted evidence on what one of its evals left unsure."""

    agent: str
    url: str
    viewport: str
    places: int


@dataclass(frozen=True)
class EvalFinished:
    agent: str
    coverage: Coverage
    findings: tuple[Finding, ...] = ()
    """What this eval saw in this view alone, under the ids that the report will use."""
    withdrawn: frozenset[str] = frozenset()
    """The ids of the places that a closer look refuted."""


@dataclass(frozen=True)
class PageFinished:
    outcome: PageOutcome


Event = PhaseStarted | ViewOpened | EvalStarted | Reevaluating | EvalFinished | PageFinished
Listener = Callable[[Event], None]
