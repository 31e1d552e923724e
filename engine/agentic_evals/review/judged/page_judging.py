"""The judged half of a page's review. It follows the measured half, and needs no tab."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace

from agentic_evals.browser.cancellation import until
from agentic_evals.evals.api import Eval
from agentic_evals.llm.failures import CapReached, NeedsVision
from agentic_evals.model.access import is_masked
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import EvalStarted, Reevaluating, Scored
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Note, Observation, Remark
from agentic_evals.model.plan import Member
from agentic_evals.model.rubrics import CriterionScore, Scorecard
from agentic_evals.model.terms import Viewport
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import SKIPPED
from agentic_evals.review.coverage import Outcome, PageCoverage
from agentic_evals.review.judged.judged_eval import JudgedEval
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.judged.opinions import opinions
from agentic_evals.review.view import ViewRecord


class PageJudging:
    def __init__(
        self,
        url: str,
        context: RunContext,
        coverage: PageCoverage,
        views: Mapping[Viewport, ViewRecord],
    ) -> None:
        self._url = url
        self._context = context
        self._coverage = coverage
        self._views = views
        self.cards: dict[str, Scorecard] = {}
        """By eval."""
        self.cleared: set[str] = set()
        self.opinions: dict[str, Remark] = {}

    async def run(self, judge: Judge) -> None:
        await asyncio.gather(*(self._agent(member, judge) for member in self._context.plan.team))

    def scores(self) -> tuple[Scorecard, ...]:
        """A judge that gave no scores has a card all the same, which says why."""
        context, cards = self._context, []
        reasons = {row.eval: row.reason for row in self._coverage.rows if row.outcome != "ran"}
        for chosen in (self._context.evals[name] for name in context.plan.evals):
            if context.judge and chosen.rubric:
                unscored = self._card(
                    context.judge, chosen, (), reasons.get(chosen.id, "No scores were given.")
                )
                cards.append(self.cards.get(chosen.id, unscored))
        return tuple(cards)

    async def _agent(self, member: Member, judge: Judge) -> None:
        async def work() -> None:
            judged = (
                self._context.evals[name]
                for name in member.evals
                if name in self._context.plan.judged
            )
            await asyncio.gather(*(self._eval(each, judge) for each in judged))
            if not judge.only_follows_up:
                views = [self._views[v] for v in self._context.plan.viewports if v in self._views]
                every_view = [each for view in views for each in (view, *view.states.values())]
                announce = self._announcer(member.agent)
                self.opinions |= await opinions(judge, member.agent, every_view, announce)
                announce(0)

        skipped = self._context.controls.skipped[member.agent]
        await until(skipped, work())
        for viewport in self._context.plan.viewports if skipped.is_set() else ():
            self._coverage.give_up([member], viewport, "skipped", SKIPPED)

    async def _eval(self, chosen: Eval, judge: Judge) -> None:
        viewports = (v for v in self._context.plan.viewports if self._coverage.awaits(chosen.id, v))
        views = {viewport: self._views[viewport] for viewport in viewports}
        if not views:
            return
        first = str(next(iter(views)))
        self._context.listener(EvalStarted(chosen.agent, chosen.id, self._url, first))
        judged = JudgedEval(judge, chosen, list(views.values()), self._announcer(chosen.agent))
        try:
            await judged.hold()
            seen = {view: _sightings(chosen, judged, view, judge.name) for view in views.values()}
        except Exception as error:
            outcome: Outcome = (
                "skipped" if isinstance(error, CapReached | NeedsVision) else "errored"
            )
            notes = [Note(summarise(error))]
            is_optional = isinstance(error, NeedsVision) and self._context.plan.is_optional(
                chosen.id
            )
            for viewport in views:
                self._coverage.finish(
                    chosen.agent, chosen.id, viewport, outcome, notes, optional=is_optional
                )
            return
        self.cleared |= judged.cleared
        if judged.scores:
            card = self.cards[chosen.id] = self._card(judge, chosen, judged.scores, None)
            self._context.listener(Scored(card))
        for viewport, view in views.items():
            view.seen += seen[view]
            notes, sightings = view.notes + judged.notes, [sighting for sighting, _ in seen[view]]
            self._coverage.finish(chosen.agent, chosen.id, viewport, "ran", notes, sightings)

    def _card(
        self, judge: Judge, chosen: Eval, scores: tuple[CriterionScore, ...], reason: str | None
    ) -> Scorecard:
        assert chosen.rubric
        return Scorecard(
            agent=chosen.agent,
            rubric=chosen.rubric,
            name=judge.library.rubrics[chosen.rubric].rubric.name,
            url=self._url,
            criteria=scores,
            reason=reason,
        )

    def _announcer(self, agent: str) -> Callable[[int], None]:
        return lambda places: self._context.listener(Reevaluating(agent, self._url, "", places))


def _sightings(
    chosen: Eval, judged: JudgedEval, view: ViewRecord, judge: str
) -> list[tuple[Sighting, Observation]]:
    observations = [each for each in judged.observations(view) if not is_masked(each.element)]
    if chosen.rubric and view.blocked_styles:
        doubt = f"Left unsure: the styles from {view.blocked_styles} were blocked."
        observations = [
            each if each.withdrawn else replace(each, verdict="unsure", recheck=doubt)
            for each in observations
        ]
    return view.sightings(chosen, observations, judge)
