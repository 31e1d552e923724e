"""Recording which files a page loads, and in which of a dev server's modules a function runs."""

from __future__ import annotations

import asyncio
import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from playwright.async_api import CDPSession, Error, Page, Request, Response

from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.model.usage import Usage

_VITE_CLIENT = "/@vite/client"
"""Vite serves each file as a module of its own, so V8's coverage needs no source map."""
_OF_HOT_RELOADING = "$Refresh"
_SECONDS_TO_ANSWER = 10
_NOT_CONTENT = re.compile(
    r"<(head|script|style|noscript|template)\b.*?</\1>|<!--.*?-->|<[^>]*>", re.DOTALL | re.I
)
_WORDS_OF_A_SHELL = 5


class UsageRecorder:
    """For one tab."""

    def __init__(self, page: Page, cdp: CDPSession, counts_calls: bool) -> None:
        self._page = page
        self._cdp = cdp
        self._counts_calls = counts_calls
        self._loaded: set[str] = set()
        self._evaluated: set[str] = set()
        self._ran: set[str] = set()
        self._ran_before_leaving: set[str] | None = None
        self._counting: asyncio.Task[None] | None = None
        self._is_server_rendered: bool | None = None
        page.on("request", self._on_request)

    @property
    def is_of_vite(self) -> bool:
        return bool(self._counting)

    def count_calls(self) -> asyncio.Task[None]:
        """It begins by itself when the page shows that it is Vite's, which may be too late."""
        self._counting = self._counting or asyncio.create_task(self._count_calls())
        return self._counting

    async def collect(self, document: Response | None) -> None:
        """Before a document is left, since its counts may go with its process."""
        if not self._counting:
            return
        try:
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                await self._counting
                coverage = await self._cdp.send("Profiler.takePreciseCoverage")
        except (Error, TimeoutError):
            self._ran |= self._loaded
            return
        for script in coverage["result"]:
            path = _own_path(script["url"])
            for function in script["functions"] if path else ():
                name, span = function["functionName"], function["ranges"][0]
                if span["count"] and name and _OF_HOT_RELOADING not in name:
                    self._ran.add(path)
                elif span["count"] and not span["startOffset"]:
                    self._evaluated.add(path)
        if document and self._is_server_rendered is None:
            with suppress(Error, TimeoutError):
                html = await asyncio.wait_for(document.body(), _SECONDS_TO_ANSWER)
                words = _NOT_CONTENT.sub(" ", html.decode(errors="replace")).split()
                self._is_server_rendered = len(words) > _WORDS_OF_A_SHELL

    async def leave_route(self, document: Response | None) -> None:
        """What runs from now on is another page's."""
        await self.collect(document)
        self._ran_before_leaving = set(self._ran)

    async def finish(self, document: Response | None) -> Usage:
        await self.collect(document)
        ran = self._ran if self._ran_before_leaving is None else self._ran_before_leaving
        return Usage(
            loaded=frozenset(self._loaded),
            idle=frozenset(self._evaluated - ran),
            visited=frozenset(self._ran - ran),
            is_server_rendered=self._is_server_rendered is not False,
        )

    def stop(self) -> None:
        self._page.remove_listener("request", self._on_request)
        if self._counting:
            self._counting.cancel()

    def _on_request(self, request: Request) -> None:
        if path := _own_path(request.url):
            self._loaded.add(path)
        if path.endswith(_VITE_CLIENT) and self._counts_calls:
            self.count_calls()

    async def _count_calls(self) -> None:
        """A module that ran before this began is not reported, and so is never taken for idle."""
        with suppress(Error):
            await self._cdp.send("Profiler.enable")
            await self._cdp.send("Profiler.startPreciseCoverage", {"callCount": False})


def _own_path(url: str) -> str:
    path = unquote(urlsplit(url).path) if is_loopback(host_of(url)) else ""
    return "" if "/node_modules/" in path else path
