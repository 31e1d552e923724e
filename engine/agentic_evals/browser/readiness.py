"""Polling a page until it has rendered, and until it is quiet."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from agentic_evals.browser.completeness import Missing, PageState, Requests, missing_from
from agentic_evals.browser.isolated_world import IsolatedWorld
from agentic_evals.browser.traffic import Traffic
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.remedies import RAISE_TIMEOUT
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of

POLL_SECONDS = 0.04
QUIET_SECONDS = 0.2
"""How long neither the page nor its requests may have changed, when it is read."""
_LONGEST_PAUSE = 0.25
_RESTYLING_MS = 80
"""The longest gap between the steps of a script's animation."""
_CHECK_PATH = "Check the path, since an app may show nothing for a route that it lacks."
_RESTLESS_SECONDS = 2.5
"""How long to wait for a page that has its content, but never stops changing or polling."""
_SHARE_FOR_A_FIRST_MESSAGE = 1 / 6


@dataclass
class Watch:
    """Polls a page. The deadline moves on with each answer, so it only catches a frozen page."""

    world: IsolatedWorld
    traffic: Traffic
    deadline: asyncio.Timeout | None
    timeout: float
    ready: str | None
    given_up: set[str] = field(default_factory=set)
    """What was waited for in vain, and is not waited for again."""
    has_waited_long: bool = False
    """Something came that took more than a moment."""
    expects_trouble: bool = False
    """We withhold or spoil some of its data, so a blank page or a spinner may be all there is."""
    is_story: bool = False
    """Once Storybook shows it, a spinner or nothing at all may be just what it is about."""

    async def until_rendered(
        self, quiet: float = QUIET_SECONDS, scripts: Sequence[str] = ()
    ) -> None:
        """Scripts are installed once the page awaits nothing, so that they delay no paint."""
        started = busy_at = time.monotonic()
        while True:
            state = await self.state()
            now = time.monotonic()
            waited = now - started
            pause = min(POLL_SECONDS * (1 + waited), _LONGEST_PAUSE)
            if state.blank or state.only_loading:
                if self._is_hopeless(state, waited):
                    raise self._nothing_rendered(state, waited)
                busy_at = now
            elif await self._still_awaits(state, waited):
                busy_at = now
            elif now - busy_at >= _RESTLESS_SECONDS or waited >= self.timeout:
                return
            elif not state.has_short_timer:
                if self._quiet_for(state) >= quiet:
                    return
                quiet_at = now + quiet - self._quiet_for(state)
                await self.world.install(*scripts)
                pause = min(pause, quiet_at - time.monotonic())
            await asyncio.sleep(pause)

    async def until_quiet(self) -> PageState:
        """Wait for whatever scrolling set off."""
        started = busy_at = time.monotonic()
        while True:
            is_idle = await self.world.call("isIdle", _RESTYLING_MS)
            state = await self.state()
            now = time.monotonic()
            if await self._still_awaits(state, now - started):
                busy_at = now
                await asyncio.sleep(min(POLL_SECONDS * (1 + now - started), _LONGEST_PAUSE))
                continue
            is_restyling = not is_idle and state.since_restyled < QUIET_SECONDS
            is_quiet = self._quiet_for(state) >= QUIET_SECONDS and not is_restyling
            if is_quiet or now - busy_at >= min(_RESTLESS_SECONDS, self.timeout):
                return state
            await asyncio.sleep(min(POLL_SECONDS, QUIET_SECONDS - self._quiet_for(state)))

    async def state(self) -> PageState:
        state = PageState(**await self.world.call("state", self.timeout, self.expects_trouble))
        if self.expects_trouble or self.is_story:
            shown = ("blank", "only_loading", "has_indicator", "moves_like_loading")
            changes: dict[str, Any] = dict.fromkeys(shown, False) | {"placeholder": None}
            state = replace(state, **changes)
        if self.is_story:
            story = await self.world.call("storyState")
            if error := story.get("error"):
                message = f'Storybook shows an error instead of the story: "{error}".'
                raise NotReviewed(message, "Fix that error, and run again.")
            state = replace(state, only_loading=not story["is_shown"])
        if self.deadline:
            self.deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)
        if state.overlay:
            raise NotReviewed(
                f"The dev server shows an error instead of the page: {state.overlay}",
                "Fix that error, and run again.",
            )
        return state

    async def missing(self, state: PageState) -> list[Missing]:
        traffic = self.traffic
        is_ready = self.is_story or bool(self.ready and await self.world.call("has", self.ready))
        others = [url for url in traffic.pending if url not in traffic.awaited]
        return list(missing_from(state, Requests(traffic.awaited, others, traffic.polls), is_ready))

    async def _still_awaits(self, state: PageState, waited: float) -> bool:
        missing = [each for each in await self.missing(state) if each.what not in self.given_up]
        may_be_told = state.newest_silence < self.timeout * _SHARE_FOR_A_FIRST_MESSAGE
        if any(waited < self.timeout * each.share for each in missing) or (
            may_be_told and waited < self.timeout
        ):
            self.has_waited_long |= waited > _RESTLESS_SECONDS or bool(state.streams)
            return True
        self.given_up |= {each.what for each in missing}
        return False

    def _quiet_for(self, state: PageState) -> float:
        return min(state.unchanged_for, time.monotonic() - self.traffic.active_at)

    def _is_hopeless(self, state: PageState, waited: float) -> bool:
        is_open = self.traffic.pending or self.traffic.polls or state.reading or state.streams
        idle_for = 0 if is_open else time.monotonic() - self.traffic.active_at
        idle_limit = self.timeout / (10 if self.traffic.log().errors else 3)
        return waited >= self.timeout or min(waited, idle_for) >= idle_limit

    def _nothing_rendered(self, state: PageState, waited: float) -> NotReviewed:
        shown = "was still blank" if state.blank else "showed only a loading indicator"
        message = f"The page {shown} after {waited:.0f} s."
        log = self.traffic.log()
        if blocked := [r.url for r in log.blocked if r.kind in ("script", "fetch", "xhr")]:
            hosts = some_of(map(host_of, blocked))
            return NotReviewed(message, f"It may need {hosts}: try without --block-external.")
        if log.errors:
            thrown = f"{log.errors[0].name} {log.errors[0].message}".strip()[:200]
            return NotReviewed(f"{message} It threw: {thrown}.", "Fix that error, and run again.")
        if log.failed:
            return NotReviewed(f"{message} {log.failed[0].url} failed to load.", "Fix that first.")
        if state.blank and urlsplit(self.traffic.last_navigation).path.strip("/"):
            return NotReviewed(message, f"{_CHECK_PATH} {RAISE_TIMEOUT}")
        return NotReviewed(message, RAISE_TIMEOUT)
