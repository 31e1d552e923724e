"""The judged half of a page's review. It follows the measured half, and needs no tab."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace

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
from agentic_evals.swarm.bench import Bench
from agentic_evals.swarm.controls import SKIPPED, until
from agentic_evals.swarm.crew import Crew
from agentic_evals.swarm.hearing import Hearing
from agentic_evals.swarm.ledger import Ledger, Outcome
from agentic_evals.swarm.opinions import opinions
from agentic_evals.swarm.view_record import ViewRecord


class PageJudging:
    def __init__(
        self, url: str, crew: Crew, ledger: Ledger, views: Mapping[Viewport, ViewRecord]
    ) -> None:
        self._url = url
        self._crew = crew
        self._ledger = ledger
        self._views = views
        self.cards: dict[str, Scorecard] = {}
        """By eval."""
        self.cleared: set[str] = set()
        self.opinions: dict[str, Remark] = {}

    async def run(self, bench: Bench) -> None:
        await asyncio.gather(*(self._agent(member, bench) for member in self._crew.plan.team))

    def scores(self) -> tuple[Scorecard, ...]:
        """A judge that gave no scores has a card all the same, which says why."""
        crew, cards = self._crew, []
        reasons = {row.eval: row.reason for row in self._ledger.rows if row.outcome != "ran"}
        for chosen in (self._crew.evals[name] for name in crew.plan.evals):
            if crew.bench and chosen.rubric:
                unscored = self._card(
                    crew.bench, chosen, (), reasons.get(chosen.id, "No scores were given.")
                )
                cards.append(self.cards.get(chosen.id, unscored))
        return tuple(cards)

    async def _agent(self, member: Member, bench: Bench) -> None:
        async def work() -> None:
            judged = (
                self._crew.evals[name] for name in member.evals if name in self._crew.plan.judged
            )
            await asyncio.gather(*(self._eval(each, bench) for each in judged))
            if not bench.only_follows_up:
                views = [self._views[v] for v in self._crew.plan.viewports if v in self._views]
                every_view = [each for view in views for each in (view, *view.states.values())]
                announce = self._announcer(member.agent)
                self.opinions |= await opinions(bench, member.agent, every_view, announce)
                announce(0)

        skipped = self._crew.controls.skipped[member.agent]
        await until(skipped, work())
        for viewport in self._crew.plan.viewports if skipped.is_set() else ():
            self._ledger.give_up([member], viewport, "skipped", SKIPPED)

    async def _eval(self, chosen: Eval, bench: Bench) -> None:
        viewports = (v for v in self._crew.plan.viewports if self._ledger.awaits(chosen.id, v))
        views = {viewport: self._views[viewport] for viewport in viewports}
        if not views:
            return
        first = str(next(iter(views)))
        self._crew.listener(EvalStarted(chosen.agent, chosen.id, self._url, first))
        hearing = Hearing(bench, chosen, list(views.values()), self._announcer(chosen.agent))
        try:
            await hearing.hold()
            seen = {view: _sightings(chosen, hearing, view, bench.name) for view in views.values()}
        except Exception as error:
            outcome: Outcome = (
                "skipped" if isinstance(error, CapReached | NeedsVision) else "errored"
            )
            notes = [Note(summarise(error))]
            is_optional = isinstance(error, NeedsVision) and self._crew.plan.is_optional(chosen.id)
            for viewport in views:
                self._ledger.finish(
                    chosen.agent, chosen.id, viewport, outcome, notes, optional=is_optional
                )
            return
        self.cleared |= hearing.cleared
        if hearing.scores:
            card = self.cards[chosen.id] = self._card(bench, chosen, hearing.scores, None)
            self._crew.listener(Scored(card))
        for viewport, view in views.items():
            view.seen += seen[view]
            notes, sightings = view.notes + hearing.notes, [sighting for sighting, _ in seen[view]]
            self._ledger.finish(chosen.agent, chosen.id, viewport, "ran", notes, sightings)

    def _card(
        self, bench: Bench, chosen: Eval, scores: tuple[CriterionScore, ...], reason: str | None
    ) -> Scorecard:
        assert chosen.rubric
        return Scorecard(
            agent=chosen.agent,
            rubric=chosen.rubric,
            name=bench.library.rubrics[chosen.rubric].rubric.name,
            url=self._url,
            criteria=scores,
            reason=reason,
        )

    def _announcer(self, agent: str) -> Callable[[int], None]:
        return lambda places: self._crew.listener(Reevaluating(agent, self._url, "", places))


def _sightings(
    chosen: Eval, hearing: Hearing, view: ViewRecord, judge: str
) -> list[tuple[Sighting, Observation]]:
    observations = [each for each in hearing.observations(view) if not is_masked(each.element)]
    if chosen.rubric and view.blocked_styles:
        doubt = f"Left unsure: the styles from {view.blocked_styles} were blocked."
        observations = [
            each if each.withdrawn else replace(each, verdict="unsure", recheck=doubt)
            for each in observations
        ]
    return view.sightings(chosen, observations, judge)
