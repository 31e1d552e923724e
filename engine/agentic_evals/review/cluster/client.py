"""Handing pages to a Dask cluster, whose scheduler is the queue and tries a lost job again."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.cancellation import Stopped, unless
from agentic_evals.model.errors import BadInput, Crashed, NotReviewed, Problem, summarise
from agentic_evals.model.events import ViewOpened
from agentic_evals.model.plan import Page
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.review.cluster import worker
from agentic_evals.review.cluster.bundle import pack
from agentic_evals.review.context import RunContext
from agentic_evals.review.coverage import replay
from agentic_evals.review.page_result import Reviewed, Reviewer
from agentic_evals.review.visit import Visit, refused, viewports_of

if TYPE_CHECKING:
    from distributed import Client

_JOBS_FOR_A_THREAD = 2
"""One at work, and one that waits, so that no worker idles while a result travels."""
_JOBS_WITH_JUDGES = 8
_MAX_JOBS = 1024
_WATCH_SECONDS = 1
_START_WORKERS = "Start some with dask worker ADDRESS, and go on with --resume."


@asynccontextmanager
async def on_cluster(
    context: RunContext, pages: Collection[Page]
) -> AsyncIterator[tuple[Reviewer, int]]:
    async with _connected(context) as client:
        workers = await _workers(client, context.plan.options.timeout)
        await _check(client, workers, pages)
        bundle = await asyncio.to_thread(pack, context, pages, worker.identity().code)
        # As a job's result rather than as scattered data, it outlives the workers that hold it.
        shared = client.submit(bytes, bundle, key=f"agentic-evals-kit-{secrets.token_hex(8)}")
        room = asyncio.Semaphore(0)
        watch = asyncio.create_task(_watch(client, context.plan.options.timeout, room))

        async def visit(page: Page) -> Visit | Reviewed:
            async with room:
                return await _visit(page, context, client, shared, watch)

        try:
            # A visit that waits for its judges holds all its evidence in our memory.
            yield visit, _JOBS_WITH_JUDGES if context.judge else _MAX_JOBS
        finally:
            watch.cancel()
            await asyncio.gather(watch, return_exceptions=True)


async def _visit(
    page: Page, context: RunContext, client: Client, bundle: Any, watch: asyncio.Task[None]
) -> Visit | Reviewed:
    from distributed import KilledWorker

    if context.controls.cancelled.is_set():
        return Visit(page)
    skipped = [agent for agent, event in context.controls.skipped.items() if event.is_set()]
    key = f"agentic-evals-page-{secrets.token_hex(8)}"
    future: Any = client.submit(worker.visit, bundle, page, skipped, key=key)
    for viewport in viewports_of(page, context.plan):
        context.listener(ViewOpened(page.url, str(viewport)))
    result = asyncio.create_task(unless(context.controls.cancelled, future.result()))
    try:
        await asyncio.wait([result, watch], return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            await watch
        done: Visit | Reviewed | worker.Failure = result.result()
    except Stopped:
        return Visit(page)
    except KilledWorker:
        crash = Crashed("Each worker that took it died.", "Give the workers more memory.")
        return Visit(page, outcome=refused(page, crash), has_crashed=True)
    except Problem:
        raise
    except Exception as error:
        if client.status != "running" or "scheduler" in str(error):
            raise _lost() from None
        return Visit(
            page, outcome=refused(page, NotReviewed(f"Its job failed: {summarise(error)}"))
        )
    finally:
        result.cancel()
        future.release()
    if isinstance(done, worker.Failure):
        raise (BadInput if done.is_bad_input else Problem)(done.message, done.remedy)
    if isinstance(done, Visit):
        replay(
            done.rows, (sighting for view in done.every_view for sighting, _ in view.seen), context
        )
    else:
        replay(done.result.coverage, done.result.sightings, context)
    return done


@asynccontextmanager
async def _connected(context: RunContext) -> AsyncIterator[Client]:
    address = context.access.scheduler
    try:
        from distributed import Client
    except ImportError:
        remedy = 'Install the extra, as with pip install ".[cluster]" in a clone.'
        raise BadInput("--scheduler needs Dask.", remedy) from None
    try:
        client = await Client(  # type: ignore[no-untyped-call]
            address,
            asynchronous=True,
            set_as_default=False,
            timeout=context.plan.options.timeout / 3,
        )
    except (ValueError, TypeError) as error:
        raise BadInput(
            f"--scheduler is wrong: {error}.", "Write it like tcp://host:8786."
        ) from None
    except (OSError, RuntimeError):
        remedy = "Start one with dask scheduler, and name the address that it prints."
        raise Problem(f"No Dask scheduler answers at {address}.", remedy) from None
    try:
        yield client
    finally:
        with suppress(OSError, TimeoutError):
            await asyncio.wait_for(client.close(), 10)


async def _workers(client: Client, patience: float) -> dict[str, Any]:
    """It waits for the first, since a worker that died may be starting again."""
    try:
        async with asyncio.timeout(patience):
            while True:
                if not client.scheduler:
                    raise _lost()
                if workers := (await client.scheduler.identity(n_workers=-1))["workers"]:
                    return dict(workers)
                await asyncio.sleep(_WATCH_SECONDS)
    except TimeoutError:
        raise Problem(f"The cluster had no worker for {patience:g} s.", _START_WORKERS) from None
    except OSError:
        raise _lost() from None


async def _watch(client: Client, patience: float, room: asyncio.Semaphore) -> None:
    """Make room for more jobs as workers join. It ends only by failing."""
    made = 0
    try:
        while True:
            threads = sum(each["nthreads"] for each in (await _workers(client, patience)).values())
            while made < threads * _JOBS_FOR_A_THREAD:
                room.release()
                made += 1
            await asyncio.sleep(_WATCH_SECONDS)
    finally:
        # So that a job comes to learn of it.
        room.release()


async def _check(client: Client, workers: dict[str, Any], pages: Collection[Page]) -> None:
    ours = worker.identity()
    try:
        theirs = await client.run(worker.identity, on_error="return")
    except Exception as error:
        theirs = dict.fromkeys(workers, error)
    # A worker that is dying cannot answer, and will take no job.
    answers = {name: each for name, each in theirs.items() if not isinstance(each, OSError)}
    if unlike := [n for n, each in answers.items() if getattr(each, "code", None) != ours.code]:
        raise Problem(
            f"The workers at {some_of(unlike)} do not have this version of agentic-evals.",
            worker.INSTALL_THE_SAME,
        )
    is_local = any(is_loopback(host_of(page.address)) for page in pages if not page.folder)
    if is_local and (far := [n for n, each in answers.items() if each.machine != ours.machine]):
        raise BadInput(
            f"The workers at {some_of(far)} cannot reach this machine's loopback.",
            "Name the app by an address that they reach, and list its host under aliases.",
        )


def _lost() -> Problem:
    return Problem("The connection to the scheduler was lost.", "Go on with --resume.")
