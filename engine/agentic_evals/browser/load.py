"""Loading a page and waiting, within bounds, until it has rendered."""

import asyncio
import time
from dataclasses import dataclass

from playwright.async_api import CDPSession, Error, Page
from playwright.async_api import TimeoutError as NavigationTimeout

from agentic_evals.browser import refusals
from agentic_evals.browser.traffic import Traffic
from agentic_evals.browser.world import ScriptFailed, World
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of, is_loopback, without_origin

_POLL_SECONDS = 0.05
_NETWORK_QUIET_SECONDS = 0.2
_RESTLESS_SECONDS = 2.5
"""How long to wait for a page that has its content, but never stops changing or polling."""
_SCROLL_STEPS = 24
_MOST_NAVIGATIONS = 5
_RAISE_TIMEOUT = "If it is only slow, raise --timeout."


@dataclass(frozen=True)
class Loaded:
    world: World
    url: str
    status: int | None
    unfinished: str | None
    """Why what rendered may not be the whole page."""
    notes: tuple[str, ...]
    asks_password: bool


@dataclass(frozen=True)
class _State:
    overlay: str | None
    loaded: bool
    blank: bool
    only_loading: bool
    partly_loading: bool
    changing: bool
    restyling: bool
    asks_password: bool
    behind_dialog: bool


async def load(page: Page, cdp: CDPSession, traffic: Traffic, url: str, timeout: float) -> Loaded:
    await _navigate(page, traffic, url, timeout)
    try:
        for _ in range(_MOST_NAVIGATIONS):
            document = traffic.document
            try:
                return await traffic.unless_lost(_settle(page, cdp, traffic, url, timeout))
            except (Error, ScriptFailed):
                # A script redirected, or a dev server reloaded: start over on the new document.
                await asyncio.sleep(_NETWORK_QUIET_SECONDS)
                if traffic.document is document and not page.url.startswith("chrome-error:"):
                    raise
        raise NotReviewed("The page keeps reloading or redirecting.", "Check it in a browser.")
    except NotReviewed as refusal:
        refusal.status = traffic.document.status if traffic.document else None
        raise


async def _navigate(page: Page, traffic: Traffic, url: str, timeout: float) -> None:
    # A dev server compiles a page when it is first asked for it.
    patience = timeout * 2 if is_loopback(host_of(url)) else timeout
    try:
        await page.goto(url, wait_until="commit", timeout=patience * 1000)
    except NavigationTimeout:
        message = f"The server sent no page in {patience:g} s."
        raise NotReviewed(message, _RAISE_TIMEOUT) from None
    except Error as error:
        if traffic.blocks(traffic.last_navigation):
            raise refusals.blocked_redirect(traffic.last_navigation) from None
        refusals.check_response(traffic.document)
        raise refusals.failed_navigation(error.message, url) from None


async def _settle(
    page: Page, cdp: CDPSession, traffic: Traffic, asked: str, timeout: float
) -> Loaded:
    refusals.check_response(traffic.document)
    await _wait_for_document(page, cdp, traffic, timeout)
    if page.url.startswith("chrome-error:"):
        if traffic.blocks(traffic.last_navigation):
            raise refusals.blocked_redirect(traffic.last_navigation)
        raise refusals.failed_navigation("its redirect failed", traffic.last_navigation)

    try:
        async with asyncio.timeout(timeout) as deadline:
            watch = _Watch(await World.enter(page, cdp), cdp, traffic, deadline, timeout)
            await watch.until_rendered()
            reached_end = await watch.world.call("scrollThrough", _SCROLL_STEPS)
            state = await watch.until_quiet()
            await watch.world.call("comeToRest")
    except TimeoutError:
        raise _frozen() from None
    refusals.check_response(traffic.document)
    refusals.check_sign_in(asked, page.url, state.asks_password)

    waiting = without_origin(some_of(traffic.pending), page.url)
    unfinished = None
    notes = []
    if not state.loaded or (waiting and state.partly_loading):
        unfinished = f"The page never finished loading: it waits for {waiting or 'a resource'}."
        unfinished += f" {_RAISE_TIMEOUT}"
    elif state.behind_dialog:
        unfinished = "A modal dialog is open at load, so the page behind it could not be checked."
    elif waiting:
        notes.append(f"Reviewed while it still waited for {waiting}.")
    if not reached_end:
        notes.append(f"The page grows as it is scrolled; {_SCROLL_STEPS} screens were loaded.")
    status = traffic.document.status if traffic.document else None
    return Loaded(watch.world, page.url, status, unfinished, tuple(notes), state.asks_password)


