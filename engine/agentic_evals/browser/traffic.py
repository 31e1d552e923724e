"""Watching what a page requests, and what goes wrong in it."""

import asyncio
import re
import time
from collections.abc import Callable, Coroutine
from typing import Any

from playwright.async_api import Error, Page, Request, Response, WebError

from agentic_evals.browser.racing import Result, Stopped, unless
from agentic_evals.model.errors import Crashed
from agentic_evals.model.evidence import FailedRequest, LoadLog, ScriptError
from agentic_evals.model.secrets import scrubbed
from agentic_evals.model.urls import host_of

# Connections that are meant to stay open, so that waiting for them would be waiting for ever.
_STREAMS = ("eventsource", "websocket", "media", "ping")
_HOT_RELOAD = re.compile(
    r"webpack[_-]hmr|/sockjs-node/|/__vite_ping|/browser-sync/socket|/livereload|[?&]EIO=\d"
)
_FILE = re.compile(r"^[^?#]*\.(m?js|css|png|jpe?g|gif|svg|webp|avif|woff2?|ttf)($|\?)", re.I)
_DOWNLOAD = re.compile(r"^\s*attachment|application/(octet-stream|zip|gzip|x-)", re.IGNORECASE)
_MOST_ENTRIES = 500


def crashed() -> Crashed:
    return Crashed("The browser tab crashed.", "Free some memory, and run again.")


class Traffic:
    def __init__(self, page: Page, only_host: str | None, secrets: tuple[str, ...]) -> None:
        self._secrets = secrets
        self._page = page
        self._only_host = only_host
        self._pending: dict[Request, None] = {}
        self._errors: dict[ScriptError, None] = {}
        self._failed: dict[str, FailedRequest] = {}
        self._blocked: dict[str, FailedRequest] = {}
        self._unauthorised: dict[str, None] = {}
        self._pages_for_files: list[Response] = []
        self.active_at = time.monotonic()
        self.document: Response | None = None
        """The answer to the top frame's latest navigation."""
        self.last_navigation = ""
        self._lost = asyncio.Event()
        self._listeners: list[tuple[Any, str, Callable[[Any], None]]] = [
            (page, "request", self._on_request),
            (page, "response", self._on_response),
            (page, "requestfinished", self._on_end),
            (page, "requestfailed", self._on_failure),
            (page, "crash", lambda _: self._lost.set()),
            (page, "close", lambda _: self._lost.set()),
            (page.context, "weberror", self._on_error),
        ]
        for source, event, listener in self._listeners:
            source.on(event, listener)

    def stop(self) -> None:
        for source, event, listener in self._listeners:
            source.remove_listener(event, listener)

    @property
    def pending(self) -> list[str]:
        return [scrubbed(request.url, self._secrets) for request in self._pending]

    @property
    def is_lost(self) -> bool:
        return self._lost.is_set()

    @property
    def unauthorised(self) -> list[str]:
        """The data that was refused for want of a login, and not given on a later try."""
        return list(self._unauthorised)

    async def note_fallbacks(self) -> None:
        """The server of a single-page app answers a missing file with its page, and status 200."""
        for response in self._pages_for_files:
            request = response.request
            if request.resource_type == "document" or host_of(request.url) != host_of(
                self._page.url
            ):
                continue
            try:
                is_page = (
                    (await asyncio.wait_for(response.body(), 2))
                    .lstrip()
                    .lower()
                    .startswith((b"<!d", b"<html"))
                )
            except (Error, TimeoutError):
                # The browser keeps no body for a file that it refused.
                is_page = True
            if is_page:
                self._record(request, response.status)

    def log(self) -> LoadLog:
        return LoadLog(
            tuple(self._errors), tuple(self._failed.values()), tuple(self._blocked.values())
        )

    async def unless_lost(self, work: Coroutine[Any, Any, Result]) -> Result:
        """Await some work on the page, which would never end by itself if the tab crashed."""
        try:
            return await unless(self._lost, work)
        except Stopped:
            raise crashed() from None

    def blocks(self, url: str) -> bool:
        is_remote = url.startswith(("http:", "https:"))
        return is_remote and self._only_host not in (None, host_of(url))

    def _is_top(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _on_request(self, request: Request) -> None:
        if self._is_top(request):
            self.last_navigation = request.url
        if request.resource_type not in _STREAMS and not _HOT_RELOAD.search(request.url):
            self._pending[request] = None
            self.active_at = time.monotonic()

    def _on_document(self, response: Response) -> None:
        """A download that a page starts leaves that page where it is."""
        headers = response.headers
        kind = f"{headers.get('content-disposition', '')} {headers.get('content-type', '')}"
        if not (_DOWNLOAD.search(kind) and self._page.url != "about:blank"):
            self.document = response
            self._pending = {each: None for each in self._pending if each == response.request}
            for record in (self._errors, self._failed, self._blocked, self._unauthorised):
                record.clear()
            self._pages_for_files.clear()

    def _on_response(self, response: Response) -> None:
        if self._is_top(response.request):
            self._on_document(response)
        address = scrubbed(response.url.partition("?")[0], self._secrets)
        if response.status == 401 and host_of(address) == host_of(self._page.url):
            self._unauthorised[address] = None
        elif response.ok:
            self._unauthorised.pop(address, None)
        is_part = not self._is_top(response.request)
        if is_part and response.status >= 400:
            self._record(response.request, response.status)
        elif (
            is_part
            and "text/html" in response.headers.get("content-type", "")
            and _FILE.search(response.url)
        ):
            self._pages_for_files.append(response)
        if response.headers.get("content-type", "").startswith("text/event-stream"):
            self._on_end(response.request)

    def _on_end(self, request: Request) -> None:
        if request in self._pending:
            del self._pending[request]
            self.active_at = time.monotonic()

    def _on_failure(self, request: Request) -> None:
        self._on_end(request)
        # A page aborts requests on purpose, when it replaces an image or drops a search.
        if request.failure != "net::ERR_ABORTED" and not self._is_top(request):
            self._record(request, None)

    def _record(self, request: Request, status: int | None) -> None:
        record = self._blocked if self.blocks(request.url) else self._failed
        if len(record) < _MOST_ENTRIES and not _HOT_RELOAD.search(request.url):
            failed = FailedRequest(
                scrubbed(request.url, self._secrets),
                request.resource_type,
                status,
                request.failure or "",
            )
            record.setdefault(request.url, failed)

    def _on_error(self, raised: WebError) -> None:
        if raised.page == self._page and len(self._errors) < _MOST_ENTRIES:
            at = raised.location
            source = f"{at['url']}:{at['line'] + 1}:{at['column'] + 1}" if at["url"] else ""
            texts = (raised.error.name or "", raised.error.message, source)
            self._errors[ScriptError(*(scrubbed(each, self._secrets) for each in texts))] = None
