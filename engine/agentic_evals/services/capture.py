"""Capturing one view for someone to look at, with no eval and no session."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.app.access import reaching
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.browser.folder_server import url_of
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.judging.outline import Outline
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Plan
from agentic_evals.model.terms import Viewport
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.review.page_evals import read_text
from agentic_evals.review.view import capture
from agentic_evals.store.home import new_capture


@dataclass(frozen=True)
class Look:
    final_url: str
    status: int | None
    outline: list[str]
    errors: list[str]
    notes: list[str]
    files: dict[str, Path]
    """The screenshot, the outline and the accessibility tree, as far as each could be taken."""


async def look(project: Project, plan: Plan, viewport: Viewport, pool: BrowserPool) -> Look:
    from agentic_evals.browser.launch import Browser

    if len(plan.pages) > 1:
        raise BadInput(f"That is {len(plan.pages)} pages.", "Name one URL or HTML file.")
    page = plan.pages[0]
    with url_of(page) as url:
        async with (
            reaching(plan, project, pool) as reach,
            Browser(plan.options, pool, reach.access) as browser,
            browser.open(url, viewport, flow=page.flow) as tab,
        ):
            view = await capture(page, tab)
            await read_text(tab, view)
            log, loaded = await tab.evidence(LOAD_LOG), tab.loaded
    outline = await asyncio.to_thread(Outline, [view.shown])
    lines = outline.lines[view.shown]
    contents = {
        "screenshot.png": view.screenshot.png if view.screenshot else b"",
        "outline.txt": "\n".join(lines).encode(),
        "accessibility_tree.yaml": view.accessibility_tree.encode(errors="replace"),
    }
    folder, files = new_capture(project.app), {}
    for file, data in contents.items():
        if data:
            path = files[Path(file).stem] = folder / file
            await asyncio.to_thread(write_atomically, path, data)
    errors = [f"{error.name}: {error.message}" for error in log.errors]
    errors += [
        f"{request.url} failed: {request.status or request.failure}" for request in log.failed
    ]
    notes = [*(note.text for note in view.notes), *outline.limits]
    return Look(loaded.url, loaded.status, lines, errors, notes, files)
