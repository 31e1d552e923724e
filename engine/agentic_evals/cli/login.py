"""The login command."""

import asyncio
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from agentic_evals.cli.exits import tell
from agentic_evals.model.plan import Options
from agentic_evals.model.urls import origin_of
from agentic_evals.project.root import Project, open_project
from agentic_evals.services import login


def run_login(
    typed: str | None, flow: str | None, forgets: bool, folder: Path | None, options: Options
) -> None:
    project = open_project(folder)
    url = login.address(typed, project)
    origin = origin_of(url)
    if forgets:
        was_saved = login.forget(url, project)
        tell(
            f"The login for {origin} is deleted." if was_saved else f"{origin} has no saved login."
        )
        return
    path = asyncio.run(_sign_in(url, flow, project, options))
    tell(f"Signed in. This project's reviews of {origin} now use {path}")


async def _sign_in(url: str, flow: str | None, project: Project, options: Options) -> Path:
    done, loop = asyncio.Event(), asyncio.get_running_loop()

    def wait_for_enter() -> None:
        # Unbuffered, since a thread that holds stdin's lock would keep Python from ending.
        with suppress(OSError, RuntimeError, ValueError):
            if os.read(sys.stdin.fileno(), 1024):
                loop.call_soon_threadsafe(done.set)

    if not flow and login.has_screen():
        tell("Sign in in the window that opens. Then press Enter here, or close it.")
    if not flow:
        threading.Thread(target=wait_for_enter, daemon=True).start()
    return await login.sign_in(url, project, options, done, flow)
