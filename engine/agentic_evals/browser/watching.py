"""Polling a page until it has rendered, and until it is quiet."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

from playwright.async_api import CDPSession

from agentic_evals.browser.traffic import Traffic
from agentic_evals.browser.world import World
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of

POLL_SECONDS = 0.04
QUIET_SECONDS = 0.2
"""How long neither the page nor its requests may have changed, when it is read."""
RAISE_TIMEOUT = "If it is only slow, raise --timeout."
_RESTYLING_MS = 80
"""The longest gap between the steps of a script's animation."""
_RESTLESS_SECONDS = 2.5
"""How long to wait for a page that has its content, but never stops changing or polling."""


@dataclass(frozen=True)
class PageState:
    overlay: str | None
    loaded: bool
    blank: bool
    only_loading: bool
    partly_loading: bool
    unchanged_for: float
    since_restyled: float
    asks_password: bool
    behind_dialog: bool
    elements: int


@dataclass
class Watch:
    """Polls a page. The deadline moves on with each answer, so it only catches a frozen page."""

    world: World
    cdp: CDPSession
    traffic: Traffic
    deadline: asyncio.Timeout
    timeout: float

    async def until_rendered(
        self, quiet: float = QUIET_SECONDS, scripts: Sequence[str] = ()
    ) -> None:
        """Scripts are installed once the page awaits nothing, so that they delay no paint."""
        started = time.monotonic()
        while True:
            state = await self.state()
            waited = time.monotonic() - started
            pause = POLL_SECONDS * (1 + waited)
            if state.blank or state.only_loading:
                if self._is_hopeless(waited):
                    raise self._nothing_rendered(state, waited)
            elif patience := await self._patience(state):
                if waited >= patience:
                    return
            elif self._quiet_for(state) >= quiet or waited >= _RESTLESS_SECONDS:
                return
            else:
                quiet_at = time.monotonic() + quiet - self._quiet_for(state)
                await self.world.install(*scripts)
                pause = min(pause, quiet_at - time.monotonic())
            await asyncio.sleep(pause)

    async def until_quiet(self) -> PageState:
        """Wait for whatever scrolling set off."""
        started = time.monotonic()
        while True:
            is_idle = await self.world.call("isIdle", _RESTYLING_MS)
            state = await self.state()
            is_restyling = not is_idle and state.since_restyled * 1000 < _RESTYLING_MS
            is_quiet = self._quiet_for(state) >= QUIET_SECONDS and not is_restyling
            if is_quiet or time.monotonic() - started >= min(_RESTLESS_SECONDS, self.timeout):
                return state
            await asyncio.sleep(min(POLL_SECONDS, QUIET_SECONDS - self._quiet_for(state)))

    async def state(self) -> PageState:
        state = PageState(**await self.world.call("state"))
        self.deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)
        if state.overlay:
            raise NotReviewed(
                f"The dev server shows an error instead of the page: {state.overlay}",
                "Mend that error, and run again.",
            )
        return state

    async def _patience(self, state: PageState) -> float:
        """How long what a page still awaits is worth waiting for, in all."""
        if not state.loaded or (state.partly_loading and self.traffic.pending):
            return self.timeout / 2
        if state.partly_loading or self.traffic.pending:
            return self.timeout / 6
        timers = await self.cdp.send(
            "Runtime.evaluate", {"expression": "__agenticEvalsTimerPending"}
        )
        return _RESTLESS_SECONDS if timers["result"].get("value") else 0

    def _quiet_for(self, state: PageState) -> float:
        return min(state.unchanged_for, self._idle_for())

    def _idle_for(self) -> float:
        return 0 if self.traffic.pending else time.monotonic() - self.traffic.active_at

    def _is_hopeless(self, waited: float) -> bool:
        has_crashed = bool(self.traffic.log().errors)
        idle_limit = self.timeout / (10 if has_crashed else 3)
        return waited >= self.timeout or min(waited, self._idle_for()) >= idle_limit

    def _nothing_rendered(self, state: PageState, waited: float) -> NotReviewed:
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
        return NotReviewed(message, RAISE_TIMEOUT)
