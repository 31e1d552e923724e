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
from agentic_evals.model.errors import Problem, summarise
from agentic_evals.model.events import EvalStarted, PhaseStarted
from agentic_evals.model.findings import Sighting
from agentic_evals.model.lighthouse import CATEGORIES
from agentic_evals.model.observations import Note
from agentic_evals.model.report import PageResult
from agentic_evals.model.secrets import scrubbed, scrubbed_data
from agentic_evals.model.terms import Viewport
from agentic_evals.model.text import shorten
from agentic_evals.model.urls import host_of, route_of
from agentic_evals.review.capture import capture, in_doubt_without
from agentic_evals.review.checks import stoppably
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import CANCELLED, SKIPPED
from agentic_evals.review.coverage import PageCoverage
from agentic_evals.review.page_review import Reviewed
from agentic_evals.review.screenshots import join_views, screenshot_name, take_close_ups

_WIDEST_PHONE = 1000
_TIMEOUTS = 4
_ELSEWHERE = "It needs a browser on this machine, so it is left out with --browser-endpoint."


async def audit(
    results: dict[int, PageResult],
    context: RunContext,
    keep: Callable[[int, Reviewed], Awaitable[None]],
) -> None:
    """Hand over each result that waited for Lighthouse again, with its part added."""
    for number, result in sorted(results.items()):
        if result.is_pending:
            context.listener(PhaseStarted("lighthouse"))
            await keep(number, await _Audit(result, context).run())


class _Audit:
    def __init__(self, result: PageResult, context: RunContext) -> None:
        self._result = result
        self._context = context
        self._pictures: dict[str, bytes] = {}
        (self._viewport,) = context.plan.views[LIGHTHOUSE.id]
        plan = context.plan.only({LIGHTHOUSE.id: (self._viewport,)})
        self._coverage = PageCoverage(result.page, replace(context, plan=plan))
        self._which = (LIGHTHOUSE.agent, LIGHTHOUSE.id, self._viewport)

    async def run(self) -> Reviewed:
        controls = self._context.controls
        try:
            await until(controls.cancelled, until(controls.skipped[LIGHTHOUSE.agent], self._work()))
        except Exception as error:
            self._coverage.finish(*self._which, "errored", [Note(summarise(error))])
        if self._coverage.awaits(LIGHTHOUSE.id, self._viewport):
            reason = CANCELLED if controls.cancelled.is_set() else SKIPPED
            self._coverage.finish(*self._which, "skipped", [Note(reason)])
        rows = (self._coverage.rows[0] if row.pending else row for row in self._result.coverage)
        result = self._result.model_copy(update={"coverage": tuple(rows)})
        return Reviewed(result, self._pictures, None)

    async def _work(self) -> None:
        from agentic_evals.browser.launch import Browser

        context, page, options = self._context, self._result.page, self._context.plan.options
        if obstacle := context.evals.obstacle(LIGHTHOUSE.id):
            raise Problem(obstacle.reason)
        if context.access.browser_endpoint:
            optional = context.plan.is_optional(LIGHTHOUSE.id)
            self._coverage.finish(*self._which, "skipped", [Note(_ELSEWHERE)], optional=optional)
            return
        context.listener(
            EvalStarted(LIGHTHOUSE.agent, LIGHTHOUSE.id, page.url, str(self._viewport))
        )
        with url_of(page) as url:
            report = await self._report(url)
            audits = Audits(report, bool(page.folder), options.block_external)
            async with (
                Browser(options, context.pool, context.access) as browser,
                browser.open(url, self._viewport, context.selectors) as tab,
            ):
                timed = report.get("finalDisplayedUrl") or tab.loaded.url
                if urlsplit(timed).path != urlsplit(tab.loaded.url).path:
                    raise Problem(f"Lighthouse was sent to {route_of(timed)}, another page.")
                view = await capture(page, tab)
                found = audits.observations(view.dom, options.least_scores)
                wanted = (each for each in found if options.checks(each.rule.id, each.rule.level))
                observations = [in_doubt_without(view.blocked_styles, each) for each in wanted]
                view.seen = view.sightings(LIGHTHOUSE, observations)
                await take_close_ups(tab, view)
        sightings, pictures = await asyncio.to_thread(join_views, [view])
        self._pictures = {n: data for n, data in pictures.items() if n != screenshot_name(view)}
        result = _merged(self._result, sightings)
        self._result = result.model_copy(update={"lighthouse": audits.scores(page.url)})
        own = [each for each in result.sightings if each.place.eval == LIGHTHOUSE.id]
        notes = [*view.notes, *audits.notes(options.least_scores)]
        self._coverage.finish(*self._which, "ran", notes, own)

    async def _report(self, url: str) -> dict[str, Any]:
        from agentic_evals.browser.chromium import Chromium

        options, files = self._context.plan.options, Files(self._context.evals.project)
        tool, seconds = lighthouse_tool(files), options.timeout * _TIMEOUTS
        assert tool
        access = self._context.access
        async with Chromium(options.block_external, (host_of(url), options.insecure)) as chromium:
            arguments = _arguments(chromium.port, self._viewport, options.timeout)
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
                raise Problem(message, "Raise --timeout, or --skip lighthouse.") from None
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
    ours = {each.place.id: each for each in result.sightings}
    withdrawn = {each.place.id for each in result.withdrawn}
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
