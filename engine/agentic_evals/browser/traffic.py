"""Watching what a page requests, what it is answered, and what goes wrong in it."""

import asyncio
import re
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakSet

from playwright.async_api import Error, Frame, Page, Request, Response, WebError, WebSocket

from agentic_evals.browser.cancellation import Result, Stopped, unless
from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.graphql_requests import errors_in
from agentic_evals.model.errors import Crashed
from agentic_evals.model.evidence import FailedRequest, LoadLog, ScriptError
from agentic_evals.model.secrets import scrubbed
from agentic_evals.model.text import one_line, shorten
from agentic_evals.model.urls import host_of, is_loopback, is_same_site

DATA = ("fetch", "xhr")
_NO_ANSWER = re.compile(r"Failed to fetch|Network ?(Error|request failed)|Request aborted", re.I)
_SECONDS_TO_TIDY = 3
"""A page that has crashed or hangs never answers the calls that would undo a probe's changes."""
_PARTS = ("document", "script", "stylesheet")
# Connections that are meant to stay open, so that waiting for them would be waiting for ever.
_STREAMS = ("eventsource", "websocket", "media", "ping")
_HOT_RELOAD = re.compile(
    r"webpack[_-]hmr|/sockjs-node/|/__vite_ping|/browser-sync/socket|/livereload|[?&]EIO=\d"
)
_VITE_RELOADS = '{"type":"full-reload"'
_VITE_OUTDATED = 504
"""Its answer for a dependency that it has bundled anew since the page began to load."""
_VITE_VERSION = re.compile(r"[?&]v=[\da-f]{8}\b")
_FILE = re.compile(r"^[^?#]*\.(m?js|css|png|jpe?g|gif|svg|webp|avif|woff2?|ttf)($|\?)", re.I)
_DOWNLOAD = re.compile(r"^\s*attachment|application/(octet-stream|zip|gzip|x-)", re.IGNORECASE)
_A_PAGE = "a web page instead"
_MAX_ENTRIES = 500
_LARGEST_RECORDING = 5_000_000
_BODY_SECONDS = 2


def crashed() -> Crashed:
    return Crashed("The browser tab crashed.", "Free some memory, and run again.")


