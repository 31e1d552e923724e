"""Browsers that stay running between reviews. Importing this module does not import Playwright."""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentic_evals.browser.chromium import Chromium


class Warm:
    """Pages share nothing through it, since each is opened in a context of its own."""

    def __init__(self) -> None:
        self._stack = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._running: dict[tuple[bool, str | None], Chromium] = {}

    async def chromium(self, blocking: bool, endpoint: str | None = None) -> Chromium:
        from agentic_evals.browser.chromium import Chromium

        async with self._starting:
            if (blocking, endpoint) not in self._running:
                chromium = Chromium(blocking, endpoint=endpoint)
                self._running[blocking, endpoint] = await self._stack.enter_async_context(chromium)
        return self._running[blocking, endpoint]

    async def close(self) -> None:
        await self._stack.aclose()
