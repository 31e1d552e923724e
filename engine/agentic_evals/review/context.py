"""What every page of a run shares: the plan, the mode, the browsers and the user's controls."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.dismissals import apply_dismissals, selectors_in
from agentic_evals.findings.history import with_history
from agentic_evals.model.access import Access
from agentic_evals.model.events import Listener
from agentic_evals.model.findings import Dismissal, Finding, Place, Sighting
from agentic_evals.model.memory import Memory
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.urls import loopback_port
from agentic_evals.review.controls import Controls
from agentic_evals.review.explore.sharing import SharedStates
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.large_pages import LargePageQueue
from agentic_evals.sources.finder import is_at_hand


class Mode(Enum):
    """Why the pages are being reviewed."""

    REVIEW = auto()
    REFERENCE = auto()
    """In a checkout of an earlier commit, to tell what a branch has changed."""
    VERIFY = auto()
    """To check findings again. Only a place that is new gets a screenshot."""
    WATCH = auto()
    """After a file was saved. Likewise, and what is new is traced to its line."""
    BEFORE_CLOSING = auto()
    """To confirm that a fault is gone before its issue is closed."""
    BEFORE_PATCH = auto()
    """In a copy of the project, to trace each fault to the lines that a fix must change."""
    AFTER_PATCH = auto()
    """In that copy, with patches applied."""

    @property
    def looks_for_new(self) -> bool:
        return self in (Mode.REVIEW, Mode.REFERENCE, Mode.WATCH)

    @property
    def is_in_copy(self) -> bool:
        return self in (Mode.BEFORE_PATCH, Mode.AFTER_PATCH)


@dataclass(frozen=True)
class RunContext:
    plan: Plan
    evals: Catalogue
    mode: Mode = Mode.REVIEW
    dismissals: Sequence[Dismissal] = ()
    controls: Controls = field(default_factory=Controls)
    listener: Listener = lambda _: None
    memory: Memory | None = None
    """The app's history, if the listener shows findings as they arrive."""
    judge: Judge | None = None
    is_judged_elsewhere: bool = False
    """This is a cluster's worker, and the machine that sent the page has the judge."""
    pool: BrowserPool | None = None
    access: Access = field(default_factory=Access)
    earlier_in_files: tuple[Place, ...] = ()
    """Earlier places in files. The result says whether each of those files was checked again."""
    earlier_ids: frozenset[str] = frozenset()
    """When verifying, the places that the first review found."""
    has_source: bool = True
    """The project's source is on this machine."""
    keeps_snapshots: bool = False
    """Its pages will be compared with those of another commit, or may be later."""
    known_states: frozenset[tuple[str, str]] = frozenset()
    """The states in which places are known, each as a route with the state's name or its key."""
    judged_before: tuple[Place, ...] = ()
    """The judged places that are still open, if the calling agent is to be asked about them."""
    live_tabs: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))
    """For the pages that are opened again for a judge."""
    shared_states: SharedStates = field(default_factory=SharedStates)
    large_pages: LargePageQueue = field(default_factory=LargePageQueue)

    @property
    def has_judge(self) -> bool:
        return bool(self.judge) or self.is_judged_elsewhere

    @property
    def reads_names(self) -> bool:
        """Whether some eval that will run on the pages needs the roles or names of elements."""
        plan = self.plan
        idle = frozenset() if self.has_judge or plan.caller_judges else plan.judged
        running = set(plan.evals) - plan.on_files - idle
        # The way to a state is found by the names of its controls.
        return bool(plan.sought) or any(self.evals[name].reads_names for name in running)

    @property
    def selectors(self) -> tuple[str, ...]:
        return selectors_in(self.dismissals)

    def preview(self, sightings: Sequence[Sighting]) -> tuple[Finding, ...]:
        """Some sightings as findings, for the listener to show before the run has ended."""
        if self.memory is None:
            return ()
        return tuple(apply_dismissals(with_history(sightings, self.memory), self.dismissals)[0])

    def needs_screenshot(self, sighting: Sighting) -> bool:
        if self.mode in (Mode.VERIFY, Mode.WATCH):
            return not (sighting.withdrawn or sighting.place.id in self.earlier_ids)
        return self.mode is Mode.REVIEW

    def traces_sources(self, page: Page) -> bool:
        """A second check needs them only to tell a component app's twins apart."""
        is_wanted = self.mode.looks_for_new or not page.folder
        return (self.mode.is_in_copy or (is_wanted and self.has_source)) and is_at_hand(page)

    def records_usage(self, page: Page) -> bool:
        """What is deployed elsewhere need not be made of the files that are here."""
        is_local = bool(page.folder or loopback_port(page.address))
        is_whole = self.mode.looks_for_new and self.plan.sought is None
        return is_whole and self.has_source and is_local
