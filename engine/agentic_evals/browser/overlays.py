"""Closing the consent or welcome dialog that stands in front of a page."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Error, Page

from agentic_evals.browser.data_requests import READING, Call
from agentic_evals.browser.isolated_world import IsolatedWorld, ScriptFailed
from agentic_evals.browser.request_guard import RequestGuard
from agentic_evals.browser.stubs import Stub, Stubs
from agentic_evals.model.harm import sounds_harmful

_MAX_TRIES = 8
_TRANSITION_MS = 600
_RECORDS_A_CHOICE = re.compile(
    r"consent|cookie|privacy|gdpr|pref|onboard|welcome|tour|dismiss|seen|accept|terms|choice", re.I
)


@dataclass(frozen=True)
class Wall:
    """With the next way to try of closing it."""

    title: str
    words: str
    button: str | None
    """None stands for Escape."""
    world: IsolatedWorld
    index: int = 0


class WallCloser:
    """For one load. It all happens under the guard, which then stays up."""

    def __init__(self, page: Page, requests: RequestGuard, stubs: Stubs) -> None:
        self._page = page
        self._requests = requests
        self._stubs = stubs
        self._stub: Stub | None = None
        self.tried: list[Wall] = []
        self.stops_before = 0

    async def find(self, world: IsolatedWorld) -> Wall | None:
        """A wall that there is still some hope of closing."""
        if len(self.tried) >= _MAX_TRIES or not (seen := await world.call("wall")):
            return None
        choices: list[tuple[IsolatedWorld, Any]] = [(world, choice) for choice in seen["choices"]]
        for number in seen["frames"]:
            with suppress(Error, ScriptFailed):
                inner = await world.inside(number)
                choices += [(inner, choice) for choice in await inner.call("choicesInFrame")]

        def ways(are_guesses: bool) -> list[Wall]:
            return [
                Wall(seen["title"], seen["words"], choice["label"], where, choice["index"])
                for where, choice in sorted(choices, key=lambda pair: pair[1]["rank"])
                if choice["is_guess"] == are_guesses and not sounds_harmful(choice["label"])
            ]

        # What merely covers the page may be meant to stay, unless a button says otherwise.
        walls = ways(are_guesses=False)
        if seen["shuts_page"]:
            walls += [Wall(seen["title"], seen["words"], None, world), *ways(are_guesses=True)]
        done = {(wall.words, wall.button, wall.index) for wall in self.tried}
        return next((w for w in walls if (w.words, w.button, w.index) not in done), None)

    async def close(self, wall: Wall, url: str) -> None:
        if not self._stub:
            self.stops_before = len(self._requests.stops)
            await self._requests.go_up()
            await self._requests.close_channels()
            # Some walls wait until the server has stored the choice, and some then reload.
            self._stub = await self._stubs.add(Stub(self._stores_choice, "{}"))
            self._requests.may_load = url
        self.tried.append(wall)
        with suppress(Error, ScriptFailed):
            if wall.button is None:
                await self._page.keyboard.press("Escape")
            else:
                await wall.world.call("choose", wall.index)
            await wall.world.call("standStill", _TRANSITION_MS)

    async def finish(self) -> None:
        if self._stub:
            await self._stubs.remove(self._stub)
            self._requests.may_load = None

    def _stores_choice(self, call: Call) -> bool:
        intent = self._requests.intent_of(call)
        is_named_so = intent == "unknown" and _RECORDS_A_CHOICE.search(f"{call.path} {call.body}")
        return call.method not in READING and bool(intent == "write" or is_named_so)
