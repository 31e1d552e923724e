"""What runs in a Dask worker: a page's job, in a browser that stays warm between jobs."""

import asyncio
import hashlib
import io
import pickle
import socket
import tempfile
import threading
import zipfile
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.browser.folder_server import serving
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.errors import BadInput, Problem, first_of
from agentic_evals.model.plan import Page
from agentic_evals.project.config import Config
from agentic_evals.project.root import Project
from agentic_evals.review.cluster.bundle import PROJECT, Bundle, name_of
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import Controls
from agentic_evals.review.page import review_page
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.visit import Tabs, Visit

INSTALL_THE_SAME = "Install the same one on every machine, and start the workers again."
_RUNS_KEPT = 2
_starting = threading.Lock()


class Identity(NamedTuple):
    code: str
    machine: str


class Failure(NamedTuple):
    """What ends the run, rather than one page."""

    message: str
    remedy: str
    is_bad_input: bool


class _Unpacked(NamedTuple):
    bundle: Bundle
    folder: tempfile.TemporaryDirectory[str]
    evals: Catalogue


@cache
def identity() -> Identity:
    """By its source, since two checkouts of one version number may differ."""
    package, code = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(each for kind in ("*.py", "*.js", "*.toml") for each in package.rglob(kind)):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return Identity(code.hexdigest(), socket.gethostname())


def visit(bundle: bytes, page: Page, skipped: Sequence[str]) -> Visit | Reviewed | Failure:
    try:
        with _starting:
            (loop, pool), run = _engine(), _unpacked(bundle)
        return asyncio.run_coroutine_threadsafe(_visit(run, page, skipped, pool), loop).result()
    except* Problem as problems:
        first = first_of(problems)
        failure = Failure(
            f"On {socket.gethostname()}: {first.message}", first.remedy, isinstance(first, BadInput)
        )
    return failure


async def _visit(
    run: _Unpacked, page: Page, skipped: Sequence[str], pool: BrowserPool
) -> Visit | Reviewed:
    from agentic_evals.browser.launch import Browser

    bundle, controls = run.bundle, Controls()
    for agent in skipped:
        controls.skipped[agent].set()
    context = RunContext(
        bundle.plan,
        run.evals,
        bundle.mode,
        bundle.dismissals,
        controls,
        is_judged_elsewhere=bundle.has_judge,
        access=bundle.access,
        earlier_ids=bundle.earlier_ids,
        known_states=bundle.known_states,
        has_source=bundle.has_source,
        keeps_snapshots=bundle.keeps_snapshots,
    )
    folder = str(Path(run.folder.name, name_of(page.folder))) if page.folder else None
    with serving() as url_for:
        url = url_for(page.model_copy(update={"folder": folder}))
        async with Browser(bundle.plan.options, pool, bundle.access) as browser:
            # A thread of the worker is one tab.
            return await review_page(page, Tabs(browser, lambda _: url, [page], 1), context)


@cache
def _engine() -> tuple[asyncio.AbstractEventLoop, BrowserPool]:
    """One loop for all of a worker's threads, since a browser belongs to the loop that began it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop, BrowserPool()


@lru_cache(maxsize=_RUNS_KEPT)
def _unpacked(data: bytes) -> _Unpacked:
    """Its folder goes when it leaves the cache. Dask clears away that of a worker which died."""
    from distributed import get_worker

    bundle: Bundle = pickle.loads(data)
    if bundle.code != identity().code:
        raise Problem("It has another version of agentic-evals.", INSTALL_THE_SAME)
    folder = tempfile.TemporaryDirectory(prefix="agentic-evals-", dir=get_worker().local_directory)
    with zipfile.ZipFile(io.BytesIO(bundle.archive)) as archive:
        archive.extractall(folder.name)
    project = Project(Path(folder.name, PROJECT).resolve(), Config())
    project.folder.mkdir(exist_ok=True)
    return _Unpacked(
        bundle, folder, Catalogue.for_plan(bundle.plan, project, bundle.trusted, bundle.setups)
    )
