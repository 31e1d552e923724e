"""The half of a page's review that needs no browser: judge a visit, and make a result of it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from agentic_evals.browser.cancellation import until
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.flows import StepTaken
from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageResult
from agentic_evals.model.stored_views import StoredViews
from agentic_evals.model.traces import Trace
from agentic_evals.model.traits import packed
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import CANCELLED
from agentic_evals.review.coverage import PageCoverage
from agentic_evals.review.freezing import freeze
from agentic_evals.review.judged.opinions import with_opinion
from agentic_evals.review.judged.page_judging import PageJudging
from agentic_evals.review.page import Visit, refused
from agentic_evals.review.screenshots import join_views
from agentic_evals.review.tracing import traces_of


class Reviewed(NamedTuple):
    result: PageResult
    files: dict[str, bytes]
    views: StoredViews | None
    """What the calling agent is yet to judge."""
    traces: Mapping[str, Sequence[Trace]] = {}
    """By place, one for each view."""


Visitor = Callable[[Page], Awaitable[Visit | Reviewed]]
"""With no judges to wait for, a worker finishes the review itself."""


async def review(visit: Visit, context: RunContext) -> Reviewed:
    page, plan, views = visit.page, context.plan, visit.views
    coverage = PageCoverage(page, context, visit.rows)
    judging = PageJudging(page.url, context, coverage, views)
    outcome = visit.outcome or refused(page, NotReviewed(CANCELLED))
    if context.judge and views:
        await until(context.controls.cancelled, judging.run(context.judge))
    for viewport in plan.viewports:
        if context.controls.cancelled.is_set():
            coverage.give_up(plan.team, viewport, "skipped", CANCELLED)
        else:
            coverage.give_up(
                plan.team, viewport, "errored", outcome.reason or "It was not reached."
            )
    traces = await asyncio.to_thread(traces_of, visit.every_view) if context.traces(page) else {}
    sightings, files = await asyncio.to_thread(join_views, visit.every_view, context.shows)
    sightings = [with_opinion(each, judging.opinions.get(each.place.id)) for each in sightings]
    result = PageResult(
        page=page,
        outcome=outcome.model_copy(update={"steps": _steps(visit, files)}),
        coverage=coverage.rows,
        sightings=tuple(each for each in sightings if not each.withdrawn),
        withdrawn=tuple(each for each in sightings if each.withdrawn),
        inventories=await asyncio.to_thread(_inventories, visit),
        checks=context.evals.versions(plan.evals),
        views={view.viewport: view.conditions for view in views.values()},
        cleared=frozenset(judging.cleared),
        scores=judging.scores(),
    )
    briefed = [view for view in views.values() if view.questions and not context.judge]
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
