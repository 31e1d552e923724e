"""A review's browser, which opens each page in a blank tab."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import Error

from agentic_evals.browser import find
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.browser.chromium import Chromium
from agentic_evals.browser.credentials import intercept, session_storage, state_of, store_in
from agentic_evals.browser.fetching import Fetcher
from agentic_evals.browser.flow_replay import Replay
from agentic_evals.browser.link_response import Answer
from agentic_evals.browser.load import Loaded, Loader
from agentic_evals.browser.recorded_data import play_back
from agentic_evals.browser.recorded_writes import WriteRecording, WriteReplayer
from agentic_evals.browser.scripts import FIRST_SCRIPTS, NAMES
from agentic_evals.browser.sockets import keep_cookies_from_sockets
from agentic_evals.browser.tab import Tab
from agentic_evals.browser.tab_pool import Kind, close
from agentic_evals.browser.traffic import Traffic, crashed
from agentic_evals.browser.usage import UsageRecorder
from agentic_evals.browser.walls import Walls
from agentic_evals.model.access import Access, BrowserState, Credentials
from agentic_evals.model.errors import NoPage, NotReviewed
from agentic_evals.model.flows import FlowState, Footprint
from agentic_evals.model.harm import Caution, Link, leads_to_harm
from agentic_evals.model.plan import Options
from agentic_evals.model.routes import is_for_signing_in
from agentic_evals.model.secrets import scrubbed
from agentic_evals.model.snapshots import Snapshot
from agentic_evals.model.terms import Viewport
from agentic_evals.model.urls import host_of, origin_of
from agentic_evals.model.usage import Usage

_DESKTOP = Viewport(1280, 800)
_SECONDS_TO_GET_READY = 60


class Links(NamedTuple):
    url: str
    found: list[tuple[str, Link]]


@dataclass(frozen=True, eq=False)
class Preload:
    """What a review may do ahead, or once for all its pages."""

    scripts: tuple[str, ...] = ()
    """To install while a page is awaited."""
    shares_files: bool = False
    """If it times no load, its pages share the files that they have loaded, and its scripts."""
    reads_names: bool = True
    """Elements are described with their roles and names, which costs time."""
    expects_vite: bool = False
    """Calls are counted from the first page's start, which is sure to be in time."""


