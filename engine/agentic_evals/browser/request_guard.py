"""Letting a page read, and keeping it from writing, while it is pressed and clicked."""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urldefrag, urlsplit

from playwright.async_api import Dialog, Error, Frame, Page, Request, Route, Worker

from agentic_evals.browser.data_requests import READING, Call, Intent
from agentic_evals.browser.traffic import DATA, Traffic
from agentic_evals.model.access import Access
from agentic_evals.model.secrets import scrubbed

GUARDED = 'void dispatchEvent(new Event("agentic-evals:guarded"))'
_NO_SENDING = "void (WebSocket.prototype.send = () => {})"
_SECONDS_TO_DISARM = 2
_MAX_REPEATS = 30
"""Of one read, so that putting the clock forward does not send an hour's polls."""
_NOT_REPLAYED = ("content-encoding", "content-length", "set-cookie", "transfer-encoding")


class Stop(NamedTuple):
    """Something for the app's own back end that was kept back."""

    what: str
    may_be_read: bool


class RequestGuard:
    def __init__(self, page: Page, traffic: Traffic, access: Access, has_login: bool) -> None:
        self._page = page
        self._traffic = traffic
        self._access = access
        self._has_login = has_login
        self._repeats: Counter[object] = Counter()
        self.is_up = False
        self.may_load: str | None = None
        """While the page is being loaded again, its address."""
        self.has_let_through = False
        """Whether a read by POST was passed or answered."""
        self.actions = 0
        """How many requests were made that the page's DOM need not show."""
        self.alerts = 0
        self.stops: list[Stop] = []
        self._blamed: set[Stop] = set()

    async def close_channels(self) -> None:
        """Keep the top document's sockets and workers from sending."""
        await _try(self._page.main_frame, GUARDED)

    async def go_up(self) -> None:
        if self.is_up:
            return
        self.is_up, page = True, self._page
        await page.context.route("**/*", self._screen)
        page.on("dialog", self._dismiss)
        await page.context.add_init_script(GUARDED)
        await asyncio.gather(
            *(_try(frame, GUARDED) for frame in page.frames if frame.parent_frame),
            *(_try(each, _NO_SENDING) for each in (*page.workers, *page.context.service_workers)),
        )

    def forget_repeats(self) -> None:
        self._repeats.clear()

    def caused_since(self, count: int) -> list[Stop]:
        """The stops after some number of them, but for those that the page also makes by itself."""
        usual = set(self.stops[:count]) - self._blamed
        caused = [stop for stop in dict.fromkeys(self.stops[count:]) if stop not in usual]
        self._blamed.update(caused)
        return caused

    def intent_of(self, call: Call) -> Intent:
        return call.intent(self._access.caution(self._has_login and call.is_own(self._page.url)))

    async def _screen(self, route: Route) -> None:
        request, call = route.request, Call.of(route.request)
        self.actions += request.resource_type in (*DATA, "document", "ping")
        intent = self.intent_of(call)
        read = (urlsplit(call.url).netloc, call.path, *call.operation_names)
        self._repeats[read] += 1
        may_go = intent == "read" and self._repeats[read] <= _MAX_REPEATS
        with suppress(Error):
            if request.is_navigation_request():
                is_asked = urldefrag(self.may_load or "").url == call.url
                is_harmless = call.method in READING and (is_asked or intent != "write")
                may_go = bool(self.may_load) and is_harmless
            elif not (may_go and call.method in READING) and await self._replay(route, call):
                self.has_let_through = True
                return
            self.has_let_through |= may_go and call.method not in READING
            if not may_go and self._is_for_app(request, call):
                what = scrubbed(f"{call.method} {call.path}", self._access.secrets)
                is_open = intent != "write" and not request.is_navigation_request()
                self.stops.append(Stop(what, may_be_read=is_open))
            self._traffic.has_stopped |= not may_go
            await (route.continue_() if may_go else route.abort("aborted"))

    async def _replay(self, route: Route, call: Call) -> bool:
        """Answer as the server did before, so that it never hears of the repeat."""
        if not (recording := await self._traffic.recording_of(call)):
            return False
        headers = {n: value for n, value in recording.headers.items() if n not in _NOT_REPLAYED}
        await route.fulfill(status=recording.status, headers=headers, body=recording.body)
        return True

    def _is_for_app(self, request: Request, call: Call) -> bool:
        return request.resource_type in (*DATA, "document") and call.is_own(self._page.url)

    async def _dismiss(self, dialog: Dialog) -> None:
        self.alerts += 1
        with suppress(Error):
            await dialog.dismiss()


async def _try(part: Frame | Worker, expression: str) -> None:
    """A frame that has not loaded never answers, and a worker may have ended."""
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(part.evaluate(expression), _SECONDS_TO_DISARM)
