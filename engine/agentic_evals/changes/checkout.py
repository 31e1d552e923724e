"""Serving an earlier commit from a checkout of its own, and reviewing it there."""

import asyncio
import threading
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from agentic_evals.app.access import reaching
from agentic_evals.app.dev_server import moved, started
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.changes.reference import Reference, Stored
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.fixes.project_copy import Tree, checked_out, uninterrupted
from agentic_evals.fixes.repository import Repository
from agentic_evals.model.code import not_trusted
from agentic_evals.model.errors import NotReviewed, Problem
from agentic_evals.model.events import Listener, ReviewingReference
from agentic_evals.model.plan import FILES, Page, Plan
from agentic_evals.model.session import Session
from agentic_evals.processes.running import run
from agentic_evals.project.app_code import server_code
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.controls import Controls
from agentic_evals.review.explore.sharing import SharedStates
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.scheduler import review_in_memory
from agentic_evals.store import trust
from agentic_evals.store.home import references_folder
from agentic_evals.store.sessions import SessionStore

_INSTALLS = {
    "package-lock.json": "npm ci --no-audit --no-fund",
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
}
_SECONDS_TO_INSTALL = 900


async def review_reference(
    reference: Reference,
    parts: Sequence[Page],
    plan: Plan,
    pool: BrowserPool,
    controls: Controls,
    listener: Listener,
) -> None:
    """Add the results of some of a plan's parts to the reference. Raises NotReviewed."""
    project, pages = reference.project, [part for part in parts if part != FILES]
    wanted = plan.of_pages(pages).model_copy(update={"since": None, "model": None})
    wanted = wanted.model_copy(
        update={"on_files": plan.on_files if FILES in parts else frozenset()}
    )
    session = Session.begun(wanted, "run", commit=reference.commit[:7], stands_for=reference.stamp)
    store, done = SessionStore(references_folder(project.app), session.id), set()

    async def keep(number: int, reviewed: Reviewed) -> None:
        page, result = wanted.parts[number], reviewed.result
        # It was sent to another port only because today's code holds the usual one.
        views = {n: view.model_copy(update={"is_stray": False}) for n, view in result.views.items()}
        result = result.model_copy(update={"page": page, "views": views})
        await asyncio.to_thread(store.save_page, number, result, reviewed.files)
        reference.add(page, Stored(result, store.folder))
        if page != FILES and number not in done:
            done.add(number)
            listener(ReviewingReference(reference.name, len(done), len(pages)))

    listener(ReviewingReference(reference.name, 0, len(pages)))
    if not (repository := Repository.around(project.folder)):
        raise NotReviewed("git tracks none of the project's files.")
    needs_tools = bool(wanted.on_files) or any(not page.folder for page in pages)
    checkout = checked_out(project, replace(repository, head=reference.commit), needs_tools)
    async with AsyncExitStack() as stack:
        tree = await uninterrupted(lambda: stack.enter_context(checkout))
        served = await _served(wanted, tree, stack, plan.since.changed if plan.since else ())
        evals = await asyncio.to_thread(Catalogue.for_plan, served, tree.project)
        reach = await stack.enter_async_context(reaching(served, tree.project, pool))
        context = RunContext(
            served,
            evals,
            Mode.REFERENCE,
            controls=controls,
            pool=pool,
            access=reach.access.model_copy(update={"scheduler": None}),
            keeps_snapshots=True,
            shared_states=SharedStates(served.pages),
        )
        store.create(session)
        await review_in_memory(dict(enumerate(served.parts)), context, keep)


async def _served(plan: Plan, tree: Tree, stack: AsyncExitStack, changed: Sequence[str]) -> Plan:
    """The same plan, with its pages where the checkout has them."""
    project, copy = tree.project.copy_of or tree.project, tree.project
    trusted = trust.trusted(project.folder) | plan.options.trusted
    pages = [
        page.model_copy(update={"folder": str(tree.path_of(page.folder))}) if page.folder else page
        for page in plan.pages
    ]
    plan = plan.of_pages(pages).with_options(trusted=trusted)
    if copy.server and (on_server := [page for page in pages if not page.folder]):
        # Trust in the command covers the scripts of the commits that this one came from.
        if untrusted := [code.shown for code in server_code(project) if code.digest not in trusted]:
            raise NotReviewed(not_trusted(untrusted))
        for lock in (copy.folder / name for name in changed):
            if lock.name in _INSTALLS and lock.is_file():
                await _install(lock)
        plan = moved(plan, on_server, await stack.enter_async_context(started(copy.server, copy)))
    return plan


async def _install(lock: Path) -> None:
    """With today's packages, a fault that their upgrade brought would pass for an old one."""
    command, stop = _INSTALLS[lock.name], threading.Event()
    installing = partial(
        run, command, lock.parent, _SECONDS_TO_INSTALL, stop, variables={"CI": "1"}
    )
    try:
        ended = await asyncio.to_thread(installing)
    except (Problem, TimeoutError) as failure:
        raise NotReviewed(f"Its packages could not be installed by {command}. {failure}") from None
    finally:
        stop.set()
    if ended.code:
        raise NotReviewed(f"{command} ended with code {ended.code}.", "Check that it works there.")
