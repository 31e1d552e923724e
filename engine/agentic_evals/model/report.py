"""The results of a run: what was reviewed, what was not, and what was found."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from typing import Literal

from agentic_evals.model.baseline import Accepted, Comparison
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.flows import StepTaken
from agentic_evals.model.lighthouse import LighthouseScores
from agentic_evals.model.plan import CALLER, FILES, Page
from agentic_evals.model.rubrics import Scorecard
from agentic_evals.model.spending import Spend
from agentic_evals.model.states import State, Untried, Walkthrough
from agentic_evals.model.terms import Frozen, Plentiful, Priority
from agentic_evals.model.text import Line, count, some_of
from agentic_evals.model.usage import Usage

_EVALS_NAMED = 3


class Coverage(Plentiful):
    eval: str
    url: Line
    viewport: str
    state: str | None = None
    outcome: Literal["ran", "skipped", "errored"]
    reason: Line | None = None
    partial: bool = False
    """It ran, but on less than the whole view, so the run is incomplete."""
    sampled: bool = False
    """It tried only some by design, which leaves the run complete but resolves nothing."""
    untried: frozenset[str] = frozenset()
    """The looks of the controls whose answer was kept back, at which nothing is resolved."""
    near_limit: frozenset[str] = frozenset()
    """The rules whose timings only just passed, of which nothing is resolved."""
    optional: bool = False
    """It was skipped for want of a model or a tool, and nobody had asked for it by name."""
    pending: bool = False
    """It is yet to run, once every other eval has ended."""

    @property
    def is_gap(self) -> bool:
        return not (self.finished or self.optional)

    @property
    def finished(self) -> bool:
        return self.outcome == "ran" and not self.partial

    @property
    def conclusive(self) -> bool:
        """Whether its silence shows that a fault has gone."""
        return self.finished and not self.sampled

    def covers(self, place: Place | Accepted) -> bool:
        """Whether it is the check that sees a place, in the state that shows it."""
        return (self.eval, self.state) == (place.eval, place.state)


class PageOutcome(Frozen):
    url: Line
    final_url: Line | None = None
    status: int | None = None
    reviewed: bool
    reason: Line | None = None
    needs_login: bool = False
    is_missing: bool = False
    """There is no page at its address."""
    steps: tuple[StepTaken, ...] = ()
    """Of a flow: at the viewport where it failed, else at the first."""
    states: tuple[State, ...] = ()
    untried: tuple[Untried, ...] = ()
    walkthroughs: tuple[Walkthrough, ...] = ()
    leads: tuple[str, ...] = ()
    """The addresses of its own site that were reached by a press, or linked only in a state."""

    @property
    def state_names(self) -> list[str]:
        """Of the states that were reviewed on this page."""
        return list({state.name: None for state in self.states if not state.reviewed_on})


class Conditions(Frozen):
    """How a view was seen. Only a like view can show that a fault has gone."""

    final_route: Line
    blocked: bool = False
    """The review kept some of the page's requests from leaving."""
    unread_frames: bool = False
    asks_password: bool = False
    missing: frozenset[str] = frozenset()
    """The styles, scripts and data that failed to load, without which a page shows less."""
    dismissed: frozenset[str] = frozenset()
    """What the config had clicked away."""
    signed_in: bool = False
    code: str = ""
    """The version of the code that made it, if that is at hand."""
    port: int | None = None
    """Of a server on loopback."""
    is_stray: bool = False
    """The config names another port."""
    title: str = ""
    """A digest of its title, for a server on loopback."""


class PageResult(Frozen):
    page: Page
    outcome: PageOutcome
    coverage: tuple[Coverage, ...]
    sightings: tuple[Sighting, ...] = ()
    withdrawn: tuple[Sighting, ...] = ()
    questions: tuple[Sighting, ...] = ()
    """What a person is yet to decide, or has passed."""
    views: dict[str, Conditions] = {}
    """By viewport."""
    inventories: dict[str, str] = {}
    """By viewport and state: the clues to the elements of each view, packed."""
    checks: dict[str, str] = {}
    """The version of each eval that is a plugin."""
    present: frozenset[str] = frozenset()
    """Of the places that were sought, those whose file is still there."""
    cleared: frozenset[str] = frozenset()
    """The judged places of earlier runs that were asked about, and have gone."""
    found_fine: frozenset[str] = frozenset()
    """Those of them of which a judge saw the element, or what replaced it, without the fault."""
    absorbed: frozenset[str] = frozenset()
    """Lighthouse's places that are left out because another eval reports their fault."""
    unchecked: frozenset[str] = frozenset()
    """Of the places that were sought, those in a file of which silence proves nothing."""
    scores: tuple[Scorecard, ...] = ()
    lighthouse: LighthouseScores | None = None
    depth: int = 1
    """How many steps deep its states were looked for."""
    usage: Usage | None = None
    snapshots: str = ""
    """The file in the session's folder that lists them."""

    def state_of(self, place: Place | Accepted) -> str | None:
        """What an earlier place's state is called now, since a fix may rename the way to it."""
        states = self.outcome.states
        if not (place.state and place.traits) or any(s.name == place.state for s in states):
            return place.state
        return next((s.name for s in states if s.key == place.traits.state), place.state)

    @property
    def is_pending(self) -> bool:
        return any(row.pending for row in self.coverage)

    @property
    def whole_usage(self) -> Usage | None:
        """A page that was not seen whole may use more files than it was seen to."""
        return self.usage if self.is_whole else None

    @property
    def is_whole(self) -> bool:
        return not any(row.is_gap and not row.pending for row in self.coverage)


