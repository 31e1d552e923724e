"""Following a finished run while the user edits the project."""

import asyncio
from contextlib import nullcontext

from agentic_evals.changes.watch import Checked, Checking, Tell, Watch
from agentic_evals.model.errors import BadInput
from agentic_evals.planning.config import dismissals_of
from agentic_evals.services.wizard import Reach, Wizard
from agentic_evals.sources.finder import source_folder

__all__ = ["Checked", "Checking", "Watch", "follow", "watch_of"]


def watch_of(wizard: Wizard) -> Watch:
    project = wizard.project
    if not (folder := source_folder(wizard.plan, project)):
        raise BadInput(
            f"{project.folder} is no project, so there are no files to watch.",
            "Start in the app's folder, or name that with --project.",
        )
    return Watch(
        wizard.plan,
        wizard.catalogue,
        wizard.report,
        wizard.results(),
        dismissals_of(project),
        wizard.folder,
        folder.resolve(),
    )


async def follow(watch: Watch, wizard: Wizard, tell: Tell, reach: Reach | None = None) -> None:
    """Until it is cancelled. The app and the browser keep running meanwhile."""
    started = (await asyncio.to_thread(lambda: wizard.session)).started
    async with nullcontext(reach) if reach else wizard.reaching() as reach:
        await watch.follow(started, reach, tell)