class Recording(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class Traffic:
    def __init__(self, page: Page, only_host: str | None, secrets: tuple[str, ...]) -> None:
        self._secrets = secrets
        self._page = page
        self._only_host = only_host
        self._pending: dict[Request, None] = {}
        self._awaited: dict[Request, None] = {}
        self._calls: dict[Request, Call] = {}
        """The open requests for data that may bring content."""
        self._answered: set[object] = set()
        self._errors: dict[ScriptError, None] = {}
        self.has_stopped = False
        """The guard has failed one of this document's requests."""
        self._failed: dict[object, FailedRequest] = {}
        self._blocked: dict[object, FailedRequest] = {}
        self._unauthorised: dict[str, None] = {}
        self._reading: set[asyncio.Task[None]] = set()
        self._recordings: dict[object, Recording] = {}
        self._read: dict[object, Call] = {}
        self._stubbed: WeakSet[Request] = WeakSet()
        self.active_at = time.monotonic()
        self.polls = False
        """Whether the page asks for the same data again and again, or holds a long poll."""
        self.started = 0
        """How many requests have been worth waiting for."""
        self.document: Response | None = None
        """The answer to the top frame's latest navigation."""
        self.last_navigation = ""
        self.refused_sockets: set[str] = set()
        """The origins that were not connected to, since they would have got the login's cookies."""
        self.outdated = asyncio.Event()
        """Set when a dev server has other code by now, with which the page's no longer works."""
        self._lost = asyncio.Event()
        self._listeners: list[tuple[Any, str, Callable[[Any], None]]] = [
            (page, "request", self._on_request),
            (page, "response", self._on_response),
            (page, "requestfinished", self._on_finish),
            (page, "requestfailed", self._on_failure),
            (page, "websocket", self._on_socket),
            (page, "crash", lambda _: self._lost.set()),
            (page, "close", lambda _: self._lost.set()),
            (page.context, "weberror", self._on_error),
        ]
        for source, event, listener in self._listeners:
            source.on(event, listener)

    def stop(self) -> None:
        for source, event, listener in self._listeners:
            source.remove_listener(event, listener)
        for task in self._reading:
            task.cancel()

    @property
    def pending(self) -> list[str]:
        """The open requests, but for polls."""
        return [scrubbed(request.url, self._secrets) for request in self._pending]

    @property
    def awaited(self) -> list[str]:
        """Those of the open requests that may bring a part of the page."""
        return [scrubbed(request.url, self._secrets) for request in self._awaited]

    @property
    def is_lost(self) -> bool:
        return self._lost.is_set()

    @property
    def unauthorised(self) -> list[str]:
        """The data that was refused for want of a login, and not given on a later try."""
        return list(self._unauthorised)

    def log(self) -> LoadLog:
        return LoadLog(
            tuple(self._errors), tuple(self._failed.values()), tuple(self._blocked.values())
        )

    async def read_answers(self) -> None:
        """Only its body tells of some answers that they are failures."""
        if self._reading:
            await asyncio.wait(self._reading)

    async def recording_of(self, call: Call) -> Recording | None:
        """The latest answer that the server gave to the same request."""
        await self.read_answers()
        return self._recordings.get(call.key)

    async def answers(self) -> list[tuple[Call, Recording | None]]:
        """Each request for data so far, with its answer, or with None if that failed."""
        await self.read_answers()
        failed = {key for key, request in self._failed.items() if request.is_data}
        return [
            (call, None if key in failed else self._recordings[key])
            for key, call in self._read.items()
            if key in failed or key in self._recordings
        ]

    def disown(self, request: Request) -> None:
        """We answer it ourselves, so it is neither waited for nor the app's failure."""
        self._stubbed.add(request)
        self._calls.pop(request, None)
        self._on_end(request)

    async def unless_lost(self, work: Coroutine[Any, Any, Result]) -> Result:
        """Await some work on the page, which would never end by itself if the tab crashed."""
        try:
            return await unless(self._lost, work, _SECONDS_TO_TIDY)
        except Stopped:
            raise crashed() from None

    def blocks(self, url: str) -> bool:
        is_remote = url.startswith(("http:", "https:"))
        return is_remote and self._only_host not in (None, host_of(url))

    def is_own_frame(self, frame: Frame) -> bool:
        is_remote = frame.url.startswith(("http:", "https:"))
        if is_remote or not frame.parent_frame:
            return not is_remote or is_same_site(frame.url, self._page.url)
        return self.is_own_frame(frame.parent_frame)

    def _is_top(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _on_request(self, request: Request) -> None:
        kind, here = request.resource_type, self._page.url
        if self._is_top(request):
            self.last_navigation = request.url
        if kind in _STREAMS or _HOT_RELOAD.search(request.url) or request in self._stubbed:
            return
        is_awaited = kind in (*_PARTS, *DATA) and self.is_own_frame(request.frame)
        if kind == "document":
            is_awaited = self._is_top(request) or is_same_site(request.url, here)
        elif kind in DATA and is_awaited:
            call = Call.of(request)
            if is_awaited := call.may_bring_content(here):
                self._calls[request] = call
                if len(self._read) < _MAX_ENTRIES:
                    self._read.setdefault(call.key, call)
                # The repeat of a request that failed is no poll, but another try.
                if call.is_long_poll or (
                    call.key in self._answered and call.key not in self._failed
                ):
                    self.polls = True
                    return
        self._pending[request] = None
        self.active_at = time.monotonic()
        if is_awaited:
            self._awaited[request] = None
            self.started += 1

    def _on_document(self, response: Response) -> None:
        """A download that a page starts leaves that page where it is."""
        headers = response.headers
        kind = f"{headers.get('content-disposition', '')} {headers.get('content-type', '')}"
        if not (_DOWNLOAD.search(kind) and self._page.url != "about:blank"):
            self.document, self.polls = response, False
            self._pending = {each: None for each in self._pending if each == response.request}
            self._awaited = dict(self._pending)
            self.has_stopped = False
            for record in (self._errors, self._failed, self._blocked, self._unauthorised):
                record.clear()
            self._calls.clear()
            self._answered.clear()

    def _on_response(self, response: Response) -> None:
        request, is_html = response.request, _is_html(response)
        if is_top := self._is_top(request):
            self._on_document(response)
        address = scrubbed(response.url.partition("?")[0], self._secrets)
        if response.status == 401 and host_of(address) == host_of(self._page.url):
            self._unauthorised[address] = None
        elif response.ok:
            self._unauthorised.pop(address, None)
        if call := self._calls.get(request):
            self._answered.add(call.key)
            if response.ok:
                self._failed.pop(call.key, None)
        if response.status == _VITE_OUTDATED and _is_bundled_by_vite(request):
            self.outdated.set()
        if response.status >= 400 and not is_top:
            has_no_api = response.status == 404 and is_html and bool(call and call.expects_data)
            self._record(
                request, call, response.status, is_data=response.status >= 500 or has_no_api
            )
        elif is_html and request.resource_type != "document" and _FILE.search(response.url):
            self._in_background(self._note_fallback(response))
        # A fetch whose body is never read never ends. The page itself tells of one that it reads.
        is_stream = response.headers.get("content-type", "").startswith("text/event-stream")
        if is_stream or request.resource_type == "fetch":
            self._on_end(request)

    def _on_socket(self, socket: WebSocket) -> None:
        def note(message: str | bytes) -> None:
            if isinstance(message, str) and message.startswith(_VITE_RELOADS):
                self.outdated.set()

        if is_loopback(host_of(socket.url)):
            socket.on("framereceived", note)

    def _on_end(self, request: Request) -> None:
        self._awaited.pop(request, None)
        if request in self._pending:
            del self._pending[request]
            self.active_at = time.monotonic()

    def _on_finish(self, request: Request) -> None:
        self._on_end(request)
        if call := self._calls.pop(request, None):
            self._in_background(self._read_answer(request, call))

    def _on_failure(self, request: Request) -> None:
        self._on_end(request)
        call = self._calls.pop(request, None)
        # A page aborts requests on purpose, when it replaces an image or drops a search.
        if request.failure != "net::ERR_ABORTED" and not self._is_top(request):
            self._record(request, call, None, request.failure or "", is_data=True)

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._reading.add(task := asyncio.create_task(work))
        task.add_done_callback(self._reading.discard)

    async def _note_fallback(self, response: Response) -> None:
        """The server of a single-page app answers a missing file with its page, and status 200."""
        if host_of(response.url) != host_of(self._page.url):
            return
        try:
            is_page = _is_page(await asyncio.wait_for(response.body(), _BODY_SECONDS))
        except (Error, TimeoutError):
            # The browser keeps no body for a file that it refused.
            is_page = True
        if is_page:
            self._record(response.request, None, response.status, _A_PAGE)

    async def _read_answer(self, request: Request, call: Call) -> None:
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(_BODY_SECONDS):
                response = await request.response()
                if not (response and response.ok):
                    return
                body = await response.body()
            if call.expects_data and _is_html(response) and _is_page(body):
                self._record(request, call, response.status, _A_PAGE, is_data=True)
            elif call.is_graphql and (errors := errors_in(body)):
                said = f'the GraphQL error "{one_line(shorten(errors.message, 80))}"'
                self._record(request, call, response.status, said, is_data=not errors.is_refusal)
            has_room = call.key in self._recordings or len(self._recordings) < _MAX_ENTRIES
            if has_room and len(body) <= _LARGEST_RECORDING:
                self._recordings[call.key] = Recording(response.status, response.headers, body)

    def _record(
        self,
        request: Request,
        call: Call | None,
        status: int | None,
        failure: str = "",
        is_data: bool = False,
    ) -> None:
        if request in self._stubbed:
            return
        is_blocked = self.blocks(request.url)
        record = self._blocked if is_blocked else self._failed
        if len(record) < _MAX_ENTRIES and not _HOT_RELOAD.search(request.url):
            record[call.key if call else request.url] = FailedRequest(
                scrubbed(request.url, self._secrets),
                request.resource_type,
                status,
                scrubbed(failure, self._secrets),
                is_data and not is_blocked and bool(call and call.is_own(self._page.url)),
                " ".join(operation.name for operation in call.operations) if call else "",
            )

    def _on_error(self, raised: WebError) -> None:
        if self.has_stopped and _NO_ANSWER.search(raised.error.message):
            return
        if raised.page == self._page and len(self._errors) < _MAX_ENTRIES:
            at = raised.location
            source = f"{at['url']}:{at['line'] + 1}:{at['column'] + 1}" if at["url"] else ""
            texts = (raised.error.name or "", raised.error.message, source)
            self._errors[ScriptError(*(scrubbed(text, self._secrets) for text in texts))] = None


def _is_bundled_by_vite(request: Request) -> bool:
    is_local_script = request.resource_type == "script" and is_loopback(host_of(request.url))
    return is_local_script and bool(_VITE_VERSION.search(request.url))


def _is_html(response: Response) -> bool:
    return "text/html" in response.headers.get("content-type", "")


def _is_page(body: bytes) -> bool:
    return body.lstrip().lower().startswith((b"<!d", b"<html"))
