"""What every page of a run shares."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.access import Access
from agentic_evals.model.events import Listener
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.plan import Page, Plan
from agentic_evals.review.controls import Controls
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.large_pages import LargePageQueue
from agentic_evals.review.tracing import Tracing
from agentic_evals.sources.finder import is_at_hand


@dataclass(frozen=True)
class RunContext:
    plan: Plan
    evals: Catalogue
    selectors: tuple[str, ...]
    controls: Controls
    listener: Listener = lambda _: None
    preview: Callable[[list[Sighting]], list[Finding]] = lambda _: []
    judge: Judge | None = None
    pool: BrowserPool | None = None
    sought: tuple[Place, ...] = ()
    """Places of an earlier run, of whose files the review says whether it got to them."""
    is_trial: bool = False
    """It tries a patch on a copy of the project, whose server has a port of its own."""
    only_shows: Callable[[Sighting], bool] | None = None
    """Which places somebody will be shown, if not all. The others need no pictures."""
    access: Access = field(default_factory=Access)
    tracing: Tracing = "to show"
    room: LargePageQueue = field(default_factory=LargePageQueue)

    def shows(self, sighting: Sighting) -> bool:
        return not self.only_shows or self.only_shows(sighting)

    def traces(self, page: Page) -> bool:
        return self.tracing != "off" and is_at_hand(page)
