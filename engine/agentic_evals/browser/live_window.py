"""A browser's window in which a person looks at one view after another, under the guard.

The guard is up before the first page loads, since a person may click at any moment. One tab
serves every view, because each new window would take the keyboard from the terminal.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import Error, Locator

from agentic_evals.browser.guarded_steps import GuardedSteps
from agentic_evals.browser.isolated_world import ScriptFailed
from agentic_evals.browser.launch import Browser
from agentic_evals.browser.load import Loaded, Loader
from agentic_evals.browser.locators import explained
from agentic_evals.browser.request_guard import RequestGuard
from agentic_evals.browser.stubs import Stubs
from agentic_evals.browser.tab import Tab
from agentic_evals.model.access import Credentials
from agentic_evals.model.errors import NotReviewed, StepFailed
from agentic_evals.model.flows import FlowState, FlowStep
from agentic_evals.model.secrets import scrubbed, variables_in
from agentic_evals.model.terms import Viewport
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import is_same_origin, origin_of

_TOOLBAR_HEIGHT = 90
_RESET_STORAGE = """(origins) => {
    sessionStorage.clear();
    localStorage.clear();
    const own = origins.find((each) => each.origin === location.origin);
    for (const { name, value } of own?.localStorage ?? []) localStorage.setItem(name, value);
}"""
_CLICK = """(element) => {
    const box = element.getBoundingClientRect();
    const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
    const hit = element.getRootNode().elementFromPoint(clientX, clientY);
    const target = element.contains(hit) ? hit : element;
    const send = (Kind, type, buttons) => target.dispatchEvent(new Kind(type, {
        bubbles: true, cancelable: true, composed: true, view: window, clientX, clientY, buttons,
        detail: 1, pointerId: 1, pointerType: "mouse", isPrimary: true,
    }));
    if (send(PointerEvent, "pointerdown", 1) && send(MouseEvent, "mousedown", 1)) element.focus();
    send(PointerEvent, "pointerup", 0);
    send(MouseEvent, "mouseup", 0);
    send(PointerEvent, "click", 0);
}"""


@dataclass(frozen=True)
class View:
    url: str
    viewport: Viewport
    steps: tuple[FlowStep, ...] = ()
    flow: FlowState | None = None
    is_of_wall: bool = False
    """It is of a dialog that blocks the page, which a load would close."""


class _QuietSteps(GuardedSteps):
    async def _click(self, element: Locator, milliseconds: float) -> None:
        """By events, since a real press would take the keyboard from the terminal."""
        await element.hover(timeout=milliseconds)
        await element.evaluate(_CLICK, timeout=milliseconds)


class _AtWall(Exception):
    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded


class LiveWindow(Browser):
    """Use with `async with`, and a pool whose browsers have windows."""

    async def __aenter__(self) -> LiveWindow:
        self.closed = asyncio.Event()
        """The person has closed it."""
        self._stack = AsyncExitStack()
        self._visitor: tuple[str, Credentials, bool] | None = None
        self._steps: GuardedSteps | None = None
        await super().__aenter__()
        return self

    async def __aexit__(self, *details: object) -> None:
        await self._close_tab()
        await super().__aexit__(*details)

    async def go_to(self, view: View) -> str:
        """From a fresh load. Gives what fell short, if anything did. Raises NotReviewed."""
        self._steps = None
        try:
            await self._blank_tab(view)
            self._steps = steps = _QuietSteps(await self._load(view))
            await steps.begin()
            shortfall = self._unanswered()
            try:
                shortfall = await self._take_steps(steps, view) or shortfall
            except StepFailed as failure:
                shortfall = f"{shortfall} The step {failure.message}".strip()
            await steps.tab.masker.lift()
            await steps.tab.top.world.install("js/live-window.js")
            await steps.tab.top.world.call("allowRouting", "any")
            await steps.tab.top.world.call("showTyping")
            return shortfall
        except (NotReviewed, Error, ScriptFailed) as error:
            self._steps = None
            said = scrubbed(explained(error), self._access.secrets)
            raise NotReviewed(said, self._unanswered() if self._visitor else "") from None

    async def outline(self, selectors: Sequence[str], caption: str) -> bool:
        """Whether the element is there. Each selector but the last names a host or a frame."""
        with suppress(Error, ScriptFailed, TimeoutError):
            async with asyncio.timeout(self._options.timeout):
                world = self._steps.tab.top.world if self._steps else None
                return bool(world and await world.call("outline", selectors, caption))
        return False

    async def _blank_tab(self, view: View) -> None:
        """With nothing left of the last view: no stub, no theme and nothing that it stored."""
        credentials = self._credentials(view.url, view.flow)
        visitor = (origin_of(view.url), credentials, bool(view.flow))
        if visitor != self._visitor or self._tab.traffic.is_lost:
            await self._open_tab(view, credentials)
            self._visitor = visitor
        else:
            await self._wipe(origin_of(view.url), credentials)
        loader, (width, height) = self._tab, view.viewport
        loader.stubs = Stubs(loader.page, loader.traffic, loader.requests, credentials)
        loader.requests.stops.clear()
        loader.requests.forget_repeats()
        await loader.screen.resize(view.viewport)
        # A window that is maximised or tiled keeps its size, and the page still has its width.
        with suppress(Error):
            window = await loader.cdp.send("Browser.getWindowForTarget")
            bounds = {"width": width, "height": height + _TOOLBAR_HEIGHT}
            await loader.cdp.send(
                "Browser.setWindowBounds", {"windowId": window["windowId"], "bounds": bounds}
            )

    async def _wipe(self, origin: str, credentials: Credentials) -> None:
        """Playwright would restore a login in another tab, which takes the keyboard too."""
        page = self._tab.page
        stored: Any = credentials.state.as_data()
        with suppress(Error):
            await page.evaluate(_RESET_STORAGE, stored.get("origins", []))
        await page.goto("about:blank")
        await page.unroute_all(behavior="ignoreErrors")
        await page.emulate_media(color_scheme="light")
        if not credentials.state.origins:
            everything = {"origin": origin, "storageTypes": "all"}
            await self._tab.cdp.send("Storage.clearDataForOrigin", everything)
        await page.context.clear_cookies()
        await page.context.add_cookies(self._cookies)

    async def _open_tab(self, view: View, credentials: Credentials) -> None:
        await self._close_tab()
        opening = self._loader(view.url, view.viewport, credentials, view.flow, is_wary=True)
        self._tab: Loader = await self._stack.enter_async_context(opening)
        loader = self._tab
        self._cookies: Any = await loader.page.context.cookies()
        if view.flow:
            # A flow's steps are meant to act, so they are trusted as little as with a login.
            loader.requests = RequestGuard(loader.page, loader.traffic, loader.access, True)
        await loader.requests.go_up()
        await self._refuse_other_tabs(loader)
        # The review's pages had no scrollbar to take from their width.
        await loader.cdp.send("Emulation.setScrollbarsHidden", {"hidden": True})

        def note_closed(_: object) -> None:
            self.closed.set()

        loader.page.on("close", note_closed)
        self._stack.callback(loader.page.remove_listener, "close", note_closed)

    async def _refuse_other_tabs(self, loader: Loader) -> None:
        """A link that is opened in a new tab is requested before Playwright's routes are there."""
        own = (await loader.cdp.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        cdp = await (await self.chromium.running()).new_browser_cdp_session()
        self._stack.push_async_callback(cdp.detach)

        async def screen(paused: Any) -> None:
            request, frame = {"requestId": paused["requestId"]}, paused["frameId"]
            with suppress(Error):
                targets = (await cdp.send("Target.getTargets"))["targetInfos"]
                # A tab has the id of its top frame.
                tabs = {target["targetId"] for target in targets if target["type"] == "page"}
                if frame == own or (frame not in tabs and loader.requests.may_load):
                    await cdp.send("Fetch.continueRequest", request)
                    return
                await cdp.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
                if frame in tabs:
                    await cdp.send("Target.closeTarget", {"targetId": frame})

        cdp.on("Fetch.requestPaused", screen)
        documents = {"urlPattern": "http*", "resourceType": "Document"}
        await cdp.send("Fetch.enable", {"patterns": [documents]})

    async def _close_tab(self) -> None:
        self._visitor = None
        with suppress(NotReviewed, Error):
            await self._stack.aclose()

    async def _load(self, view: View) -> Tab:
        async def stop(loaded: Loaded) -> None:
            raise _AtWall(loaded)

        loader, url = self._tab, view.url
        if view.flow and view.steps and view.steps[0].verb == "navigate":
            url = self._address(view.steps[0], view)
        loader.requests.may_load = url
        try:
            loaded = await loader.load(url, at_wall=stop if view.is_of_wall else None)
        except _AtWall as wall:
            loaded = wall.loaded
        finally:
            loader.requests.may_load = None
        fetcher = self._fetcher(loader, loaded.url, self._credentials(url, view.flow))
        if view.flow:
            fetcher.caution = self._access.caution(has_login=True)
        return Tab(loader, loaded, view.viewport, self._options, (), fetcher)

    async def _take_steps(self, steps: GuardedSteps, view: View) -> str:
        """Names the first step that the guard held back, if it held any."""
        held = []
        for step in view.steps:
            if view.flow and view.flow.digest and variables_in(str(step.target), step.value):
                raise StepFailed(f"{step} reads a secret, so the replay ends there.")
            address = self._address(step, view) if view.flow and step.verb == "navigate" else None
            if address and address != steps.tab.page.url and step is not view.steps[0]:
                steps.tab = await steps.tab.moved_to(address, expects_trouble=True)
                await steps.begin()
            elif blocked := (await steps.take(step)).blocked:
                held.append(f"The guard held back the step {step}: {blocked}.")
        return held[0] if held else ""

    def _address(self, step: FlowStep, view: View) -> str:
        url = urljoin(view.url, str(step.target))
        doubt = self._access.caution(has_login=True).against(url)
        if doubt or variables_in(url) or not is_same_origin(url, view.url):
            raise StepFailed(f"{step} may write or leave the app, so the replay ends there.")
        return url

    def _unanswered(self) -> str:
        if reads := some_of(stop.what for stop in self._tab.requests.stops if stop.may_be_read):
            return (
                f"The guard blocked {reads}. If that only reads, add it to requests.reads in "
                ".evals/config.json."
            )
        return ""
