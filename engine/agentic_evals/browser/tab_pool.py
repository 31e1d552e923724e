"""Tabs with nothing in them: new ones, or ones that were wiped after their page was only read.

A wiped tab keeps its process and its compiled scripts, which saves a quarter of a quick scan.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playwright.async_api import Browser, CDPSession, Error, Frame, Page, ProxySettings, Request

from agentic_evals.browser.isolated_world import IsolatedWorld, ScriptFailed, hand_over
from agentic_evals.browser.screen import Screen
from agentic_evals.browser.scripts import script
from agentic_evals.model.terms import Viewport
from agentic_evals.model.urls import origin_of

_BEFORE_THE_PAGE = (
    "js/before-page.js",
    "js/call-sites-page.js",
    "js/timers-page.js",
    "js/clock-page.js",
    "js/deadlines-page.js",
    "js/channels-page.js",
    "js/streams-page.js",
)
_MAX_KEPT = 6
_MAX_USES = 20
"""A renderer's memory grows with each page."""
_WIPE_SECONDS = 2
_WIPE_DELAY_SECONDS = 0.15
"""Unless a page waits for the tab. The last page's result is made first."""
_CLOSE_SECONDS = 10


class Kind(NamedTuple):
    """What cannot be changed once a tab is open."""

    is_insecure: bool
    only_host: str | None
    has_service_workers: bool


@dataclass(eq=False)
class BlankTab:
    """It is alone in its context."""

    page: Page
    kind: Kind
    screen: Screen
    cdp: CDPSession
    """It outlasts the session that each page is read through."""
    uses: int = 0
    origins: set[str] = field(default_factory=set)
    """Of every document that it has asked for since it was blank."""
    cached_for: object = None
    """The review whose files it has in its cache."""
    held: set[str] = field(default_factory=set)
    is_wanted: asyncio.Event = field(default_factory=asyncio.Event)

    async def hold(self, scripts: Iterable[str]) -> None:
        """Have some of our scripts at hand in each of its documents."""
        if missing := set(scripts) - self.held:
            await hand_over(self.cdp, sorted(missing))
            self.held |= missing

    async def keep_files_of(self, review: object, cdp: CDPSession) -> None:
        """Empty the cache unless it is that review's. None is no review's."""
        if self.uses and (review is None or review is not self.cached_for):
            await cdp.send("Network.clearBrowserCache")
            # This empties the renderer's own cache.
            for is_off in (True, False):
                await cdp.send("Network.setCacheDisabled", {"cacheDisabled": is_off})
        self.cached_for = review

    def note(self, request: Request) -> None:
        if request.is_navigation_request():
            self.origins.add(origin_of(request.url))


class TabPool:
    def __init__(self) -> None:
        self._kept: dict[BlankTab, asyncio.Task[bool]] = {}
        """Each with its wiping, the oldest first."""

    async def take(
        self, browser: Browser, kind: Kind, viewport: Viewport, proxy: ProxySettings | None
    ) -> BlankTab:
        """A wiped tab if there is one, even of another size. A new one costs as much as a page."""
        while alike := [each for each in self._kept if each.kind == kind]:
            tab = min(alike, key=lambda each: each.screen.size != viewport)
            tab.is_wanted.set()
            if await self._kept.pop(tab) and await _gets_ready(tab, viewport):
                return tab
            await close(tab.page.context)
        return await _new_tab(browser, kind, viewport, proxy)

    async def keep(self, tab: BlankTab, world: IsolatedWorld) -> None:
        """Wipe a tab for a later page, or close it if it may hold what a wipe would not reach."""
        context = tab.page.context
        tab.uses += 1
        is_alone = len(tab.origins) == len(context.pages) == 1 and not context.service_workers
        if not is_alone or tab.uses >= _MAX_USES:
            await close(context)
            return
        tab.is_wanted.clear()
        self._kept[tab] = asyncio.create_task(_wiped(tab, world))
        if len(self._kept) > _MAX_KEPT:
            oldest = next(iter(self._kept))
            await self._kept.pop(oldest)
            await close(oldest.page.context)

    def forget(self) -> None:
        """Their browser is closing, or has died."""
        while self._kept:
            self._kept.popitem()[1].cancel()


async def _new_tab(
    browser: Browser, kind: Kind, viewport: Viewport, proxy: ProxySettings | None
) -> BlankTab:
    context = await browser.new_context(
        no_viewport=True,
        ignore_https_errors=kind.is_insecure,
        accept_downloads=False,
        proxy=proxy,
        service_workers="allow" if kind.has_service_workers else "block",
    )
    try:
        await context.add_init_script("\n".join(map(script, _BEFORE_THE_PAGE)))
        page = await context.new_page()
        cdp = await context.new_cdp_session(page)
        tab = BlankTab(page, kind, Screen(cdp, viewport), cdp)
        await tab.screen.resize(viewport)
    except BaseException:
        await close(context)
        raise
    tab.page.on("popup", close)
    tab.page.on("request", tab.note)
    return tab


async def _wiped(tab: BlankTab, world: IsolatedWorld) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(tab.is_wanted.wait(), _WIPE_DELAY_SECONDS)
    try:
        async with asyncio.timeout(_WIPE_SECONDS):
            await _leave(tab, world)
            await _clear(tab.page, world.cdp, tab.origins.pop())
    except (Error, ScriptFailed, TimeoutError):
        await close(tab.page.context)
        return False
    return True


async def _gets_ready(tab: BlankTab, viewport: Viewport) -> bool:
    """Its process may have been killed while it waited, as when memory runs short."""
    with suppress(Error, TimeoutError):
        async with asyncio.timeout(_WIPE_SECONDS):
            if tab.screen.size != viewport:
                await tab.screen.resize(viewport)
            return await _runs(tab, "0")
    return False


async def _runs(tab: BlankTab, source: str) -> bool:
    """Playwright's own way would first install its helpers."""
    return "exceptionDetails" not in await tab.cdp.send("Runtime.evaluate", {"expression": source})


async def _leave(tab: BlankTab, world: IsolatedWorld) -> None:
    """A page may store things as it goes. A blank that it opens itself shares its storage."""
    has_left = asyncio.Event()

    def note(frame: Frame) -> None:
        if frame.url == "about:blank":
            has_left.set()

    # Cancelled as it begins, Playwright's expect_event leaves a task that later logs a traceback.
    tab.page.on("framenavigated", note)
    try:
        await world.call("leavePage")
        await has_left.wait()
    finally:
        tab.page.remove_listener("framenavigated", note)
    if not await _runs(tab, "sessionStorage.clear(); window.name = ''"):
        raise ScriptFailed("Its storage is out of reach.")


async def _clear(page: Page, cdp: CDPSession, origin: str) -> None:
    await asyncio.gather(
        page.context.clear_cookies(),
        cdp.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"}),
        cdp.send("Page.resetNavigationHistory"),
    )
    await cdp.detach()


async def close(thing: Any) -> None:
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(thing.close(), _CLOSE_SECONDS)
