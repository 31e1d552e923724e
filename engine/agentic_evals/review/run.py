"""A whole run: fan out over the pages, remember, deliberate."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain

from agentic_evals.app.access import Reach
from agentic_evals.browser.cancellation import until
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.baseline import compare, in_files
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.findings.history import for_report, remember, with_history
from agentic_evals.findings.ranking import deliberate
from agentic_evals.llm.client import Model
from agentic_evals.model.baseline import Accepted, Baseline, Comparison
from agentic_evals.model.events import (
    Concluded,
    Listener,
    PageFinished,
    PagesChanged,
    PhaseStarted,
    Scored,
)
from agentic_evals.model.findings import Dismissal, Place
from agentic_evals.model.lighthouse import over_pages
from agentic_evals.model.memory import Memory
from agentic_evals.model.plan import FILES, Page, Plan
from agentic_evals.model.report import PageOutcome, PageResult, Report, RunSummary
from agentic_evals.model.rubrics import mean_scores
from agentic_evals.model.session import Session
from agentic_evals.model.spending import Spend
from agentic_evals.model.states import state_clues
from agentic_evals.model.terms import PRIORITIES, History, within
from agentic_evals.model.urls import route_of
from agentic_evals.model.wcag import CHECKED_BY_AXE, CRITERIA
from agentic_evals.project.library import Library
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.controls import CANCELLED, Controls
from agentic_evals.review.coverage import replay
from agentic_evals.review.explore.sharing import SharedStates, repeats, with_only
from agentic_evals.review.judged.debate import Debate
from agentic_evals.review.judged.judges import Judge, ModelJudge
from agentic_evals.review.lighthouse import audit_pages
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.scheduler import review_parts
from agentic_evals.review.timing import needs_timing, time_again
from agentic_evals.store.database import Damaged
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.sessions import SessionStore

RUNS_REMEMBERED = 200


@dataclass
class Run:
    session: Session
    store: SessionStore
    history: HistoryStore
    dismissals: list[Dismissal]
    controls: Controls
    listener: Listener
    evals: Catalogue
    library: Library
    model: Model | None
    reaching: Callable[[], AbstractAsyncContextManager[Reach]]
    baseline: Baseline | None
    follow: Callable[[Reach, list[tuple[Page, str]]], Awaitable[None]]
    """Crawl on from some addresses, each with its page. The stored plan gains what is found."""
    compare: Callable[[Plan, Reach], Awaitable[Comparison]] | None = None
    """With --since: hold the stored results against those of the earlier commit."""

    async def measure(self) -> None:
        """Review whichever pages have no stored result yet, and conclude nothing."""
        await self._review_parts(self._recall()[0], None)

    async def complete(self) -> Report:
        """Review whichever pages have no stored result yet, and store the report."""
        memory, notes = self._recall()
        # A run that was killed after it was remembered must not be compared with itself.
        if any(run.run_id == self.session.id for run in memory.runs) and (
            report := self.store.report()
        ):
            return report

        known = self.history.judged() if self.model else ()
        judge = ModelJudge.of(self.model, self.library, known)
        await self._review_parts(memory, judge)
        compared = None
        if self.compare:
            async with self.reaching() as reach:
                compared = await self.compare(self.session.plan, reach)
        self.listener(PhaseStarted("remember"))
        debate = None
        self.listener(PhaseStarted("deliberate"))
        if judge:
            results = await asyncio.to_thread(self._results, {})
            sightings = with_history((s for result in results for s in result.sightings), memory)
            findings, _ = apply_dismissals(sightings, self.dismissals)
            debate = Debate(findings, judge, self.session.plan, self.store.folder, self.listener)
            await until(self.controls.cancelled, debate.run())
            if failure := CANCELLED if self.controls.cancelled.is_set() else debate.failure:
                notes.append(
                    f"The model's deliberation stopped early, so rules ranked the rest. {failure}"
                )
        report = await asyncio.to_thread(self._conclude, notes, debate, compared)
        states = ((page.url, name) for page in report.pages for name in page.state_names)
        self.listener(Concluded(report.findings, tuple(states)))
        return report

    def _recall(self) -> tuple[Memory, list[str]]:
        try:
            return self.history.read(), []
        except Damaged as damage:
            return Memory(), [f"{damage.message} History starts again."]

    async def _review_parts(self, memory: Memory, judge: Judge | None) -> None:
        """A result goes to disk and is let go, so that memory does not grow with the pages."""
        plan = self.session.plan
        self.listener(PhaseStarted("launch"))
        context = RunContext(
            plan,
            self.evals,
            Mode.REVIEW,
            self.dismissals,
            self.controls,
            self.listener,
            memory,
            judge,
            earlier_in_files=self._places_in_files() if plan.on_files else (),
            keeps_snapshots=bool(self.session.stands_for or plan.since),
        )
        if any(self.evals[name].finds for name in plan.evals) or len(plan.pages) > 1:
            context = replace(context, known_states=await asyncio.to_thread(self._known_states))
        if plan.caller_judges:
            judged = await asyncio.to_thread(self.history.judged)
            context = replace(context, judged_before=tuple(known.place for known in judged))
        outcomes: dict[int, PageOutcome] = {}
        alone: dict[int, PageResult] = {}

        def note(number: int, result: PageResult) -> None:
            if result.page != FILES:
                outcomes[number] = result.outcome
            if result.is_pending or number in alone or needs_timing(result):
                alone[number] = result

        async def keep(number: int, reviewed: Reviewed) -> None:
            result, files, views, *_ = reviewed
            await asyncio.to_thread(self.store.save_page, number, result, files, views)
            note(number, result)

        waiting = {}
        for number, page in enumerate(plan.parts):
            if stored := await asyncio.to_thread(self.store.page, number):
                _replay(stored, context)
                note(number, stored)
            else:
                waiting[number] = page
        if waiting or alone or self._leads(outcomes):
            async with self.reaching() as reach:
                context = replace(context, pool=reach.pool, access=reach.access)
                while True:
                    plan = self.session.plan
                    context = replace(context, plan=plan, shared_states=SharedStates(plan.pages))
                    await review_parts(waiting, context, keep)
                    if leads := self._leads(outcomes):
                        await self.follow(reach, leads)
                        self.session = self.store.read()
                    if len(self.session.plan.pages) == len(plan.pages):
                        break
                    self.listener(PagesChanged(self.session.plan))
                    waiting = dict(list(enumerate(self.session.plan.pages))[len(plan.pages) :])
                await time_again(alone, context, keep)
                await audit_pages(alone, context, keep)
        await asyncio.to_thread(self._share_states, outcomes)

    def _leads(self, outcomes: dict[int, PageOutcome]) -> list[tuple[Page, str]]:
        """Where presses led, if this is a crawl and has not been there."""
        plan = self.session.plan
        if not plan.options.crawl or self.controls.cancelled.is_set():
            return []
        routes = {route_of(page.address) for page in plan.every_page}
        return [
            (plan.pages[number], lead)
            for number, outcome in sorted(outcomes.items())
            for lead in outcome.leads
            if route_of(lead) not in routes
            if not (plan.pages[number].flow or plan.pages[number].story)
        ]

    def _share_states(self, outcomes: dict[int, PageOutcome]) -> None:
        for number, states in repeats(sorted(outcomes.items())):
            if result := self.store.page(number):
                self.store.save_page(number, with_only(result, states), {})

    def _known_states(self) -> frozenset[tuple[str, str]]:
        keys = {page.key for page in self.session.plan.pages}
        open_places = self.history.open_on(lambda page: (page.site, page.route) in keys)
        accepted = self.baseline.places if self.baseline else ()
        places: Iterable[tuple[str, Place | Accepted]] = chain(
            ((seen.place.route, seen.place) for seen in open_places),
            ((entry.page, entry) for entry in accepted),
        )
        return frozenset((route, name) for route, place in places for name in state_clues(place))

    def _places_in_files(self) -> tuple[Place, ...]:
        known = self.history.open_on(lambda page: page.site == FILES.site)
        accepted = in_files(self.baseline.places) if self.baseline else ()
        return (*(sighting.place for sighting in known if sighting.place.file), *accepted)

    def _results(self, histories: Mapping[str, History]) -> list[PageResult]:
        return [for_report(result, histories) for result in self.store.results(self.session.plan)]

    def _conclude(
        self, notes: list[str], debate: Debate | None, compared: Comparison | None
    ) -> Report:
        plan, rejected = self.session.plan, debate.rejected if debate else []
        with self.history.updating() as update:
            resolved, left_open = remember(
                update, self.store.results(plan, by_key=True), plan.options, rejected
            )
            results = self._results(update.histories)
            sightings = [sighting for result in results for sighting in result.sightings]
            findings, dismissed = apply_dismissals(sightings, self.dismissals)
            withdrawn = deliberate(s for result in results for s in result.withdrawn) + rejected
            if self.baseline and plan.options.new_only:
                compared = compare(
                    self.baseline, self.store.results(plan, by_key=True), self.evals, plan.options
                )
            report = Report(
                run_id=self.session.id,
                at=datetime.now(UTC),
                pages=tuple(result.outcome for result in results if result.page != FILES),
                coverage=tuple(row for result in results for row in result.coverage),
                notes=(*plan.notes, *notes, *left_open),
                page_gaps=plan.page_gaps,
                findings=tuple(debate.findings if debate else findings),
                resolved=tuple(resolved),
                dismissed=tuple(dismissed),
                withdrawn=tuple(withdrawn),
                questions=tuple(deliberate(s for result in results for s in result.questions)),
                checks=self._criteria(asked=False),
                asks=self._criteria(asked=True),
                scores=tuple(card for result in results for card in result.scores),
                lighthouse=tuple(filter(None, (result.lighthouse for result in results))),
                model=self.model.choice.name if self.model else None,
                spend=self.model.spent if self.model else Spend(),
                rounds=debate.rounds if debate else 0,
                baseline=compared,
                left_out=tuple(page.url for page in plan.left_out),
            )
            self.store.save_report(report)
            update.runs = (*update.runs, self._summary(report))[-RUNS_REMEMBERED:]
        return report

    def _criteria(self, asked: bool) -> dict[str, tuple[str, ...]]:
        plan, found = self.session.plan, {}
        for chosen in (self.evals[name] for name in plan.evals if name not in plan.judged):
            rules = (rule for rule in chosen.rules if plan.options.checks(rule.id, rule.level))
            numbers = [number for rule in rules for number in rule.wcag]
            numbers += CHECKED_BY_AXE if chosen.id == "axe" else ()
            levels = {number: CRITERIA[number].level for number in numbers if number in CRITERIA}
            own = tuple(n for n, level in levels.items() if within(level, plan.options.level))
            if own and chosen.asks_people == asked:
                found[chosen.id] = own
        return found

    def _summary(self, report: Report) -> RunSummary:
        plan = self.session.plan
        priorities = Counter(finding.priority for finding in report.findings)
        history = Counter(finding.history for finding in report.findings)
        return RunSummary(
            run_id=report.run_id,
            at=report.at,
            target=plan.label,
            scope=plan.scope,
            preset=plan.preset,
            commit=self.session.commit,
            complete=report.complete,
            pages_reviewed=report.pages_reviewed,
            priorities={priority: priorities[priority] for priority in PRIORITIES},
            new=history["new"],
            regressions=history["regression"],
            resolved=len(report.resolved),
            finding_ids=tuple(
                name for finding in report.findings + report.dismissed for name in finding.ids
            ),
            model=report.judge,
            scores=mean_scores(report.scores),
            lighthouse=over_pages(report.lighthouse, plan.label),
        )


def _replay(result: PageResult, context: RunContext) -> None:
    replay(result.coverage, result.sightings, context)
    for card in result.scores:
        context.listener(Scored(card))
    if result.page != FILES:
        context.listener(PageFinished(result.outcome))