async def _wait_for_document(page: Page, cdp: CDPSession, traffic: Traffic, timeout: float) -> None:
    try:
        await page.wait_for_load_state("domcontentloaded", timeout=timeout * 1000)
    except NavigationTimeout:
        try:
            await asyncio.wait_for(cdp.send("Runtime.evaluate", {"expression": "0"}), 2)
        except TimeoutError:
            raise _frozen() from None
        waiting = without_origin(some_of(traffic.pending), page.url) or "its own markup"
        message = f"The page was still loading after {timeout:g} s: it waits for {waiting}."
        raise NotReviewed(message, _RAISE_TIMEOUT) from None


def _frozen() -> NotReviewed:
    return NotReviewed(
        "The page does not respond: one of its scripts never stops running.",
        "Look for an endless loop.",
    )


@dataclass
class _Watch:
    """Polls a page. The deadline moves on with each answer, so it only catches a frozen page."""

    world: World
    cdp: CDPSession
    traffic: Traffic
    deadline: asyncio.Timeout
    timeout: float

    async def until_rendered(self) -> None:
        started = time.monotonic()
        while True:
            state = await self._state()
            waited = time.monotonic() - started
            if state.blank or state.only_loading:
                if self._is_hopeless(waited):
                    raise self._nothing_rendered(state, waited)
            elif waited >= await self._patience(state):
                return
            await asyncio.sleep(_POLL_SECONDS * (1 + waited))

    async def until_quiet(self) -> _State:
        """Wait for whatever scrolling set off."""
        started = time.monotonic()
        while True:
            state = await self._state()
            is_quiet = not (state.changing or state.restyling or self.traffic.pending)
            if is_quiet or time.monotonic() - started >= min(_RESTLESS_SECONDS, self.timeout):
                return state
            await asyncio.sleep(_POLL_SECONDS)

    async def _state(self) -> _State:
        state = _State(**await self.world.call("state"))
        self.deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)
        if state.overlay:
            raise NotReviewed(
                f"The dev server shows an error instead of the page: {state.overlay}",
                "Mend that error, and run again.",
            )
        return state

    async def _patience(self, state: _State) -> float:
        """How long a page in this state is worth waiting for, in all."""
        if not state.loaded or (state.partly_loading and self.traffic.pending):
            return self.timeout / 2
        if state.partly_loading or self.traffic.pending:
            return self.timeout / 6
        timers = await self.cdp.send(
            "Runtime.evaluate", {"expression": "__agenticEvalsTimerPending"}
        )
        is_restless = state.changing or self._idle_for() < _NETWORK_QUIET_SECONDS
        return _RESTLESS_SECONDS if is_restless or timers["result"].get("value") else 0

    def _idle_for(self) -> float:
        return 0 if self.traffic.pending else time.monotonic() - self.traffic.active_at

    def _is_hopeless(self, waited: float) -> bool:
        has_crashed = bool(self.traffic.log().errors)
        idle_limit = self.timeout / (10 if has_crashed else 3)
        return waited >= self.timeout or min(waited, self._idle_for()) >= idle_limit

    def _nothing_rendered(self, state: _State, waited: float) -> NotReviewed:
        shown = "was still blank" if state.blank else "showed only a loading indicator"
        message = f"The page {shown} after {waited:.0f} s."
        log = self.traffic.log()
        if blocked := [r.url for r in log.blocked if r.kind in ("script", "fetch", "xhr")]:
            hosts = some_of(map(host_of, blocked))
            return NotReviewed(message, f"It may need {hosts}: try without --block-external.")
        if log.errors:
            thrown = f"{log.errors[0].name} {log.errors[0].message}".strip()[:200]
            return NotReviewed(f"{message} It threw: {thrown}.", "Mend that error, and run again.")
        if log.failed:
            return NotReviewed(f"{message} {log.failed[0].url} failed to load.", "Mend that first.")
        return NotReviewed(message, _RAISE_TIMEOUT)
