"""Browsers that stay running between reviews. Importing this module does not import Playwright."""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack, suppress
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.async_api import Playwright

    from agentic_evals.browser.chromium import Chromium


class BrowserPool:
    """Pages share nothing through it, since each is opened in a blank tab."""

    def __init__(self, has_window: bool = False) -> None:
        self._has_window = has_window
        self._starts: dict[tuple[bool, str | None], asyncio.Task[Chromium]] = {}
        self._drivers: list[asyncio.Task[Playwright]] = []

    def start_driver(self, loop: asyncio.AbstractEventLoop) -> None:
        """Playwright's own process, for the next browser, whatever that one's settings will be."""
        from playwright.async_api import async_playwright

        self._drivers.append(loop.create_task(async_playwright().start()))

    async def chromium(self, blocking: bool, endpoint: str | None = None) -> Chromium:
        """A start goes on if its caller is cancelled, and one that failed is tried again."""
        start = self._starts.get((blocking, endpoint))
        if not start or (start.done() and (start.cancelled() or start.exception())):
            start = asyncio.create_task(self._start(blocking, endpoint))
            self._starts[blocking, endpoint] = start
        return await asyncio.shield(start)

    async def get_ready(self, blocking: bool) -> None:
        """Ahead of a review, which reports whatever goes wrong here when it meets that itself."""
        with suppress(Exception):
            await asyncio.to_thread(import_module, "playwright.async_api")
            await self.chromium(blocking)

    async def close(self) -> None:
        """Whoever asks for a browser meanwhile gets a new one."""
        starts, self._starts = self._starts, {}
        async with AsyncExitStack() as stack:
            for started in await asyncio.gather(*starts.values(), return_exceptions=True):
                if not isinstance(started, BaseException):
                    stack.push_async_exit(started)
            while self._drivers:
                with suppress(Exception):
                    stack.push_async_callback((await self._drivers.pop()).stop)

    async def _start(self, blocking: bool, endpoint: str | None) -> Chromium:
        from agentic_evals.browser.chromium import Chromium

        driver = await self._drivers.pop() if self._drivers else None
        chromium = Chromium(blocking, endpoint=endpoint, has_window=self._has_window)
        return await chromium.start(driver)
