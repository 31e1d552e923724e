"""Answering some of a page's requests ourselves, so that the server never hears of them."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from playwright.async_api import Error, Page, Route

from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.request_guard import RequestGuard
from agentic_evals.browser.traffic import DATA, Traffic
from agentic_evals.model.access import Credentials
from agentic_evals.model.troubles import emptied, lengthened

_JSON = "application/json"
_CHANGES = {"empty": emptied, "long text": lengthened}


class Caught(NamedTuple):
    call: Call
    idempotency_key: str | None


@dataclass
class Stub:
    matches: Callable[[Call], bool]
    answer: str
    """A trouble, an HTTP status, or a body in JSON."""
    takes_any_type: bool = False
    """Scripts and images too, by which a form can be sent as well."""
    caught: list[Caught] = field(default_factory=list)
    held: list[Route] = field(default_factory=list)


class Stubs:
    def __init__(
        self, page: Page, traffic: Traffic, requests: RequestGuard, credentials: Credentials
    ) -> None:
        self._page = page
        self._traffic = traffic
        self._requests = requests
        self._credentials = credentials
        self._stubs: list[Stub] = []
        self._is_routed = False

    async def add(self, stub: Stub) -> Stub:
        self._stubs.insert(0, stub)
        if not self._is_routed:
            # A page's routes come before its context's, and so before the guard.
            self._is_routed = True
            await self._page.route("**/*", self._screen)
        return stub

    async def change(self, stub: Stub, answer: str) -> None:
        """For the requests that it holds, too."""
        stub.answer, held, stub.held = answer, stub.held, []
        for route in held:
            with suppress(Error):
                await self._answer(route, stub)

    async def remove(self, stub: Stub) -> None:
        self._stubs.remove(stub)
        await _abort_held(stub)

    async def close(self) -> None:
        """Once the page is closed. Playwright keeps a task for each request that is held."""
        for stub in self._stubs:
            await _abort_held(stub)

    async def _screen(self, route: Route) -> None:
        request, call = route.request, Call.of(route.request)
        is_data = request.resource_type in DATA
        fitting = (
            stub
            for stub in self._stubs
            if is_data or (stub.takes_any_type and not request.is_navigation_request())
            if stub.matches(call)
        )
        with suppress(Error):
            if not (stub := next(fitting, None)):
                return await route.fallback()
            self._traffic.disown(request)
            stub.caught.append(Caught(call, request.headers.get("idempotency-key")))
            await self._answer(route, stub)
        return None

    async def _answer(self, route: Route, stub: Stub) -> None:
        answer = stub.answer
        if answer == "no answer":
            stub.held.append(route)
        elif answer == "error" or answer.isdecimal():
            body = json.dumps({"error": "Internal Server Error", "message": "The request failed."})
            status = int(answer) if answer.isdecimal() else 500
            await route.fulfill(status=status, content_type=_JSON, body=body)
        elif answer in _CHANGES:
            await self._answer_changed(route, answer)
        else:
            await route.fulfill(content_type=_JSON, body=answer)

    async def _answer_changed(self, route: Route, trouble: str) -> None:
        """From the server's earlier answer. Only a read is sent for want of one."""
        request, call = route.request, Call.of(route.request)
        try:
            if recording := await self._traffic.recording_of(call):
                body = recording.body
            elif self._requests.intent_of(call) == "read":
                headers = request.headers | self._credentials.headers_for(call.url)
                body = await (await route.fetch(headers=headers, max_redirects=0)).body()
            else:
                body = b""
            changed = _CHANGES[trouble](json.loads(body))
        except (Error, ValueError):
            await route.abort("failed")
        else:
            await route.fulfill(content_type=_JSON, body=json.dumps(changed))


async def _abort_held(stub: Stub) -> None:
    for route in stub.held:
        with suppress(Error):
            await route.abort("aborted")
