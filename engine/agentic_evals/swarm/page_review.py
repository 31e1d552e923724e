"""Reviewing one page: open each view, let the agents loose on it, and collect what they saw."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from agentic_evals.browser.probes.accessibility_tree import ACCESSIBILITY_TREE
from agentic_evals.browser.probes.dom import DOM, MOST_ELEMENTS
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.browser.probes.screenshot import SCREENSHOT
from agentic_evals.evals.api import Eval, Note
from agentic_evals.evals.catalogue import catalogue
from agentic_evals.model.errors import BadInput, NotReviewed, summarise
from agentic_evals.model.events import EvalFinished, EvalStarted, Listener, ViewOpened
from agentic_evals.model.findings import Finding, Sighting
from agentic_evals.model.plan import Member, Page, Plan
from agentic_evals.model.report import Conditions, Coverage, PageOutcome, PageResult
from agentic_evals.model.terms import Viewport
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import host_of, route_of
from agentic_evals.swarm import pictures
from agentic_evals.swarm.agent import run_eval
from agentic_evals.swarm.controls import Controls, until
from agentic_evals.swarm.deliberation import finding_id
from agentic_evals.swarm.proof import join_views
from agentic_evals.swarm.view_record import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser
    from agentic_evals.browser.tab import Tab

CANCELLED = "The run was cancelled."
_CLOSE_UPS_FOR_A_FINDING = 3


@dataclass(frozen=True)
class Crew:
    """What every page of a run shares."""

    plan: Plan
    browser: Browser
    tabs: asyncio.Semaphore
    selectors: tuple[str, ...]
    controls: Controls
    listener: Listener
    preview: Callable[[list[Sighting]], list[Finding]]


class PageReview:
    def __init__(self, page: Page, url: str, crew: Crew) -> None:
        self._page = page
        self._url = url
        self._crew = crew
        self._views: dict[Viewport, ViewRecord] = {}
        self._coverage: dict[tuple[Viewport, str], Coverage] = {}
        self._outcome: PageOutcome | None = None
        self._refusal: NotReviewed | None = None

    async def run(self) -> tuple[PageResult, dict[str, bytes]]:
        plan = self._crew.plan
        await until(self._crew.controls.cancelled, self._all_views())
        for viewport in plan.viewports:
            self._give_up(plan.team, viewport, "skipped", CANCELLED)
        views = [self._views[viewport] for viewport in plan.viewports if viewport in self._views]
        sightings, files = await asyncio.to_thread(join_views, views)
        refusal = self._refusal or NotReviewed(CANCELLED)
        unreviewed = PageOutcome(
            url=self._page.url, status=refusal.status, reviewed=False, reason=str(refusal)
        )
        result = PageResult(
            page=self._page,
            outcome=self._outcome or unreviewed,
            coverage=tuple(self._coverage[v, name] for v in plan.viewports for name in plan.evals),
            sightings=tuple(sightings),
            views={view.viewport: view.conditions for view in views},
        )
        return result, files

    async def _all_views(self) -> None:
        async with asyncio.TaskGroup() as group:
            for viewport in self._crew.plan.viewports:
                group.create_task(self._view(viewport))

    async def _view(self, viewport: Viewport) -> None:
        crew = self._crew
        async with crew.tabs:
            try:
                if self._refusal and not self._views:
                    raise self._refusal
                crew.listener(ViewOpened(self._page.url, str(viewport)))
                async with crew.browser.open(self._url, viewport, crew.selectors) as tab:
                    view, notes = await self._capture(tab)
                    agents = (self._agent(member, tab, view, notes) for member in crew.plan.team)
                    await asyncio.gather(*agents)
                    await _take_close_ups(tab, view)
            except BadInput:
                raise
            except Exception as error:
                refusal = error if isinstance(error, NotReviewed) else NotReviewed(summarise(error))
                self._refusal = self._refusal or refusal
                self._give_up(crew.plan.team, viewport, "errored", str(refusal))

    async def _capture(self, tab: Tab) -> tuple[ViewRecord, list[Note]]:
        dom = await tab.evidence(DOM)
        blocked = (await tab.evidence(LOAD_LOG)).blocked
        loaded = tab.loaded
        conditions = Conditions(
            final_route=route_of(loaded.url),
            blocked=bool(blocked),
            unread_frames=bool(dom.unread_frames),
        )
        view = ViewRecord(self._page, str(tab.viewport), loaded.url, dom, conditions)
        notes = [Note(text) for text in loaded.notes]
        if loaded.unfinished:
            notes.append(Note(loaded.unfinished, partial=True))
        if dom.truncated:
            notes.append(
                Note(f"Only the first {MOST_ELEMENTS:,} elements were read.", partial=True)
            )
        if blocked:
            hosts = some_of(sorted(host_of(request.url) for request in blocked))
            notes.append(Note(f"--block-external stopped requests to {hosts}."))
        if dom.unread_frames:
            frames = some_of(frame.label for frame in dom.unread_frames)
            notes.append(Note(f"{count(len(dom.unread_frames), 'frame')} not read: {frames}."))
        try:
            view.screenshot = await tab.evidence(SCREENSHOT)
            view.accessibility_tree = await tab.evidence(ACCESSIBILITY_TREE)
        except NotReviewed:
            raise
        except Exception as error:
            notes.append(Note(f"Some evidence is missing. {summarise(error)}"))
        self._views[tab.viewport] = view
        self._outcome = self._outcome or PageOutcome(
            url=self._page.url,
            final_url=loaded.url,
            status=loaded.status,
            reviewed=True,
            reason=loaded.unfinished,
        )
        return view, notes

    async def _agent(self, member: Member, tab: Tab, view: ViewRecord, notes: list[Note]) -> None:
        skipped = self._crew.controls.skipped[member.agent]
        for name in member.evals:
            await until(skipped, self._eval(catalogue()[name], tab, view, notes))
        self._give_up((member,), tab.viewport, "skipped", "You skipped this agent.")

    async def _eval(self, chosen: Eval, tab: Tab, view: ViewRecord, notes: list[Note]) -> None:
        self._crew.listener(EvalStarted(chosen.agent, chosen.id, self._page.url, view.viewport))
        try:
            observations, own_notes = await run_eval(chosen, tab)
            seen = await asyncio.to_thread(view.sightings, chosen, observations)
        except Exception as error:
            failure = [Note(summarise(error))]
            self._finish(chosen.agent, chosen.id, tab.viewport, "errored", failure, [])
        else:
            view.seen += seen
            sightings = [sighting for sighting, _ in seen]
            self._finish(chosen.agent, chosen.id, tab.viewport, "ran", notes + own_notes, sightings)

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
                if (viewport, name) not in self._coverage:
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
        )
        self._crew.listener(EvalFinished(agent, row, tuple(self._crew.preview(sightings))))


async def _take_close_ups(tab: Tab, view: ViewRecord) -> None:
    taken: Counter[str] = Counter()
    for sighting, element in view.seen:
        if not (element and view.screenshot and pictures.can_be_pictured(element)):
            continue
        if element in view.close_ups or pictures.is_in_sight(element, view.screenshot):
            continue
        if taken[finding_id(sighting)] < _CLOSE_UPS_FOR_A_FINDING:
            taken[finding_id(sighting)] += 1
            # The finding stands without its close-up: it keeps the picture of the whole page.
            with suppress(Exception):
                view.close_ups[element] = await tab.close_up(element)
