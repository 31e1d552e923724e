"""What a run tells its front end while it works."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Coverage, PageOutcome
from agentic_evals.model.rubrics import Scorecard
from agentic_evals.model.spending import Spend

Phase = Literal[
    "serve", "sign in", "launch", "fan out", "lighthouse", "compare", "remember", "deliberate"
]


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
    """Empty when it is the model that is asked, about any view of the page."""
    places: int
    """0 once the model has answered."""


@dataclass(frozen=True)
class EvalFinished:
    agent: str
    coverage: Coverage
    findings: tuple[Finding, ...] = ()
    """What this eval saw in this view alone, under the ids that the report will use."""
    withdrawn: frozenset[str] = frozenset()
    """The ids of the places that a closer look refuted."""


@dataclass(frozen=True)
class StateFound:
    url: str
    name: str


@dataclass(frozen=True)
class PagesChanged:
    """Presses led to pages that the crawl had not found, or --since has left some out."""

    plan: Plan


@dataclass(frozen=True)
class ReviewingReference:
    """With --since, the commit that is compared with has no stored review of some pages."""

    name: str
    done: int
    total: int


@dataclass(frozen=True)
class PageFinished:
    outcome: PageOutcome


@dataclass(frozen=True)
class PagesVisited:
    """No page is still to be loaded, but for an audit."""


@dataclass(frozen=True)
class PageRetried:
    """What was reported of it is void, and it will be reviewed again."""

    url: str
    why: str


@dataclass(frozen=True)
class ModelRetrying:
    agent: str
    seconds: float
    reason: str


@dataclass(frozen=True)
class ModelAnswered:
    agent: str
    spend: Spend
    total: Spend
    """Of the whole session."""


@dataclass(frozen=True)
class Scored:
    card: Scorecard


@dataclass(frozen=True)
class Debating:
    """A step of deliberation has begun."""

    step: str


@dataclass(frozen=True)
class Concluded:
    """The findings as deliberation leaves them."""

    findings: tuple[Finding, ...]
    states: tuple[tuple[str, str], ...] = ()
    """Each state's page and name. One that pages share is counted once."""


Event = (
    PhaseStarted
    | ViewOpened
    | EvalStarted
    | Reevaluating
    | EvalFinished
    | StateFound
    | PagesChanged
    | ReviewingReference
    | PageFinished
    | PageRetried
    | PagesVisited
    | ModelRetrying
    | ModelAnswered
    | Scored
    | Debating
    | Concluded
)
Listener = Callable[[Event], None]

Tell = Callable[[str], None]
"""Takes a line of progress."""
