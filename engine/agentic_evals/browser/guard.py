"""Doing no harm while keys are pressed and things are clicked."""

from __future__ import annotations

import asyncio
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Dialog, Error, Frame, Page, Route, Worker

from agentic_evals.browser.scripts import script
from agentic_evals.browser.world import World
from agentic_evals.model.harm import sounds_harmful

_READING = ("GET", "HEAD", "OPTIONS")
_FETCHES = re.compile("fetch|xhr|document|ping")
_GUARDED = 'void dispatchEvent(new Event("agentic-evals:guarded"))'
_NO_SENDING = "void (WebSocket.prototype.send = () => {})"
_SECONDS_TO_DISARM = 2
_MOST_REPEATS = 30
"""Of one path, so that putting the clock forward does not send an hour's polls."""


@dataclass(frozen=True)
class Effects:
    """What the page did or tried since it was last asked."""

    departures: tuple[str, ...]
    changes: int
    stopped: int = 0
    """Requests that the guard kept back, so that what followed is not what a person would see."""
    alerts: int = 0

    def __bool__(self) -> bool:
        return bool(self.departures or self.changes)


class Guard:
    def __init__(self, world: World) -> None:
        self._world = world
        self._outside = 0
        """Requests, which the page's DOM need not show."""
        self._stopped = 0
        self._alerts = 0
        self._asked: Counter[tuple[str, str]] = Counter()

    @classmethod
    async def raise_on(cls, page: Page, world: World) -> Guard:
        guard = cls(world)
        await page.context.route("**/*", guard._screen)
        page.on("dialog", guard._dismiss)
        await world.in_console(script("js/guard-page.js"))
        await world.install("js/guard.js")
        await world.in_console(_GUARDED)
        await page.context.add_init_script(_GUARDED)
        await asyncio.gather(
            *(_try(frame, _GUARDED) for frame in page.frames if frame.parent_frame),
            *(_try(each, _NO_SENDING) for each in (*page.workers, *page.context.service_workers)),
        )
        return guard

    async def effects(self, wait_seconds: float = 0) -> Effects:
        return self._with(await self._world.call("takeEffects", wait_seconds * 1000))

    async def aftermath(self, most_seconds: float) -> Effects:
        """As `effects`, where no reaction is awaited. The wait ends as soon as the page is idle."""
        return self._with(await self._world.call("takeEffects", most_seconds * 1000, True))

    def _with(self, inside: dict[str, Any]) -> Effects:
        outside, self._outside = self._outside, 0
        stopped, self._stopped = self._stopped, 0
        alerts, self._alerts = self._alerts, 0
        changes = inside["changes"] + outside + alerts
        return Effects(tuple(inside["departures"]), changes, stopped, alerts)

    async def _screen(self, route: Route) -> None:
        request = route.request
        is_action = bool(_FETCHES.fullmatch(request.resource_type))
        self._outside += is_action
        address = urlsplit(request.url)
        self._asked[address.netloc, address.path] += 1
        is_safe = (
            request.method in _READING
            and self._asked[address.netloc, address.path] <= _MOST_REPEATS
            and not request.is_navigation_request()
            and not sounds_harmful(f"{address.path} {address.query}")
        )
        self._stopped += is_action and not is_safe and request.resource_type != "ping"
        with suppress(Error):
            await (route.continue_() if is_safe else route.abort("aborted"))

    async def _dismiss(self, dialog: Dialog) -> None:
        self._alerts += 1
        with suppress(Error):
            await dialog.dismiss()


async def _try(part: Frame | Worker, expression: str) -> None:
    """A frame that has not loaded never answers, and a worker may have ended."""
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(part.evaluate(expression), _SECONDS_TO_DISARM)
