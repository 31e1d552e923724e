"""The half of a page's review that needs no browser: judge a visit, and make a result of it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.flows import StepTaken
from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageResult
from agentic_evals.model.stored_views import StoredViews
from agentic_evals.model.traces import Trace
from agentic_evals.model.traits import packed
from agentic_evals.swarm.controls import CANCELLED, until
from agentic_evals.swarm.crew import Crew
from agentic_evals.swarm.freezing import freeze
from agentic_evals.swarm.ledger import Ledger
from agentic_evals.swarm.opinions import with_opinion
from agentic_evals.swarm.page_judging import PageJudging
from agentic_evals.swarm.page_visit import Visit, refused
from agentic_evals.swarm.proof import join_views
from agentic_evals.swarm.sourcing.tracing import traces_of


class Reviewed(NamedTuple):
    result: PageResult
    files: dict[str, bytes]
    views: StoredViews | None
    """What the calling agent is yet to judge."""
    traces: Mapping[str, Sequence[Trace]] = {}
    """By place, one for each view."""


Visitor = Callable[[Page], Awaitable[Visit | Reviewed]]
"""With no judges to wait for, a worker finishes the review itself."""


async def review(visit: Visit, crew: Crew) -> Reviewed:
    page, plan, views = visit.page, crew.plan, visit.views
    ledger = Ledger(page, crew, visit.rows)
    judging = PageJudging(page.url, crew, ledger, views)
    outcome = visit.outcome or refused(page, NotReviewed(CANCELLED))
    if crew.bench and views:
        await until(crew.controls.cancelled, judging.run(crew.bench))
    for viewport in plan.viewports:
        if crew.controls.cancelled.is_set():
            ledger.give_up(plan.team, viewport, "skipped", CANCELLED)
        else:
            ledger.give_up(plan.team, viewport, "errored", outcome.reason or "It was not reached.")
    traces = await asyncio.to_thread(traces_of, visit.every_view) if crew.traces(page) else {}
    sightings, files = await asyncio.to_thread(join_views, visit.every_view, crew.shows)
    sightings = [with_opinion(each, judging.opinions.get(each.place.id)) for each in sightings]
    result = PageResult(
        page=page,
        outcome=outcome.model_copy(update={"steps": _steps(visit, files)}),
        coverage=ledger.rows,
        sightings=tuple(each for each in sightings if not each.withdrawn),
        withdrawn=tuple(each for each in sightings if each.withdrawn),
        inventories=await asyncio.to_thread(_inventories, visit),
        checks=crew.evals.versions(plan.evals),
        views={view.viewport: view.conditions for view in views.values()},
        cleared=frozenset(judging.cleared),
        scores=judging.scores(),
    )
    briefed = [view for view in views.values() if view.questions and not crew.bench]
    stored = await asyncio.to_thread(tuple, map(freeze, briefed))
    return Reviewed(result, files, StoredViews(views=stored) if stored else None, traces)


def _inventories(visit: Visit) -> dict[str, str]:
    return {
        f"{view.viewport} {view.state or ''}": packed(view.inventory.counts)
        for view in visit.every_view
    }


def _steps(visit: Visit, files: dict[str, bytes]) -> tuple[StepTaken, ...]:
    """Their evidence is added to the files."""
    steps = []
    for number, each in enumerate(visit.trail, 1):
        picture = visit.page.screenshot_name(f"step-{number}")
        tree = f"{picture.removesuffix('.png')}.aria.yaml"
        own = {picture: each.png, tree: each.accessibility_tree.encode(errors="replace")}
        files |= (own := {name: data for name, data in own.items() if data})
        steps.append(
            StepTaken(step=each.step, url=each.url, outcome=each.outcome, evidence=tuple(own))
        )
    return tuple(steps)
