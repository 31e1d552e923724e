"""Making the plan of a call, for the project's own app if the call names no target."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

from agentic_evals.mcp.errors import Refusal, ask_for_trust
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.project.root import Project
from agentic_evals.services.offers import (
    DevServers,
    Offer,
    app_asked_for,
    of_offer,
    untrusted_in,
    with_server_behind,
)
from agentic_evals.services.wizard import Wizard


@asynccontextmanager
async def planned(
    wizard: Wizard, options: Options, needs_pages: bool = False, caller_judges: bool = False
) -> AsyncIterator[None]:
    """A dev server runs only meanwhile, so that its port is free for the user between calls."""
    project, is_needed = wizard.project, needs_pages or bool(options.since)
    async with aclosing(DevServers()) as servers:
        if not (app := await asyncio.to_thread(app_asked_for, options, project, is_needed)):
            options = await asyncio.to_thread(with_server_behind, options, project)
        elif untrusted_in(app, project, options):
            raise Refusal(
                "untrusted", "ask_user", f"Not trusted: {app.command}.", ask_for_trust(project)
            )
        else:
            served = await servers.serve(app, project, options)
            options = of_offer(options, _from_project(served, project))
        await asyncio.to_thread(wizard.prepare, options, confined=True, caller_judges=caller_judges)
        if needs_pages and not wizard.plan.every_page:
            raise BadInput(
                "There is nothing to review: no app was found.", "Give `url`, or several as `urls`."
            )
        yield


def _from_project(app: Offer, project: Project) -> Offer:
    """A call's paths begin at the project, wherever the server was started."""
    if "://" in app.target:
        return app
    return replace(app, target=os.path.relpath(app.target, project.folder))
