"""Lighthouse on a sample of the pages. It runs alone, since other work would skew its timings."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from agentic_evals.browser.cancellation import until
from agentic_evals.browser.folder_server import url_of
from agentic_evals.evals.accessibility.axe import axe_rules
from agentic_evals.evals.files import Files
from agentic_evals.evals.performance_perception.lighthouse import (
    ALSO_CHECKED_BY,
    LIGHTHOUSE,
    Audits,
    drop_quotations,
    lighthouse_tool,
)
from agentic_evals.model.errors import Problem
from agentic_evals.model.events import PhaseStarted
from agentic_evals.model.findings import Sighting
from agentic_evals.model.lighthouse import CATEGORIES
from agentic_evals.model.plan import Page
from agentic_evals.model.remedies import ALLOW_MORE_TIME
from agentic_evals.model.report import PageResult
from agentic_evals.model.secrets import scrubbed, scrubbed_data
from agentic_evals.model.terms import Viewport
from agentic_evals.model.text import shorten
from agentic_evals.model.urls import host_of, route_of
from agentic_evals.review.context import RunContext
from agentic_evals.review.coverage import EvalResult
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.screenshots import join_views, screenshot_name, take_close_ups
from agentic_evals.review.threads import stoppably
from agentic_evals.review.view import ViewRecord, capture, in_doubt_without

_WIDEST_PHONE = 1000
_TIMEOUTS = 4
_ELSEWHERE = "It needs a browser on this machine, so it is left out with --browser-endpoint."


async def audit_pages(
    results: dict[int, PageResult],
    context: RunContext,
    keep: Callable[[int, Reviewed], Awaitable[None]],
) -> None:
    """Add Lighthouse's part to each result that is waiting for it, and keep that result again."""
    for number, result in sorted(results.items()):
        if result.is_pending:
            context.listener(PhaseStarted("lighthouse"))
            await keep(number, await _audit(result, context))


async def _audit(result: PageResult, context: RunContext) -> Reviewed:
    (viewport,) = context.plan.views[LIGHTHOUSE.id]
    plan = context.plan.only({LIGHTHOUSE.id: (viewport,)})
    runner = EvalRunner(result.page, replace(context, plan=plan))
    pictures: dict[str, bytes] = {}

    async def work() -> dict[str, EvalResult]:
        nonlocal result
        if context.access.browser_endpoint:
            return {str(viewport): EvalResult.skipped(_ELSEWHERE, plan.is_optional(LIGHTHOUSE.id))}
        view, audits = await _observe(result.page, viewport, context)
        sightings, files = await asyncio.to_thread(join_views, [view])
        pictures.update(item for item in files.items() if item[0] != screenshot_name(view))
        scores = audits.scores(result.page.url)
        result = _merged(result, sightings).model_copy(update={"lighthouse": scores})
        own = [seen for seen in result.sightings if seen.place.eval == LIGHTHOUSE.id]
        notes = [*view.notes, *audits.notes(plan.options.least_scores)]
        return {str(viewport): EvalResult("ran", notes, own, near_limit=audits.near_limit)}

    await until(context.controls.cancelled, runner.run(LIGHTHOUSE, [str(viewport)], work))
    (own_row,) = runner.close()
    coverage = tuple(own_row if row.pending else row for row in result.coverage)
    return Reviewed(result.model_copy(update={"coverage": coverage}), pictures, None)


