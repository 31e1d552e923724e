"""Reviewing one page: open each view, let the agents loose on it, and collect what they saw."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from agentic_evals.browser.probe import Stage
from agentic_evals.evals.api import Eval, Note
from agentic_evals.evals.catalogue import catalogue
from agentic_evals.model.errors import BadInput, NotReviewed, summarise
from agentic_evals.model.events import EvalFinished, EvalStarted, Listener, Reevaluating, ViewOpened
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.plan import Member, Page, Plan
from agentic_evals.model.report import Coverage, PageOutcome, PageResult
from agentic_evals.model.terms import Viewport
from agentic_evals.swarm.agent import reevaluate, run_eval
from agentic_evals.swarm.capture import capture, in_doubt_without
from agentic_evals.swarm.controls import Controls, until
from agentic_evals.swarm.proof import join_views, take_close_ups
from agentic_evals.swarm.view_record import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser
    from agentic_evals.browser.tab import Tab

CANCELLED = "The run was cancelled."


@dataclass(frozen=True)
class Crew:
    """What every page of a run shares."""

    plan: Plan
    selectors: tuple[str, ...]
    controls: Controls
    listener: Listener
    preview: Callable[[list[Sighting]], list[Finding]]
    sought: tuple[Place, ...] = ()
    """Places of an earlier run, whose elements are looked for."""


class PageReview:
    def __init__(
        self, page: Page, url: str, crew: Crew, browser: Browser, tabs: asyncio.Semaphore
    ) -> None:
        self._browser = browser
        self._tabs = tabs
        self._page = page
        self._url = url
        self._crew = crew
        self._views: dict[Viewport, ViewRecord] = {}
        self._coverage: dict[tuple[Viewport, str], Coverage] = {}
        self._states_covered: list[Coverage] = []
        self._outcome: PageOutcome | None = None
        self._refusal: NotReviewed | None = None

    async def run(self) -> tuple[PageResult, dict[str, bytes]]:
        plan = self._crew.plan
        await until(self._crew.controls.cancelled, self._all_views())
        for viewport in plan.viewports:
            self._give_up(plan.team, viewport, "skipped", CANCELLED)
        views = [self._views[viewport] for viewport in plan.viewports if viewport in self._views]
        every_view = [each for view in views for each in (view, *view.states.values())]
        sightings, files = await asyncio.to_thread(join_views, every_view)
        at_rest = (self._coverage[v, name] for name in plan.evals for v in plan.views[name])
        refusal = self._refusal or NotReviewed(CANCELLED)
        unreviewed = PageOutcome(
            url=self._page.url, status=refusal.status, reviewed=False, reason=str(refusal)
        )
        result = PageResult(
            page=self._page,
            outcome=self._outcome or unreviewed,
            coverage=(*at_rest, *self._states_covered),
            sightings=tuple(each for each in sightings if not each.withdrawn),
            withdrawn=tuple(each for each in sightings if each.withdrawn),
            present=frozenset(
                place.id
                for place in self._crew.sought
                for view in every_view
                if place.url == self._page.url
                if (view.viewport, view.state) == (place.viewport, place.state)
                if view.census.still_has(place)
            ),
            views={view.viewport: view.conditions for view in views},
        )
        return result, files

    async def _all_views(self) -> None:
        async with asyncio.TaskGroup() as group:
            plan = self._crew.plan
            for viewport in plan.viewports:
                if any(viewport in wanted for wanted in plan.views.values()):
                    group.create_task(self._view(viewport))

    async def _view(self, viewport: Viewport) -> None:
        crew = self._crew
        async with self._tabs:
            try:
                if self._refusal and not self._views:
                    raise self._refusal
                crew.listener(ViewOpened(self._page.url, str(viewport)))
                async with self._browser.open(self._url, viewport, crew.selectors) as tab:
                    await self._work_on(tab)
            except BadInput:
                raise
            except Exception as error:
                refusal = error if isinstance(error, NotReviewed) else NotReviewed(summarise(error))
                self._refusal = self._refusal or refusal
                self._give_up(crew.plan.team, viewport, "errored", str(refusal))

    async def _work_on(self, tab: Tab) -> None:
        view, notes = await capture(self._page, tab)
        loaded = tab.loaded
        self._views[tab.viewport] = view
        self._outcome = self._outcome or PageOutcome(
            url=self._page.url,
            final_url=loaded.url,
            status=loaded.status,
            reviewed=True,
            reason=loaded.unfinished,
        )
        for stage in Stage:
            team = self._crew.plan.team
            await asyncio.gather(*(self._agent(each, stage, tab, view, notes) for each in team))
            await take_close_ups(tab, view)

    async def _agent(
        self, member: Member, stage: Stage, tab: Tab, view: ViewRecord, notes: list[Note]
    ) -> None:
        skipped = self._crew.controls.skipped[member.agent]
        for chosen in (catalogue()[name] for name in member.evals):
            if chosen.stage == stage and tab.viewport in self._crew.plan.views[chosen.id]:
                await until(skipped, self._eval(chosen, tab, view, notes))
        if skipped.is_set():
            self._give_up((member,), tab.viewport, "skipped", "You skipped this agent.")

    async def _eval(self, chosen: Eval, tab: Tab, view: ViewRecord, notes: list[Note]) -> None:
        listener, where = self._crew.listener, (self._page.url, view.viewport)
        listener(EvalStarted(chosen.agent, chosen.id, *where))
        try:
            observations, states, own_notes = await run_eval(chosen, tab)
            try:
                observations = await reevaluate(
                    chosen,
                    tab,
                    observations,
                    lambda n: listener(Reevaluating(chosen.agent, *where, n)),
                )
            except Exception as error:
                own_notes.append(Note(f"Re-evaluation failed. {summarise(error)}", partial=True))
            found = {view: observations}
            found |= {view.in_state(each.state): list(each.observations) for each in states}
            seen = {}
            for record, observed in found.items():
                observed = [in_doubt_without(view.blocked_styles, each) for each in observed]
                seen[record] = await asyncio.to_thread(record.sightings, chosen, observed)
        except Exception as error:
            failure = [Note(summarise(error))]
            self._finish(chosen.agent, chosen.id, tab.viewport, "errored", failure, [])
        else:
            for record, pairs in seen.items():
                record.seen += pairs
            sightings = [sighting for pairs in seen.values() for sighting, _ in pairs]
            self._finish(chosen.agent, chosen.id, tab.viewport, "ran", notes + own_notes, sightings)
            row = self._coverage[tab.viewport, chosen.id]
            whole = {"reason": None, "sampled": False} if row.finished else {}
            self._states_covered += [
                row.model_copy(update={"state": each.state.name} | whole) for each in states
            ]

    def _give_up(
        self,
        members: tuple[Member, ...],
        viewport: Viewport,
        outcome: Literal["skipped", "errored"],
        reason: str,
    ) -> None:
        """Account for those of some agents' evals that have no outcome in a view yet."""
        for member in members:
            for name in member.evals:
                if (
                    viewport in self._crew.plan.views[name]
                    and (viewport, name) not in self._coverage
                ):
                    self._finish(member.agent, name, viewport, outcome, [Note(reason)], [])

    def _finish(
        self,
        agent: str,
        name: str,
        viewport: Viewport,
        outcome: Literal["ran", "skipped", "errored"],
        notes: list[Note],
        sightings: list[Sighting],
    ) -> None:
        row = self._coverage[viewport, name] = Coverage(
            eval=name,
            url=self._page.url,
            viewport=str(viewport),
            outcome=outcome,
            reason=" ".join(note.text for note in notes) or None,
            partial=any(note.partial for note in notes),
            sampled=any(note.sampled for note in notes),
        )
        standing = [sighting for sighting in sightings if not sighting.withdrawn]
        withdrawn = frozenset(each.place.id for each in sightings if each.withdrawn)
        findings = tuple(self._crew.preview(standing))
        self._crew.listener(EvalFinished(agent, row, findings, withdrawn))