class Report(Frozen):
    run_id: str
    at: datetime
    pages: tuple[PageOutcome, ...]
    coverage: tuple[Coverage, ...]
    notes: tuple[Line, ...] = ()
    page_gaps: tuple[Line, ...] = ()
    """Why there may be more pages than it has."""
    findings: tuple[Finding, ...] = ()
    resolved: tuple[Finding, ...] = ()
    dismissed: tuple[Finding, ...] = ()
    withdrawn: tuple[Finding, ...] = ()
    questions: tuple[Finding, ...] = ()
    """What a person is yet to decide, or has passed."""
    checks: dict[str, tuple[str, ...]] = {}
    """By measured eval, the criteria of WCAG that it checks."""
    asks: dict[str, tuple[str, ...]] = {}
    """By eval, the criteria that it asks a person about."""
    scores: tuple[Scorecard, ...] = ()
    lighthouse: tuple[LighthouseScores, ...] = ()
    model: Line | None = None
    spend: Spend = Spend()
    rounds: int = 0
    """Of deliberation with the model."""
    baseline: Comparison | None = None
    """With --new-only or --since."""
    left_out: tuple[Line, ...] = ()
    """With --since, the pages that no changed file reaches."""

    @property
    def judge(self) -> str | None:
        return self.model or (CALLER if self.scores else None)

    @cached_property
    def complete(self) -> bool:
        return not self.gaps()

    @property
    def pages_reviewed(self) -> int:
        return sum(page.reviewed for page in self.pages)

    @property
    def has_results(self) -> bool:
        has_run = any(row.outcome == "ran" for row in self.coverage)
        return bool(self.pages_reviewed or (self.left_out and not self.pages)) or has_run

    @property
    def extent(self) -> str:
        if not (self.pages or self.left_out):
            ran = sum(row.outcome == "ran" for row in self.coverage)
            checks = count(len(self.coverage), "check")
            return f"no page reviewed, {ran} of {checks} of the project's files made"
        states = sum(len(page.state_names) for page in self.pages)
        more = f", with {count(states, 'state')}" if states else ""
        more += f" ({len(self.left_out)} more unchanged)" if self.left_out else ""
        return f"{self.pages_reviewed} of {count(len(self.pages), 'page')} reviewed{more}"

    @property
    def failed_steps(self) -> list[tuple[PageOutcome, StepTaken]]:
        return [(p, step) for p in self.pages for step in p.steps if step.outcome == "failed"]

    def gaps(self) -> list[str]:
        """Everything that was asked for and not fully reviewed, with the reason."""
        unreviewed = {page.url for page in self.pages if not page.reviewed}
        missed = [row for row in self.coverage if row.is_gap and row.url not in unreviewed]
        if not (self.pages or self.has_results):
            missed = list(self.coverage)
        lines = [*unreviewed_lines(self.pages), *_by_reason(missed, _names)]
        lines += self.baseline.gaps if self.baseline else ()
        # When no page could be reviewed, that has said why the crawl failed too.
        return [*lines, *self.page_gaps] if self.pages_reviewed or self.left_out else lines

    def remarks(self) -> list[str]:
        """What a reader should know about the checks that left no gap."""
        noted = [row for row in self.coverage if not row.is_gap and row.reason]
        noted = noted if self.pages or self.has_results else []
        walks = (walk.summary for page in self.pages for walk in page.walkthroughs)
        compared = self.baseline.remarks if self.baseline else ()
        return [*self.notes, *walks, *_by_reason(noted, self._noted_by), *compared]

    def _noted_by(self, rows: list[Coverage]) -> str:
        """What most of a page's evals say is about the page, and needs none of their names."""
        names, urls = {row.eval for row in rows}, {row.url for row in rows}
        ran = {row.eval for row in self.coverage if row.outcome == "ran" and row.url in urls}
        if FILES.url not in urls and len(names & ran) > max(1, len(ran) / 2):
            return ""
        return _names(rows) if len(names) <= _EVALS_NAMED else count(len(names), "eval")


def unreviewed_lines(pages: Iterable[PageOutcome]) -> list[str]:
    """A line for each reason, so that forty pages behind one login are one line."""
    alike: dict[str | None, list[str]] = {}
    for page in (page for page in pages if not page.reviewed):
        alike.setdefault(page.reason, []).append(page.url)
    return [
        f"{some_of(urls)} {'was' if len(urls) == 1 else 'were'} not reviewed. {reason}"
        for reason, urls in alike.items()
    ]


def _names(rows: list[Coverage]) -> str:
    return some_of((row.eval for row in rows), _EVALS_NAMED)


def _by_reason(rows: list[Coverage], evals_of: Callable[[list[Coverage]], str]) -> list[str]:
    groups: dict[str | None, list[Coverage]] = {}
    for row in rows:
        groups.setdefault(row.reason, []).append(row)
    lines = []
    for reason, group in groups.items():
        pages = some_of(row.url for row in group if row.url != FILES.url)
        lines.append(f"{' on '.join(filter(None, (evals_of(group), pages)))}: {reason}")
    return lines


class RunSummary(Frozen):
    """One point of a trend."""

    run_id: str
    at: datetime
    target: Line
    scope: str
    """Equal for runs of the same pages and evals, which alone can be compared."""
    preset: str
    commit: str | None = None
    complete: bool
    pages_reviewed: int
    priorities: dict[Priority, int]
    new: int
    regressions: int
    resolved: int
    finding_ids: tuple[str, ...]
    model: Line | None = None
    scores: dict[str, float | None] = {}
    lighthouse: LighthouseScores | None = None

    @property
    def total(self) -> int:
        return sum(self.priorities.values())
