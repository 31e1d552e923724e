import asyncio
import threading
from importlib.util import find_spec

from textual.widgets import Static

from agentic_evals.review.context import RunContext
from agentic_evals.review.run import Run
from agentic_evals.services import doctor
from agentic_evals_tui import look
from tests.support.command import loaded_with
from tests.support.server import page


async def test_a_chosen_theme_colours_the_next_start(tui):
    async with tui() as user:
        app = user.pilot.app
        assert app.screen.styles.background.hex.lower() == look.DARK.background.lower()
        app.theme = look.LIGHT.name
        await user.pilot.pause()
    async with tui() as user:
        app = user.pilot.app
        assert app.theme == look.LIGHT.name
        assert app.screen.styles.background.hex.lower() == look.LIGHT.background.lower()


async def test_work_that_ends_while_its_screen_is_taken_down_is_dropped(tui, site, monkeypatch):
    site.routes["/"] = page("<p>Hello</p>")
    may_end = threading.Event()
    monkeypatch.setattr(doctor, "unavailable", lambda: may_end.wait(60) and [])

    class LastToGo(Static):
        async def on_unmount(self):
            await user.until(lambda: not plan.query("#unavailable"))
            may_end.set()
            await asyncio.gather(check.wait(), return_exceptions=True)

    async with tui(site.url) as user:
        plan = user.app.screen
        await user.until(lambda: user.app.workers)
        (check,) = user.app.workers
        await plan.mount(LastToGo())
        await user.press("n")
        await user.sees("Enter starts the run")
        await user.until(may_end.is_set)
        assert check.is_cancelled


def test_plan_does_not_wait_for_what_runs_a_review():
    heavy = {"playwright", "github", "litellm", RunContext.__module__, Run.__module__}
    assert all(map(find_spec, heavy))
    assert not heavy & loaded_with("agentic_evals_tui.app")