class Browser:
    """Use with `async with`. Given warm browsers it takes one of them, and leaves it running."""

    def __init__(
        self,
        options: Options,
        pool: BrowserPool | None = None,
        access: Access | None = None,
        preload: Preload | None = None,
    ) -> None:
        self._preload = preload or Preload()
        self._options = options
        self._access = access or Access()
        self._pool = pool or BrowserPool()
        self._is_own = not pool
        self._answers: dict[str, Answer] = {}
        self._of_vite: set[str] = set()
        """The origins that are known to be its dev servers."""
        self._recordings: defaultdict[str, WriteRecording] = defaultdict(WriteRecording)

    async def __aenter__(self) -> Browser:
        blocking, endpoint = self._options.block_external, self._access.browser_endpoint
        self.chromium: Chromium = await self._pool.chromium(blocking, endpoint)
        await self.chromium.answering()
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._is_own:
            await self._pool.close()

    @asynccontextmanager
    async def open(
        self,
        url: str,
        viewport: Viewport,
        selectors: tuple[str, ...] = (),
        flow: FlowState | None = None,
        trail: list[Footprint] | None = None,
        installs_ahead: bool = True,
        at_wall: Callable[[Tab], Awaitable[None]] | None = None,
        used: Callable[[Usage], None] | None = None,
        as_of: Snapshot | None = None,
        is_wary: bool = False,
        outdated: Callable[[], None] | None = None,
    ) -> AsyncIterator[Tab]:
        """Load a page, or replay a flow from it, and bring it to rest. Raises NotReviewed.

        `at_wall` is given the page while a dialog blocks it, before that is closed. `used` is
        told in the end which files the page used. With `as_of`, it gets that data and that time.
        `outdated` is called in the end if the dev server replaced the page's code meanwhile.
        """
        credentials = self._credentials(url, flow)
        is_wary |= credentials.signs_in and not flow
        async with self._loader(url, viewport, credentials, flow, is_wary, outdated) as loader:

            def tab_of(loaded: Loaded) -> Tab:
                fetcher = self._fetcher(loader, loaded.url, credentials)
                tab = Tab(loader, loaded, viewport, self._options, selectors, fetcher)
                tab.reads_names = self._preload.reads_names
                return tab

            async def show_wall(loaded: Loaded) -> None:
                if at_wall:
                    await at_wall(tab_of(loaded))

            if used:
                # A flow goes from one document to the next, and the counts of calls would be lost.
                loader.usage = UsageRecorder(loader.page, loader.cdp, counts_calls=not flow)
                if (self._preload.expects_vite or origin_of(url) in self._of_vite) and not flow:
                    await loader.usage.count_calls()
            if as_of:
                await play_back(loader.page, url, as_of)
            if flow:
                loaded = await self._replay(
                    loader, credentials, flow, url, [] if trail is None else trail
                )
            else:
                scripts = self._preload.scripts if installs_ahead else ()
                loaded = await loader.load(url, scripts, show_wall)
            if loader.usage and loader.usage.is_of_vite:
                self._of_vite.add(origin_of(url))
            # Root is told once, by the command. For anyone else it comes as a surprise.
            if not (self.chromium.is_sandboxed or find.is_root()):
                loaded = replace(loaded, notes=(*loaded.notes, find.UNSANDBOXED))
            yield (tab := tab_of(loaded))
            if used and loader.usage:
                used(await loader.usage.finish(loader.traffic.document))
            loader.only_read = None if flow or as_of or tab.is_disturbed else loaded.world

    async def _replay(
        self,
        loader: Loader,
        credentials: Credentials,
        flow: FlowState,
        url: str,
        trail: list[Footprint],
    ) -> Loaded:
        recording = self._recordings[flow.flow]
        async with recording.turn:
            player = WriteReplayer(recording, self._access.caution(has_login=True))
            if not flow.repeats:
                await player.attach(loader.page)
            try:
                await Replay(loader, credentials, flow, url, trail, player).run()
                return await loader.rest()
            finally:
                await player.finish()

    async def links(self, url: str) -> Links:
        """Load a page for its links."""

        async with self._loader(url, _DESKTOP, self._credentials(url), is_wary=True) as loader:
            loaded = await loader.load(url)
            await loader.masker.lift()
            await loaded.world.install(*NAMES, "js/links.js")
            links = await loader.traffic.unless_lost(loaded.world.call("linksToCrawl"))
            loader.only_read = loaded.world
            return Links(loaded.url, [(href, Link(**facts)) for href, facts in links])

    async def fetch(self, url: str) -> tuple[int, bytes]:
        credentials = self._credentials(url)
        async with self._loader(url, _DESKTOP, credentials) as loader:
            return await self._fetcher(loader, url, credentials).file(url)

    async def sign_in(self, url: str, flow: FlowState, trail: list[Footprint]) -> BrowserState:
        """The state in which a flow leaves the browser."""
        credentials = self._credentials(url, flow)
        async with self._loader(url, _DESKTOP, credentials, is_signing_in=True) as loader:
            await Replay(loader, credentials, flow, url, trail).run()
            if await loader.walls.shows_form(await loader.settle()):
                raise NotReviewed(
                    f"The flow {flow.flow} ended on the sign-in form.",
                    "Check its secrets, or end it with a wait for what only a user sees.",
                )
            state = await state_of(loader.page.context, await session_storage(loader.page))
            return state.of(credentials.origins)

    def _credentials(self, url: str, flow: FlowState | None = None) -> Credentials:
        for key in (flow.digest if flow else None, origin_of(url)):
            if refusal := self._access.refusals.get(key or ""):
                raise NotReviewed(refusal)
        credentials = self._access.for_url(url)
        return credentials.signed_out() if flow and flow.signed_out else credentials

    def _fetcher(self, loader: Loader, url: str, credentials: Credentials) -> Fetcher:
        # How a link answers depends on who asks.
        answers = self._answers if credentials == self._access.for_url(url) else {}
        requests = loader.page.context.request
        return Fetcher(requests, url, answers, credentials, self._access)

    def caution(self, url: str) -> Caution:
        return self._access.caution(self._access.for_url(url).may_act)

    @asynccontextmanager
    async def _loader(
        self,
        url: str,
        viewport: Viewport,
        credentials: Credentials,
        flow: FlowState | None = None,
        is_wary: bool = False,
        outdated: Callable[[], None] | None = None,
        is_signing_in: bool = False,
    ) -> AsyncIterator[Loader]:
        """If the tab or the browser dies meanwhile, this ends in Crashed, whatever else failed.

        If it is wary, the page cannot redirect to what sounds like signing out or deleting.
        """
        options, access, stopped = self._options, self._access.at(url), []

        def stops(address: str) -> bool:
            is_harmful = _sounds_harmful(address) and not _sounds_harmful(url)
            if is_harmful := is_harmful and bool(self.caution(url).against(address)):
                stopped.append(address)
            return is_harmful

        browser = await self.chromium.running()
        only_host = host_of(url) if options.block_external else None
        # What a service worker requests is not intercepted.
        is_intercepted = bool(credentials.headers or credentials.has_cookies)
        kind = Kind(options.insecure, only_host, has_service_workers=not is_intercepted)
        blank = traffic = loader = only_read = None
        try:
            async with _in_time():
                blank = await self.chromium.blank_tab(kind, viewport)
                page = blank.page
                await store_in(page.context, credentials)
                traffic = Traffic(page, only_host, access.secrets)
                cdp = await page.context.new_cdp_session(page)
                sharer = self._preload if self._preload.shares_files else None
                await traffic.unless_lost(blank.keep_files_of(sharer, cdp))
                if sharer:
                    await traffic.unless_lost(blank.hold([*FIRST_SCRIPTS, *sharer.scripts]))
                await traffic.unless_lost(intercept(cdp, credentials, stops if is_wary else None))
                refused = traffic.refused_sockets.add
                await traffic.unless_lost(keep_cookies_from_sockets(page, credentials, refused))
            signed_out = options.signed_out or bool(flow and flow.signed_out)
            walls = Walls(access, credentials.signs_in, signed_out, is_signing_in)
            loader = Loader(page, cdp, blank.screen, traffic, walls, credentials, options.timeout)
            yield loader
        except (NotReviewed, Error) as error:
            if traffic and traffic.last_navigation in stopped:
                path = urlsplit(traffic.last_navigation).path
                message = f"It redirects to {path}, which sounds like signing out or deleting."
                remedy = "That address was not opened. If the login has expired, renew it."
                raise NoPage(scrubbed(message, access.secrets), remedy) from None
            if isinstance(error, NotReviewed):
                error.args = (scrubbed(str(error), access.secrets),)
                error.message = scrubbed(error.message, access.secrets)
            if browser.is_connected() and not (traffic and traffic.is_lost):
                raise
            raise crashed() from None
        else:
            if traffic.is_lost:
                raise crashed()
            is_private = is_intercepted or credentials.signs_in or access.mask or access.secrets
            only_read = None if is_private or loader.requests.is_up else loader.only_read
        finally:
            if loader and loader.usage:
                loader.usage.stop()
            if outdated and loader and loader.was_outdated:
                outdated()
            if blank and traffic and only_read:
                traffic.stop()
                await self.chromium.tabs.keep(blank, only_read)
            elif blank:
                await close(blank.page.context)
                if loader:
                    await close(loader.stubs)


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    """A tab that does not get ready is as good as crashed, so its page is tried once more."""
    try:
        async with asyncio.timeout(_SECONDS_TO_GET_READY):
            yield
    except TimeoutError:
        raise crashed() from None


def _sounds_harmful(url: str) -> bool:
    """A sign-in page is often told why in its query."""
    return leads_to_harm(url) and not is_for_signing_in(url)
