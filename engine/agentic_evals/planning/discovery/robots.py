"""What robots.txt lets a crawl do. On loopback the app is the user's own, and it is not read."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from protego import Protego

from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.urls import host_of, is_loopback, origin_of

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser

_AGENT = "agentic-evals"
_LONGEST_DELAY = 30
_IF_OURS = "If the host is yours, add it to aliases, or set crawl.robots to false."
_NOTHING_ALLOWED = "User-agent: *\nDisallow: /"


class Robots:
    def __init__(self, browser: Browser, is_heeded: bool) -> None:
        self._browser = browser
        self._is_heeded = is_heeded
        self._rules: dict[str, Protego] = {}
        self._turn = asyncio.Lock()
        self.gaps: list[str] = []

    async def allows(self, url: str) -> bool:
        if not self._is_heeded or is_loopback(host_of(url)):
            return True
        if (origin := origin_of(url)) not in self._rules:
            self._rules[origin] = Protego.parse(await self._text(f"{origin}/robots.txt"))
            if not (self.gaps or self._rules[origin].can_fetch(f"{origin}/any/page", _AGENT)):
                self.gaps.append(f"{origin}/robots.txt forbids a crawl. {_IF_OURS}")
        return self._rules[origin].can_fetch(url, _AGENT)

    async def wait_turn(self, url: str) -> None:
        rules = self._rules.get(origin_of(url))
        if delay := rules.crawl_delay(_AGENT) if rules else None:
            async with self._turn:
                await asyncio.sleep(min(delay, _LONGEST_DELAY))

    async def _text(self, url: str) -> str:
        """As RFC 9309 has it: a missing file allows everything, and a failing server nothing."""
        try:
            status, data = await self._browser.fetch(url)
        except NotReviewed:
            status, data = 500, b""
        if status >= 500:
            self.gaps.append(f"{url} could not be read. crawl.robots set to false ignores it.")
            return _NOTHING_ALLOWED
        return data.decode("utf-8-sig", "replace") if status == 200 else ""
