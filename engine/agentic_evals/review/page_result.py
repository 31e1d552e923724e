"""Turning a page's views into its result, which is plain data and can be stored."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from agentic_evals.model.appearance import Appearances
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.flows import StepTaken
from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageResult
from agentic_evals.model.stored_views import StoredViews
from agentic_evals.model.traces import Trace
from agentic_evals.review import snapshots
from agentic_evals.review.controls import CANCELLED
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.judged.opinions import with_opinion
from agentic_evals.review.judged.page_judging import PageJudgement, scorecards
from agentic_evals.review.screenshots import join_views, screenshot_name
from agentic_evals.review.stored_view import freeze
from agentic_evals.review.tracing import traces_of
from agentic_evals.review.visit import Visit, refused


class Reviewed(NamedTuple):
    result: PageResult
    files: dict[str, bytes]
    views: StoredViews | None
    """What the calling agent is yet to judge."""
    traces: Mapping[str, Sequence[Trace]] = {}
    """By place, one for each view."""
    appearances: Appearances | None = None


async def result_of(visit: Visit, runner: EvalRunner, judged: PageJudgement) -> Reviewed:
    page, views, context = visit.page, visit.views.values(), runner.context
    outcome = visit.outcome or refused(page, NotReviewed(CANCELLED))
    coverage = runner.close(outcome.reason)
    every_view = visit.every_view
    traces = await asyncio.to_thread(traces_of, every_view) if context.traces_sources(page) else {}
    joined, files = await asyncio.to_thread(join_views, every_view, context.needs_screenshot)
    sightings = [with_opinion(seen, judged.opinions.get(seen.place.id)) for seen in joined]
    result = PageResult(
        page=page,
        outcome=outcome.model_copy(update={"steps": _steps(visit, files), **_map(visit, judged)}),
        coverage=(*coverage, *(r for view in views for state in view.states for r in state.rows)),
        sightings=tuple(seen for seen in sightings if not seen.withdrawn),
        withdrawn=tuple(seen for seen in sightings if seen.withdrawn),
        inventories=await asyncio.to_thread(_inventories, visit),
        checks=context.evals.versions(context.plan.evals),
        views={view.viewport: view.conditions for view in views},
        cleared=frozenset(judged.cleared),
        found_fine=frozenset(judged.found_fine),
        scores=scorecards(judged, runner),
        depth=context.plan.depth,
        usage=visit.usage,
        snapshots=await asyncio.to_thread(snapshots.stored, every_view, files),
    )
    for_caller = [view for view in views if view.questions and not context.judge]
    for_caller += visit.judged_states if for_caller else ()
    stored = await asyncio.to_thread(tuple, map(freeze, for_caller))
    files |= {screenshot_name(view): view.screenshot.png for view in for_caller if view.screenshot}
    appearances = {(v.viewport, v.state): v.appearance for v in every_view if v.appearance}
    to_judge = StoredViews(views=stored) if stored else None
    return Reviewed(result, files, to_judge, traces, appearances)


def _map(visit: Visit, judged: PageJudgement) -> dict[str, object]:
    views = visit.views.values()
    walked = (view.reached for view in visit.judged_states if view.reached.kind == "task")
    return {
        "states": (*(state.reached for view in views for state in view.states), *walked),
        "walkthroughs": tuple(judged.walkthroughs),
        "untried": tuple(dict.fromkeys(untried for view in views for untried in view.untried)),
        "leads": tuple(dict.fromkeys(lead for view in views for lead in view.leads)),
    }


def _inventories(visit: Visit) -> dict[str, str]:
    return {
        f"{view.viewport} {view.state or ''}": view.packed_inventory for view in visit.every_view
    }


def _steps(visit: Visit, files: dict[str, bytes]) -> tuple[StepTaken, ...]:
    """Their evidence is added to the files."""
    steps = []
    for number, footprint in enumerate(visit.trail, 1):
        picture = visit.page.screenshot_name(f"step-{number}")
        tree = f"{picture.removesuffix('.png')}.aria.yaml"
        own = {picture: footprint.png, tree: footprint.accessibility_tree.encode(errors="replace")}
        files |= (own := {name: data for name, data in own.items() if data})
        steps.append(
            StepTaken(
                step=footprint.step,
                url=footprint.url,
                outcome=footprint.outcome,
                evidence=tuple(own),
            )
        )
    return tuple(steps)


Reviewer = Callable[[Page], Awaitable[Visit | Reviewed]]
"""Reviews a page, on this machine or on a cluster."""
