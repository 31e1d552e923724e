"""Letting a page's agents loose on its open tabs, and accounting for each of their evals."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from agentic_evals.browser.cancellation import until
from agentic_evals.browser.probe import Stage
from agentic_evals.evals.api import Eval
from agentic_evals.evals.performance_perception.page_errors import FAILED, page_errors
from agentic_evals.model.access import is_masked
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import EvalStarted, Reevaluating
from agentic_evals.model.observations import Note
from agentic_evals.model.plan import Member, Page
from agentic_evals.model.terms import Viewport
from agentic_evals.review.capture import in_doubt_without, portray
from agentic_evals.review.checks import brief, reevaluate, run_eval
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import SKIPPED
from agentic_evals.review.coverage import PageCoverage
from agentic_evals.review.screenshots import take_close_ups
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_NOT_SUBMITTED = "Not judged, since the calling agent submitted nothing for it."
_NOT_SAMPLED = "Not in the sample, whose size is lighthousePages in .evals/config.json."
_NOT_LOADED = "It times a page's load, which a flow's state does not have."
_NO_MODEL = "Not judged, since no model is named. Pass --model to add the judges."


class Teamwork:
    def __init__(
        self, page: Page, context: RunContext, coverage: PageCoverage, has_judges: bool
    ) -> None:
        self._page = page
        self._context = context
        self._coverage = coverage
        self._has_judges = has_judges
        views = context.plan.views_of(page)
        users = [context.evals[name] for name in views if context.evals[name].stage > Stage.AT_REST]
        self.uses = {v: [u for u in users if v in views[u.id]] for v in coverage.viewports}
        """For each view, the evals that do more than read it."""

    async def run(self, stage: Stage, tab: Tab, view: ViewRecord) -> None:
        """Those of their evals that belong to one stage."""
        team = self._context.plan.team
        await asyncio.gather(*(self._agent(each, stage, tab, view) for each in team))
        await take_close_ups(tab, view, self._context.shows)

    def may_go_unpictured(self, viewport: Viewport) -> bool:
        """A view that is only read can be photographed once it turns out to have a use."""
        is_only_read = not (self.uses[viewport] or self._page.flow or self._has_judges)
        return is_only_read and self._context.only_shows is not None

    async def _agent(self, member: Member, stage: Stage, tab: Tab, view: ViewRecord) -> None:
        skipped = self._context.controls.skipped[member.agent]
        for chosen in (self._context.evals[name] for name in member.evals):
            if chosen.stage == stage and self._coverage.awaits(chosen.id, tab.viewport):
                await until(skipped, self._eval(chosen, tab, view))
        if skipped.is_set():
            self._coverage.give_up([member], tab.viewport, "skipped", SKIPPED)

    async def _eval(self, chosen: Eval, tab: Tab, view: ViewRecord) -> None:
        which = (chosen.agent, chosen.id, tab.viewport)
        plan = self._context.plan
        optional = plan.is_optional(chosen.id)
        try:
            if obstacle := self._context.evals.obstacle(chosen.id):
                notes, optional = [Note(obstacle.reason)], optional and obstacle.status == "missing"
                self._coverage.finish(*which, obstacle.outcome, notes, optional=optional)
            elif chosen.timing == "alone" and self._page.url in plan.audited:
                self._coverage.put_off(chosen.id, tab.viewport)
            elif chosen.timing == "alone":
                reason = _NOT_LOADED if self._page.flow else _NOT_SAMPLED
                self._coverage.finish(*which, "skipped", [Note(reason)], optional=True)
            elif chosen.basis == "measured":
                await self._measure(chosen, tab, view)
            elif self._has_judges:
                await brief(chosen, tab, view)
            elif chosen.rubric and self._page in plan.pages_for_caller:
                await brief(chosen, tab, view)
                self._coverage.finish(*which, "skipped", [Note(_NOT_SUBMITTED)], optional=optional)
            else:
                self._coverage.finish(*which, "skipped", [Note(_NO_MODEL)], optional=optional)
        except Exception as error:
            self._coverage.finish(*which, "errored", [Note(summarise(error))])

    async def _measure(self, chosen: Eval, tab: Tab, view: ViewRecord) -> None:
        listener, where = self._context.listener, (self._page.url, view.viewport)
        listener(EvalStarted(chosen.agent, chosen.id, *where))
        observations, states, notes = await run_eval(chosen, tab)
        try:
            observations = await reevaluate(
                chosen, tab, observations, lambda n: listener(Reevaluating(chosen.agent, *where, n))
            )
        except Exception as error:
            notes.append(Note(f"Re-evaluation failed. {summarise(error)}", partial=True))
        notes += self._unreported(view)
        found = {view: observations}
        found |= {view.in_state(each.state): list(each.observations) for each in states}
        seen = {}
        for record, observed in found.items():
            observed = [
                in_doubt_without(view.blocked_styles, each)
                for each in observed
                if not (chosen.agent == "content-copy" and is_masked(each.element))
            ]
            seen[record] = await asyncio.to_thread(record.sightings, chosen, observed)
        for record, pairs in seen.items():
            record.seen += pairs
        sightings = [sighting for pairs in seen.values() for sighting, _ in pairs]
        if self.may_go_unpictured(tab.viewport) and any(map(self._context.shows, sightings)):
            await portray(view, tab)
        names = [each.state.name for each in states]
        untried = frozenset(view.inventory.looks(each.untried) for each in notes if each.untried)
        which = (chosen.agent, chosen.id, tab.viewport)
        self._coverage.finish(*which, "ran", view.notes + notes, sightings, names, untried=untried)

    def _unreported(self, view: ViewRecord) -> list[Note]:
        """Data that failed is a finding where that rule runs in the view. Elsewhere it is a gap."""
        plan = self._context.plan
        views = plan.views_of(self._page).get(page_errors.id, ())
        is_reported = view.viewport in map(str, views) and plan.options.checks(FAILED.id, "A")
        if is_reported or not view.failed_data:
            return []
        return [Note(f"The page did not get {view.failed_data}. Make that answer.", partial=True)]
