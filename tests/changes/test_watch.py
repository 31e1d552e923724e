import asyncio

import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.watch import Checked, follow, watch_of
from agentic_evals.services.wizard import Wizard
from tests.support.markup import UNNAMED, faint
from tests.support.project import write
from tests.support.routes_app import FAULTS, SLOT, replace_in, routes_app
from tests.support.server import free_port, page


class Watcher:
    def __init__(self, wizard):
        self._wizard, self._events = wizard, asyncio.Queue()

    async def __aenter__(self):
        await self._wizard.run(lambda _: None)
        self.watch = watch_of(self._wizard)
        self._task = asyncio.create_task(follow(self.watch, self._wizard, self._events.put_nowait))
        return self

    async def __aexit__(self, *_):
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

    async def verdict(self):
        """How many pages were checked, with the rules that are fixed and new, and the gaps."""
        pages, fixed, new, has_gaps = None, [], [], False
        async with asyncio.timeout(150):
            while True:
                event = await self._events.get()
                if not isinstance(event, Checked):
                    pages = event.pages
                    continue
                fixed += (finding.rule for finding in event.news.fixed)
                new += (finding.rule for finding in event.news.new)
                has_gaps |= bool(event.gaps)
                if event.is_last:
                    return pages, fixed, new, has_gaps


async def test_a_save_turns_findings_fixed_or_new_on_its_own_pages_alone(workspace, start):
    write(workspace, {"a.html": page(UNNAMED), "b.html": page(faint("Old"))})
    named = UNNAMED.replace("<button ", '<button aria-label="Close"')
    async with Watcher(start(".")) as user:
        write(workspace, {"a.html": page(named + faint("New", "#ccc"))})
        assert await user.verdict() == (1, ["button-name"], ["color-contrast"], False)
        write(workspace, {"a.html": page(UNNAMED)})
        assert await user.verdict() == (1, ["color-contrast"], ["button-name"], False)
        assert (user.watch.standing.fixed, user.watch.standing.added) == (set(), [])


async def test_a_request_that_always_fails_is_no_gap_in_any_round(workspace, start):
    failing = f"<script>fetch('http://127.0.0.1:{free_port()}/api').catch(String)</script>"
    control = f'<div onclick="this.append(1)">Add</div>{failing}'
    write(workspace, {"a.html": page(control)})
    async with Watcher(start(".", evals=("controls", "page-errors"))) as user:
        write(workspace, {"a.html": page(f"{control}<p>More</p>")})
        assert await user.verdict() == (1, [], [], False)


@pytest.mark.slow
async def test_a_file_that_does_not_compile_fixes_nothing(workspace):
    routes_app(workspace, 3, viewports="800x600")
    file = workspace / "src/pages/Page1.jsx"
    replace_in(file, SLOT, FAULTS["image-alt"])
    wizard = Wizard(open_project())
    wizard.prepare(Options(preset="quick-scan", trust=True))
    await wizard.find_pages()
    wizard.approve()
    async with Watcher(wizard) as user:
        replace_in(file, "<img", "<<img")
        assert (await user.verdict())[1:] == ([], [], True)
        replace_in(file, "<<img", '<img alt="Logo of Reports"')
        assert (await user.verdict())[1:] == (["image-alt"], [], False)
