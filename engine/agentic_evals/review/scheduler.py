"""Reviewing many pages at once, here or on a cluster, and the project's files beside them."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from itertools import count

from agentic_evals.browser.folder_server import serving
from agentic_evals.browser.probes.loading import LOADING
from agentic_evals.model.errors import Problem, first_of
from agentic_evals.model.events import PageCrashed, PageFinished, PagesVisited, PhaseStarted
from agentic_evals.model.plan import FILES, Page
from agentic_evals.project.texts import Texts
from agentic_evals.review.cluster.client import on_cluster
from agentic_evals.review.context import RunContext
from agentic_evals.review.files import FileReview
from agentic_evals.review.page import PageVisit, Visit
from agentic_evals.review.page_review import Reviewed, Visitor, review
from agentic_evals.review.provenance import Provenance
from agentic_evals.sources.finder import Finder, source_folder

TABS = min(6, max(3, (os.cpu_count() or 2) // 2))
"""More than there are cores to spare, since a tab waits for much of its time."""

Keep = Callable[[int, Reviewed], Awaitable[None]]
_Opening = Callable[
    [RunContext, Collection[Page]], AbstractAsyncContextManager[tuple[Visitor, int]]
]
"""It gives a way to visit those pages, and how many may be under way at once."""


async def fan_out(pages: dict[int, Page], context: RunContext, keep: Keep) -> None:
    """Review some numbered parts of a plan, and hand each result and its files over as it ends."""
    pages_done = asyncio.Event()

    async def review_files(number: int) -> None:
        await keep(number, Reviewed(await FileReview(context).run(pages_done), {}, None))

    try:
        async with asyncio.TaskGroup() as group:
            for number in (number for number, page in pages.items() if page == FILES):
                group.create_task(review_files(number))
            if real := {number: page for number, page in pages.items() if page != FILES}:
                await _review_pages(real, context, keep)
            else:
                context.listener(PhaseStarted("fan out"))
            pages_done.set()
    except* Problem as problems:
        raise first_of(problems) from None


async def _review_pages(pages: dict[int, Page], context: RunContext, keep: Keep) -> None:
    crashed: dict[int, Page] = {}
    unvisited = set(pages)
    folder = source_folder(context.plan, context.evals.project)
    provenance = Provenance(context.evals.project)
    texts = Texts(folder) if folder else None
    if not texts and context.tracing == "to show":
        context = replace(context, tracing="off")

    async def take(number: int, page: Page, visitor: Visitor, may_retry: bool) -> None:
        done = await visitor(page)
        if isinstance(done, Visit) and done.has_crashed and may_retry:
            crashed[number] = page
            context.listener(PageCrashed(page.url))
            return
        unvisited.remove(number)
        if not unvisited:
            context.listener(PagesVisited())
        reviewed = await review(done, context) if isinstance(done, Visit) else done
        if texts and reviewed.traces:
            reviewed = await asyncio.to_thread(_sourced, reviewed, Finder(texts, page))
        if not context.is_trial:
            result = await asyncio.to_thread(provenance.stamped, reviewed.result)
            reviewed = reviewed._replace(result=result)
        await keep(number, reviewed)
        context.listener(PageFinished(reviewed.result.outcome))

    async def work(waiting: Iterator[tuple[int, Page]], visitor: Visitor, may_retry: bool) -> None:
        for number, page in waiting:
            await take(number, page, visitor, may_retry)
            context.room.leave(page)

    async def work_through(some: dict[int, Page], opening: _Opening) -> None:
        async with opening(context, some.values()) as (visitor, at_once):
            context.listener(PhaseStarted("fan out"))
            waiting = iter(some.items())
            async with asyncio.TaskGroup() as group:
                for _ in range(at_once):
                    group.create_task(work(waiting, visitor, may_retry=True))
            # One at a time, since it may have been its neighbour that used up the memory.
            await work(iter([(n, crashed.pop(n)) for n in sorted(crashed)]), visitor, False)

    # A flow acts in one account, so its replays take turns here.
    remote = {n: page for n, page in pages.items() if context.access.scheduler and not page.flow}
    if remote:
        await work_through(remote, on_cluster)
    if local := {number: page for number, page in pages.items() if number not in remote}:
        await work_through(local, _here)


def _sourced(reviewed: Reviewed, finder: Finder) -> Reviewed:
    """It is done here and not by a worker, since only this machine has the project."""
    sightings = tuple(
        finder.sourced(each, next(iter(reviewed.traces.get(each.place.id, ())), None))
        for each in reviewed.result.sightings
    )
    return reviewed._replace(result=reviewed.result.model_copy(update={"sightings": sightings}))


@asynccontextmanager
async def _here(context: RunContext, pages: Collection[Page]) -> AsyncIterator[tuple[Visitor, int]]:
    # Importing Playwright takes long enough to stall a front end's first frame.
    from agentic_evals.browser.launch import Browser, Preload

    probes = {probe for name in context.plan.evals for probe in context.evals[name].needs}
    preload = Preload(tuple(s for each in probes for s in each.scripts), LOADING not in probes)
    # A load that is timed should have fewer neighbours.
    at_once = TABS + preload.shares_files
    tabs, has_judges = asyncio.Semaphore(at_once), bool(context.judge)
    visits = count()
    with serving() as url_for:
        async with Browser(context.plan.options, context.pool, context.access, preload) as browser:

            async def visit(page: Page) -> Visit:
                # A second visit follows a crash, and so takes no more memory than it must.
                is_alone = len(pages) == 1 and not next(visits)
                url = url_for(page)
                return await PageVisit(
                    page, url, context, browser, tabs, has_judges, is_alone
                ).run()

            # A page that waits for its judges holds no tab, so more can be under way.
            yield visit, at_once * 2 if has_judges else at_once
