"""Showing places in a real browser: each in its state and at its width, with its outline."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from agentic_evals.app.access import reaching
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.browser.cancellation import until
from agentic_evals.browser.folder_server import serving
from agentic_evals.findings.selectors import INTO
from agentic_evals.model.errors import BadInput, NotReviewed, Problem
from agentic_evals.model.findings import Place
from agentic_evals.model.plan import Page
from agentic_evals.model.terms import Viewport
from agentic_evals.services.login import has_screen
from agentic_evals.services.wizard import Wizard

if TYPE_CHECKING:
    from agentic_evals.browser.live_window import LiveWindow, View

GUARDED = "Guarded: nothing that writes reaches the server."

_REST_SECONDS = 0.15
"""A cursor that only passes over a finding loads no page."""


class Shown(NamedTuple):
    text: str
    falls_short: bool = False


class ShowMe:
    """`run` keeps a window open on the place that was last pointed at."""

    def __init__(self, wizard: Wizard, pool: BrowserPool | None, has_window: bool = True) -> None:
        """The pool is for signing in, which happens out of sight."""
        if has_window and not has_screen():
            raise BadInput(
                "There is no display here to open a browser on.",
                "Run the wizard on a desktop, or over ssh -X.",
            )
        self._wizard = wizard
        self._pool = pool
        self._has_window = has_window
        self._wanted: tuple[Place | None, str] = (None, "")
        self._has_moved = asyncio.Event()
        self._view: View | None = None
        self._shortfall = ""

    def point_at(self, place: Place | None, title: str) -> None:
        if (place, title) != self._wanted:
            self._wanted = (place, title)
            self._has_moved.set()

    async def run(self, tell: Callable[[Shown], None]) -> None:
        """Until the window is closed. The dev server runs for as long, if it had to be started."""
        # Importing Playwright takes long enough to stall a front end.
        await asyncio.to_thread(import_module, "agentic_evals.browser.live_window")
        from agentic_evals.browser.live_window import LiveWindow

        plan, windows = self._wizard.plan, BrowserPool(self._has_window)
        async with AsyncExitStack() as stack:
            url_for = stack.enter_context(serving())
            reach = await stack.enter_async_context(
                reaching(plan, self._wizard.project, self._pool)
            )
            stack.push_async_callback(windows.close)
            access = reach.access.model_copy(update={"browser_endpoint": None})
            window = LiveWindow(plan.options, windows, access)
            await stack.enter_async_context(window)
            await until(window.closed, self._follow(window, url_for, tell))

    async def _follow(
        self, window: "LiveWindow", url_for: Callable[[Page], str], tell: Callable[[Shown], None]
    ) -> None:
        while await self._has_moved.wait():
            while self._has_moved.is_set():
                self._has_moved.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_moved.wait(), _REST_SECONDS)
            place, title = self._wanted
            try:
                shown = await self._show(window, place, title, url_for)
            except Problem as problem:
                shown = Shown(f"It cannot be shown. {problem}", falls_short=True)
            if not (self._has_moved.is_set() or window.closed.is_set()):
                tell(shown)

    async def _show(
        self, window: "LiveWindow", place: Place | None, title: str, url_for: Callable[[Page], str]
    ) -> Shown:
        caption = f"{title}\n{GUARDED}"
        if not (place and place.is_on_page):
            await window.outline((), GUARDED)
            return Shown("This is on no page, so the browser stays where it is.")
        view = self._view_of(place, url_for)
        selectors = place.selector.split(INTO) if place.selector else []
        # If the element has gone from the view that is open, the person may have left that.
        is_found = view == self._view and await window.outline(selectors, caption)
        if not is_found:
            self._view = None
            self._shortfall = await window.go_to(view)
            self._view, is_found = view, await window.outline(selectors, caption)
        where = " · ".join(filter(None, (place.route, place.state, f"{view.viewport.width} px")))
        missing = "Its element is not in sight there." if selectors and not is_found else ""
        doubts = " ".join(filter(None, (missing, self._shortfall)))
        return Shown(f"Showing {where}. {doubts or GUARDED}", falls_short=bool(doubts))

    def _view_of(self, place: Place, url_for: Callable[[Page], str]) -> "View":
        from agentic_evals.browser.live_window import View

        page = next((page for page in self._wizard.plan.pages if page.url == place.url), None)
        if not page:
            raise NotReviewed(f"{place.route} is not among this run's pages.", "Review it again.")
        outcomes = (outcome for outcome in self._wizard.report.pages if outcome.url == place.url)
        named = [state for own in outcomes for state in own.states if state.name == place.state]
        state = min(named, key=lambda state: state.viewport != place.viewport, default=None)
        if place.state and not (state or place.way or page.flow):
            raise NotReviewed(f'The steps to "{place.state}" were not kept.', "Review it again.")
        steps = place.way or (state.steps if state else page.flow.steps if page.flow else ())
        viewport = Viewport(*map(int, place.viewport.split("x")))
        return View(url_for(page), viewport, steps, page.flow, bool(state and state.kind == "wall"))