async def _observe(
    page: Page, viewport: Viewport, context: RunContext
) -> tuple[ViewRecord, Audits]:
    """Run Lighthouse, and then load the page ourselves to find the elements that it names."""
    from agentic_evals.browser.launch import Browser

    options = context.plan.options
    with url_of(page) as url:
        report = await _report(url, viewport, context)
        audits = Audits(report, bool(page.folder), options.block_external)
        async with (
            Browser(options, context.pool, context.access) as browser,
            browser.open(url, viewport, context.selectors) as tab,
        ):
            timed = report.get("finalDisplayedUrl") or tab.loaded.url
            if urlsplit(timed).path != urlsplit(tab.loaded.url).path:
                raise Problem(f"Lighthouse was sent to {route_of(timed)}, another page.")
            view = await capture(page, tab)
            observations = [
                in_doubt_without(view.blocked_styles, observation)
                for observation in audits.observations(view.dom, options.least_scores)
                if options.checks(observation.rule.id, observation.rule.level)
            ]
            view.seen = view.sightings(LIGHTHOUSE, observations)
            await take_close_ups(tab, view)
    return view, audits


async def _report(url: str, viewport: Viewport, context: RunContext) -> dict[str, Any]:
    from agentic_evals.browser.chromium import Chromium

    options, files = context.plan.options, Files(context.evals.project)
    tool, seconds = lighthouse_tool(files), options.timeout * _TIMEOUTS
    assert tool
    access = context.access
    async with Chromium(options.block_external, (host_of(url), options.insecure)) as chromium:
        arguments = _arguments(chromium.port, viewport, options.timeout)
        if (credentials := access.for_url(url)).signs_in or credentials.headers:
            await chromium.lend_with(credentials)
            arguments.append("--disable-storage-reset")
        command = tool.command(url, *arguments)
        try:
            ended = await stoppably(
                files, lambda: files.run(command, tool.package, seconds, keeps_stdout=True)
            )
        except TimeoutError:
            message = f"Lighthouse took more than {seconds:g} s."
            raise Problem(message, f"{ALLOW_MORE_TIME}, or --skip lighthouse.") from None
    try:
        report: dict[str, Any] = scrubbed_data(ended.data.decode(), access.secrets)
    except ValueError:
        said = " ".join(line for line in ended.tail if not line.lstrip().startswith("at "))
        said = scrubbed(said, access.secrets)
        raise Problem(f"Lighthouse {tool.version} failed: {shorten(said, 400)}") from None
    if failure := report.get("runtimeError"):
        raise Problem(f"Lighthouse failed: {failure['message']}")
    if access.mask:
        drop_quotations(report)
    return report


def _arguments(port: int, viewport: Viewport, timeout: float) -> list[str]:
    return [
        f"--port={port}",
        "--hostname=127.0.0.1",
        "--output=json",
        "--quiet",
        "--no-enable-error-reporting",
        "--disable-full-page-screenshot",
        "--locale=en",
        f"--only-categories={','.join(CATEGORIES)}",
        f"--max-wait-for-load={round(timeout * 1000)}",
        f"--screenEmulation.width={viewport.width}",
        f"--screenEmulation.height={viewport.height}",
        *(["--preset=desktop"] if viewport.width > _WIDEST_PHONE else []),
    ]


def _merged(result: PageResult, theirs: list[Sighting]) -> PageResult:
    """What one of our evals has looked at is ours to report, with a word if Lighthouse agrees."""
    ours = {seen.place.id: seen for seen in result.sightings}
    withdrawn = {seen.place.id for seen in result.withdrawn}
    ran = {row.eval for row in result.coverage if row.finished}
    added, absorbed = [], set()
    for sighting in theirs:
        place, is_of_axe = sighting.place, sighting.rule.id in axe_rules()
        checker, *rules = ("axe",) if is_of_axe else ALSO_CHECKED_BY.get(place.rule, ("",))
        if place.id not in (*ours, *withdrawn) and checker not in ran:
            added.append(replace(sighting, domain="accessibility") if is_of_axe else sighting)
            continue
        absorbed.add(place.id)
        for same in [s for s in ours.values() if s.place.id == place.id or s.rule.id in rules]:
            ours[same.place.id] = same.with_place(also_by=(LIGHTHOUSE.id,))
    update = {"sightings": (*ours.values(), *added), "absorbed": frozenset(absorbed)}
    return result.model_copy(update=update)
