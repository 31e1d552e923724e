"""A whole run: fan out over the pages, remember, deliberate."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agentic_evals.app.access import Reach
from agentic_evals.browser.cancellation import until
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.baseline import compare, in_files
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.findings.history import for_report, remember, with_history
from agentic_evals.findings.ranking import deliberate
from agentic_evals.llm.client import Model
from agentic_evals.model.baseline import Baseline
from agentic_evals.model.events import (
    Concluded,
    Listener,
    PageFinished,
    PhaseStarted,
    Scored,
)
from agentic_evals.model.findings import Dismissal, Place
from agentic_evals.model.lighthouse import over_pages
from agentic_evals.model.memory import Memory
from agentic_evals.model.plan import FILES
from agentic_evals.model.report import PageResult, Report, RunSummary
from agentic_evals.model.rubrics import mean_scores
from agentic_evals.model.session import Session
from agentic_evals.model.spending import Spend
from agentic_evals.model.terms import PRIORITIES, History
from agentic_evals.project.library import Library
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.controls import CANCELLED, Controls
from agentic_evals.review.coverage import replay
from agentic_evals.review.judged.debate import Debate
from agentic_evals.review.judged.judges import Judge, ModelJudge
from agentic_evals.review.lighthouse import audit_pages
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.scheduler import review_parts
from agentic_evals.store.database import Damaged
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.sessions import SessionStore

RUNS_REMEMBERED = 200


@dataclass(frozen=True)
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
        report = await asyncio.to_thread(self._conclude, notes, debate)
        self.listener(Concluded(report.findings))
        return report

    def _recall(self) -> tuple[Memory, list[str]]:
        notes = list(self.session.plan.notes)
        try:
            return self.history.read(), notes
        except Damaged as damage:
            return Memory(), [*notes, f"{damage.message} History starts again."]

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
        )
        waiting, to_audit = {}, {}

        async def keep(number: int, reviewed: Reviewed) -> None:
            result, files, views, _ = reviewed
            await asyncio.to_thread(self.store.save_page, number, result, files, views)
            if reviewed.result.is_pending:
                to_audit[number] = reviewed.result

        for number, page in enumerate(plan.parts):
            if not (stored := await asyncio.to_thread(self.store.page, number)):
                waiting[number] = page
                continue
            _replay(stored, context)
            if stored.is_pending:
                to_audit[number] = stored
        if waiting or to_audit:
            async with self.reaching() as reach:
                context = replace(context, pool=reach.pool, access=reach.access)
                await review_parts(waiting, context, keep)
                await audit_pages(to_audit, context, keep)

    def _places_in_files(self) -> tuple[Place, ...]:
        known = self.history.open_on(lambda page: page.site == FILES.site)
        accepted = in_files(self.baseline.places) if self.baseline else ()
        return (*(sighting.place for sighting in known if sighting.place.file), *accepted)

    def _results(self, histories: Mapping[str, History]) -> list[PageResult]:
        return [for_report(result, histories) for result in self.store.results(self.session.plan)]

    def _conclude(self, notes: list[str], debate: Debate | None) -> Report:
        plan, rejected, compared = self.session.plan, debate.rejected if debate else [], None
        with self.history.updating() as update:
            resolved = remember(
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
                notes=tuple(notes),
                page_gaps=plan.page_gaps,
                findings=tuple(debate.findings if debate else findings),
                resolved=tuple(resolved),
                dismissed=tuple(dismissed),
                withdrawn=tuple(withdrawn),
                scores=tuple(card for result in results for card in result.scores),
                lighthouse=tuple(filter(None, (result.lighthouse for result in results))),
                model=self.model.choice.name if self.model else None,
                spend=self.model.spent if self.model else Spend(),
                rounds=debate.rounds if debate else 0,
                baseline=compared,
            )
            self.store.save_report(report)
            update.runs = (*update.runs, self._summary(report))[-RUNS_REMEMBERED:]
        return report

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
                name
                for finding in report.findings + report.dismissed
                for name in (finding.id, *finding.aliases)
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
