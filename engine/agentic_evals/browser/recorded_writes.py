"""Letting a flow write once. Its later replays get the answers that the server gave the first."""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address

from playwright.async_api import Error, Page, Request, Response, Route

from agentic_evals.browser.data_requests import READING, Call
from agentic_evals.browser.sockets import Exchanges, SocketReplayer
from agentic_evals.browser.traffic import DATA, Recording
from agentic_evals.model.harm import Caution
from agentic_evals.model.routes import pattern_of
from agentic_evals.model.urls import origin_of

_BODY_SECONDS = 5
_NOT_REPLAYED = ("content-encoding", "content-length", "transfer-encoding")

_Key = tuple[object, ...]


@dataclass
class WriteRecording:
    """Of one flow."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Two replays at once would fill one account's basket together."""
    answers: dict[tuple[_Key, int], Recording | None] = field(default_factory=dict)
    """By the request, and how many like it came before. None until it has been answered."""
    exchanges: Exchanges = field(default_factory=dict)
    local_origins: set[str] = field(default_factory=set)
    """Those of its documents that came from this machine or its network."""
    steps: int = 0
    """How many have been taken against the server."""
    has_written: bool = False


class WriteReplayer:
    """Plays a tape to one tab, and records what goes beyond its end."""

    def __init__(self, recording: WriteRecording, caution: Caution) -> None:
        recording.has_written |= bool(recording.exchanges)
        if not recording.has_written:
            recording.answers, recording.steps = {}, 0
        self._recording = recording
        self._caution = caution
        self._counts: Counter[_Key] = Counter()
        self._live: dict[Request, tuple[_Key, int]] = {}
        self._reading: set[asyncio.Task[None]] = set()
        self._taken_before = recording.steps
        self._is_repeat = recording.has_written
        self.sockets = SocketReplayer(recording.exchanges)

    async def attach(self, page: Page) -> None:
        page.on("response", self._on_response)
        await page.context.route("**/*", self._screen)
        await self.sockets.attach(page)
        # Chromium takes a recorded document for a public one, and keeps it from its server.
        for origin in self._recording.local_origins:
            with suppress(Error):
                await page.context.grant_permissions(["local-network-access"], origin=origin)

    def begin_step(self, number: int, loads_page: bool) -> None:
        self._is_repeat = self.sockets.is_repeat = number <= self._taken_before
        self.sockets.is_in_step = not loads_page
        self._recording.steps = max(self._recording.steps, number)

    async def finish(self) -> None:
        self.sockets.is_in_step = False
        if self._reading:
            await asyncio.wait(self._reading)

    async def _screen(self, route: Route) -> None:
        request, recording = route.request, self._recording
        with suppress(Error):
            if request.resource_type not in (*DATA, "document", "ping"):
                return await route.continue_()
            call = Call.of(request)
            intent = call.intent(self._caution)
            reads = intent == "read" or (intent == "unknown" and call.method in READING)
            # What is written holds times and ids that the page makes anew each time.
            key = call.key if reads else (call.method, pattern_of(call.path), *call.operation_names)
            spot = (key, self._counts[key])
            self._counts[key] += 1
            if answer := recording.answers.get(spot):
                status, headers, body = answer
                await route.fulfill(status=status, headers=headers, body=body)
            elif not reads and (self._is_repeat or spot in recording.answers):
                await route.abort("aborted")
            else:
                recording.has_written |= intent != "read"
                recording.answers[spot], self._live[request] = None, spot
                await route.continue_()
        return None

    def _on_response(self, response: Response) -> None:
        is_stream = response.headers.get("content-type", "").startswith("text/event-stream")
        if (spot := self._live.pop(response.request, None)) and not is_stream:
            self._reading.add(task := asyncio.create_task(self._record(response, spot)))
            task.add_done_callback(self._reading.discard)

    async def _record(self, response: Response, spot: tuple[_Key, int]) -> None:
        headers, body = response.headers, None
        reading = asyncio.gather(response.all_headers(), response.body(), return_exceptions=True)
        with suppress(TimeoutError):
            whole, data = await asyncio.wait_for(reading, _BODY_SECONDS)
            headers = headers if isinstance(whole, BaseException) else whole
            body = None if isinstance(data, BaseException) else data
        if response.request.is_navigation_request() and await _is_local(response):
            self._recording.local_origins.add(origin_of(response.url))
        # A redirect has no body, and nor has an answer that the page never read.
        if body is not None or response.request.method not in READING or response.status >= 300:
            kept = {n: v for n, v in headers.items() if n not in _NOT_REPLAYED and n[0] != ":"}
            self._recording.answers[spot] = Recording(response.status, kept, body or b"")


async def _is_local(response: Response) -> bool:
    with suppress(Error, ValueError):
        server = await response.server_addr()
        return bool(server and ip_address(server["ipAddress"].strip("[]")).is_private)
    return False
