"""Reviewing many pages at once, here or on a cluster, and the project's files beside them."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace

from agentic_evals.app.dev_server import is_served_by_vite
from agentic_evals.browser.folder_server import serving
from agentic_evals.browser.probes.loading import LOADING
from agentic_evals.findings.audit import answered
from agentic_evals.model.errors import NotReviewed, Problem, first_of
from agentic_evals.model.events import PageFinished, PageRetried, PhaseStarted
from agentic_evals.model.plan import FILES, Page
from agentic_evals.model.report import PageResult
from agentic_evals.project import audit_file
from agentic_evals.project.texts import Texts
from agentic_evals.review.cluster.client import on_cluster
from agentic_evals.review.context import RunContext
from agentic_evals.review.files import review_files
from agentic_evals.review.lighthouse import audit_pages
from agentic_evals.review.page import review_page
from agentic_evals.review.page_result import Reviewed, Reviewer
from agentic_evals.review.provenance import Provenance
from agentic_evals.review.timing import time_again
from agentic_evals.review.visit import Tabs, Visit, refused
from agentic_evals.sources.finder import source_folder
from agentic_evals.sources.sourcing import with_sources

TABS = min(6, max(3, (os.cpu_count() or 2) // 2))
"""More than there are cores to spare, since a tab waits for much of its time."""

Keep = Callable[[int, Reviewed], Awaitable[None]]
_Opening = Callable[
    [RunContext, Collection[Page]], AbstractAsyncContextManager[tuple[Reviewer, int]]
]
"""It gives a way to review those pages, and how many may be under way at once."""
_KEEPS_REBUILDING = (
    "The dev server kept rebuilding the page's code while it was checked.",
    "Run again, and save no files meanwhile.",
)


async def review_parts(parts: dict[int, Page], context: RunContext, keep: Keep) -> None:
    """Review some numbered pages and the project's files, and keep each result as it ends."""
    pages_done = asyncio.Event()

    async def keep_files(number: int) -> None:
        await keep(number, Reviewed(await review_files(context, pages_done), {}, None))

    try:
        async with asyncio.TaskGroup() as group:
            for number in (number for number, page in parts.items() if page == FILES):
                group.create_task(keep_files(number))
            if pages := {number: page for number, page in parts.items() if page != FILES}:
                await _review_pages(pages, context, keep)
            else:
                context.listener(PhaseStarted("fan out"))
            pages_done.set()
    except* Problem as problems:
        raise first_of(problems) from None


async def review_in_memory(
    parts: dict[int, Page], context: RunContext, keep: Keep | None = None
) -> list[PageResult]:
    """Review some parts, with Lighthouse if it is planned, and store nothing."""
    results: dict[int, PageResult] = {}

    async def collect(number: int, reviewed: Reviewed) -> None:
        results[number] = reviewed.result
        if keep:
            await keep(number, reviewed)

    await review_parts(parts, context, collect)
    await time_again(results, context, collect)
    await audit_pages(results, context, collect)
    return list(results.values())


async def _review_pages(pages: dict[int, Page], context: RunContext, keep: Keep) -> None:
    again: dict[int, Page] = {}
    provenance = Provenance(context.evals.project)
    answers = audit_file.read(context.evals.project.audit_file)
    folder = source_folder(context.plan, context.evals.project)
    texts = Texts(folder) if folder else None
    context = replace(context, has_source=bool(folder))

    async def review(number: int, page: Page, reviewer: Reviewer, attempt: int) -> None:
        done = await reviewer(page)
        if isinstance(done, Visit):
            if attempt < done.attempts_worth_making:
                again[number] = page
                context.listener(PageRetried(page.url, done.why_again))
                return
            if done.is_outdated:
                done = Visit(page, outcome=refused(page, NotReviewed(*_KEEPS_REBUILDING)))
            done = await review_page(page, done, context)
        assert isinstance(done, Reviewed)
        if texts and done.traces:
            done = await asyncio.to_thread(_sourced, done, texts)
        done = done._replace(result=await asyncio.to_thread(answered, done.result, answers))
        if not context.mode.is_in_copy:
            done = done._replace(result=await asyncio.to_thread(provenance.stamped, done.result))
        await keep(number, done)
        context.listener(PageFinished(done.result.outcome))
        context.large_pages.count_states(page, len(done.result.outcome.states))

    async def work(waiting: Iterator[tuple[int, Page]], reviewer: Reviewer, attempt: int) -> None:
        for number, page in waiting:
            await review(number, page, reviewer, attempt)
            context.large_pages.leave(page)

    async def work_through(some: dict[int, Page], opening: _Opening) -> None:
        async with opening(context, some.values()) as (reviewer, at_once):
            context.listener(PhaseStarted("fan out"))
            waiting = iter(some.items())
            async with asyncio.TaskGroup() as group:
                for _ in range(at_once):
                    group.create_task(work(waiting, reviewer, attempt=1))
            # One at a time, since it may have been its neighbour that used up the memory.
            attempt = 1
            while again:
                attempt += 1
                await work(iter([(n, again.pop(n)) for n in sorted(again)]), reviewer, attempt)

    # A flow acts in one account, so its replays take turns on this machine.
    remote = {n: page for n, page in pages.items() if context.access.scheduler and not page.flow}
    if remote:
        await work_through(remote, on_cluster)
    if local := {number: page for number, page in pages.items() if number not in remote}:
        await work_through(local, _on_this_machine)


def _sourced(reviewed: Reviewed, texts: Texts) -> Reviewed:
    """It is done here and not by a worker, since only this machine has the project."""
    result = reviewed.result
    sightings = with_sources(result.sightings, reviewed.traces, result.page, texts)
    return reviewed._replace(result=result.model_copy(update={"sightings": sightings}))


@asynccontextmanager
async def _on_this_machine(
    context: RunContext, pages: Collection[Page]
) -> AsyncIterator[tuple[Reviewer, int]]:
    # Importing Playwright takes long enough to stall a front end's first frame.
    from agentic_evals.browser.launch import Browser, Preload

    probes = {probe for name in context.plan.evals for probe in context.evals[name].needs}
    times_loads = LOADING in probes
    scripts = tuple(script for probe in probes for script in probe.scripts)
    preload = Preload(
        scripts,
        shares_files=not times_loads,
        reads_names=context.reads_names,
        expects_vite=is_served_by_vite(pages, context.plan, context.evals.project),
    )
    # A load that is timed should have fewer neighbours.
    limit = TABS if times_loads else TABS + 1
    with serving() as url_for:
        async with Browser(context.plan.options, context.pool, context.access, preload) as browser:
            tabs = Tabs(browser, url_for, pages, limit)
            # A page that waits for its judges holds no tab, so more can be under way.
            at_once = limit * 2 if context.judge else limit
            yield (lambda page: review_page(page, tabs, context)), at_once
