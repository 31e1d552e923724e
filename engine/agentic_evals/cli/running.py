"""Running a review with no wizard on screen."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, aclosing, redirect_stdout

from agentic_evals.cli.exits import tell
from agentic_evals.cli.progress import preparing, progress
from agentic_evals.model.errors import BadInput
from agentic_evals.model.events import Event, PagesVisited
from agentic_evals.model.plan import Options
from agentic_evals.project.root import Project
from agentic_evals.services.doctor import UNSANDBOXED, is_root
from agentic_evals.services.head_start import HeadStart
from agentic_evals.services.offers import (
    DevServers,
    Offer,
    app_asked_for,
    of_offer,
    with_server_behind,
)
from agentic_evals.services.plans import opened
from agentic_evals.services.sessions import interrupted
from agentic_evals.services.wizard import Reach, Wizard

_Then = Callable[[Wizard, Reach], Awaitable[None]]
"""What follows a review, while its app and its browser still run."""


def reviewed(
    project: Project,
    options: Options,
    start: HeadStart,
    resumes: bool = False,
    needs_pages: bool = False,
    then: _Then | None = None,
) -> Wizard:
    # A plugin may print.
    with redirect_stdout(sys.stderr):
        wizard = interrupted(project, options, start.pool) if resumes else None
        if resumes and not (wizard or options.targets or options.demo or options.app):
            raise BadInput("The latest run left nothing to resume.", "Drop --resume.")
        if resumes:
            tell(
                f"Resuming {wizard.plan.label}." if wizard else "Nothing to resume: starting over."
            )
        app = None
        if not wizard:
            wizard = Wizard(project, headless=True, pool=start.pool)
            app = app_asked_for(options, project, is_needed=needs_pages or bool(options.since))
            if not app:
                wizard.prepare(with_server_behind(options, project))
        try:
            start.run(_interruptibly(wizard, _run(wizard, then, app, options)))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
    return wizard


async def _interruptibly(wizard: Wizard, running: Coroutine[None, None, None]) -> None:
    loop, work = asyncio.get_running_loop(), asyncio.create_task(running)

    def cancel(*_: object) -> None:
        """The first Ctrl+C keeps what is done; a second one ends the program."""
        signal.signal(signal.SIGINT, usual)
        loop.call_soon_threadsafe(wizard.cancel if wizard.step == "run" else work.cancel)

    usual = signal.signal(signal.SIGINT, cancel)
    # A command has a session of its own, so only we can end it.
    usual_end = signal.signal(signal.SIGTERM, cancel)
    try:
        await work
    finally:
        signal.signal(signal.SIGINT, usual)
        signal.signal(signal.SIGTERM, usual_end)


async def _run(wizard: Wizard, then: _Then | None, app: Offer | None, options: Options) -> None:
    """With an app, the plan is made once that has its address."""
    async with AsyncExitStack() as stack:
        if app:
            tell(f"{app.name}: {app.what}.")
            servers = await stack.enter_async_context(aclosing(DevServers()))
            served = await servers.serve(app, wizard.project, opened(options, wizard.project)[0])
            wizard.prepare(of_offer(options, served))
        with preparing() as (listener, found):
            reach = await stack.enter_async_context(wizard.reaching(listener))
            await wizard.find_pages(found, reach)
        if wizard.plan.model:
            facts = wizard.summary
            tell(f"Model: {facts.model}\nCost: {facts.cost}")
        wizard.approve()
        with progress(wizard.plan) as show:

            def listen(event: Event) -> None:
                show(event)
                # The browser closes while the report is made.
                if isinstance(event, PagesVisited) and not then:
                    stack.push_async_callback(
                        asyncio.wait, [asyncio.create_task(reach.pool.close())]
                    )

            await wizard.run(listen, reach)
        if wizard.plan.pages and wizard.plan.options.uses_own_browser and is_root():
            tell(UNSANDBOXED)
        if then:
            await then(wizard, reach)
