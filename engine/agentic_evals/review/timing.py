"""Timing a slow page again while nothing else runs, since a review's own tabs slow each other."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from agentic_evals.browser.cancellation import until
from agentic_evals.browser.folder_server import url_of
from agentic_evals.evals.api import Result, View
from agentic_evals.evals.performance_perception.vitals import LONG_TASK, vitals
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation
from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageResult
from agentic_evals.model.terms import Viewport
from agentic_evals.review.context import RunContext
from agentic_evals.review.page_result import Reviewed

_CONFIRMED = "It showed again in a second load, while nothing else was being reviewed."


def needs_timing(result: PageResult) -> bool:
    """A flow's state has no load of its own to repeat."""
    return not result.page.flow and any(map(_is_unconfirmed, result.sightings))


async def time_again(
    results: dict[int, PageResult],
    context: RunContext,
    keep: Callable[[int, Reviewed], Awaitable[None]],
) -> None:
    """Keep each result again, with only those of its timings that a second load confirms."""

    async def work() -> None:
        for number, result in sorted(results.items()):
            if needs_timing(result):
                # If the page cannot be loaded again, its first timings stand.
                with suppress(NotReviewed):
                    await keep(number, Reviewed(await _confirmed(result, context), {}, None))

    if context.evals[vitals.id].source == "builtin":
        await until(context.controls.cancelled, work())


def _is_unconfirmed(sighting: Sighting) -> bool:
    return sighting.place.eval == vitals.id and not sighting.place.recheck


async def _confirmed(result: PageResult, context: RunContext) -> PageResult:
    doubted = list(filter(_is_unconfirmed, result.sightings))
    again = {
        str(viewport): await _timings(result.page, viewport, context)
        for viewport in context.plan.viewports
        if any(str(viewport) in sighting.place.viewports for sighting in doubted)
    }

    def confirmed(sighting: Sighting) -> Sighting | None:
        shown = {
            viewport: found
            for viewport in sighting.place.viewports
            for found in again[viewport]
            if isinstance(found, Observation) and _is_same(found, sighting)
        }
        if not shown:
            return None
        detail = next(iter(shown.values())).detail
        return sighting.with_place(detail=detail, recheck=_CONFIRMED)

    # What showed in one load of two is neither reported nor resolved.
    near_limit = {sighting.rule.id for sighting in doubted if not confirmed(sighting)}
    coverage = (
        row.model_copy(update={"near_limit": row.near_limit | near_limit})
        if row.eval == vitals.id
        else row
        for row in result.coverage
    )
    sightings = (confirmed(seen) if _is_unconfirmed(seen) else seen for seen in result.sightings)
    return result.model_copy(
        update={"sightings": tuple(filter(None, sightings)), "coverage": tuple(coverage)}
    )


def _is_same(found: Observation, sighting: Sighting) -> bool:
    """A page has one paint and one shift. A long task's fix names its script."""
    return found.rule.id == sighting.rule.id and (
        found.rule != LONG_TASK or found.fix == sighting.place.fix
    )


async def _timings(page: Page, viewport: Viewport, context: RunContext) -> list[Result]:
    from agentic_evals.browser.launch import Browser

    options = context.plan.options
    with url_of(page) as url:
        async with (
            Browser(options, context.pool, context.access) as browser,
            browser.open(url, viewport) as tab,
        ):
            evidence = {probe: await tab.evidence(probe) for probe in vitals.needs}
            return list(vitals.check(View(tab.loaded.url, viewport, options.level, evidence)))
