"""What changes on the screen when a control has the focus, where its styles cannot tell."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageChops

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.keyboard import KEYBOARD, Stop
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_SLOW_SCRIPT_MS = 250
_NOISE_MS = 100
_RING_WIDTH = 10
_BORDER_WIDTH = 4


@dataclass(frozen=True)
class Look:
    stops: tuple[Stop, ...]
    """Styled alike. The first was photographed."""
    picture: Picture
    is_changed: bool
    is_changed_only_nearby: bool
    ring: list[tuple[str, str]]
    """Each colour of its ring with what that lies on or beside, if nothing else changes."""


@dataclass(frozen=True)
class FocusLooks:
    looks: tuple[Look, ...]


async def _gather(tab: Tab) -> FocusLooks:
    alike: dict[str, list[Stop]] = {}
    for stop in (await tab.evidence(KEYBOARD)).forward:
        is_plain = stop.in_sight and (stop.browser_ring or stop.has_caret)
        # What a script shows only while the page scrolls is there in one run and not in the next.
        is_passing = stop.element.style.get("display") == "none"
        if not (is_plain or is_passing or stop.dropped or stop.opaque or stop.cover):
            alike.setdefault(stop.look, []).append(stop)
    groups = list(alike.values())
    camera = _Camera(tab)
    # Each pair of pictures is compared while the next is taken.
    in_turn = tab.one_by_one(groups, (stops[0].number for stops in groups))
    glances = [await camera.glance(stops) async for stops in in_turn]
    looks = [await camera.make_sure(*glance) for glance in glances if glance]
    return FocusLooks(tuple(filter(None, looks)))


class _Shots(NamedTuple):
    stops: tuple[Stop, ...]
    focused: Picture
    unfocused: bytes


class _Camera:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._world = tab.top.world
        self._unfocused: tuple[str, bytes] | None = None
        """The latest picture with nothing in focus, and the scene that it shows."""
        self._decoded = lru_cache(maxsize=2)(pixels.decoded)

    async def glance(self, stops: list[Stop]) -> tuple[Awaitable[Look], bool] | None:
        """A first look, and whether the page was idle."""
        if not await self._tab_to(stops[0]):
            return None
        is_idle, focused = await self._while_idling(stops[0].number)
        if not (shots := await self._shoot(tuple(stops), is_idle, focused)):
            return None
        return asyncio.create_task(asyncio.to_thread(self._compare, shots)), is_idle

    async def make_sure(self, glance: Awaitable[Look], was_idle: bool) -> Look | None:
        look = await glance
        self._tab.made_progress()
        if look.is_changed_only_nearby or (was_idle and not look.is_changed):
            return look
        # A script may be slow to draw the ring, or something else may have moved just then.
        if not await self._tab_to(look.stops[0]):
            return None
        await self._world.call("calm" if was_idle else "pause", _SLOW_SCRIPT_MS)
        if not (shots := await self._shoot(look.stops, is_idle=False, focused=None)):
            return None
        look = self._compare(shots)
        is_noise = look.is_changed and await self._is_noise(shots)
        return replace(look, is_changed=False) if is_noise else look

    async def _while_idling(self, number: int) -> tuple[bool, Screenshot | None]:
        """Whether the page is idle, and a picture of the same frames unless it changed in them."""
        before = await self._world.call("sceneNow", number)
        is_idle, focused = await asyncio.gather(
            self._world.call("isIdle", _SLOW_SCRIPT_MS), self._tab.window()
        )
        is_current = is_idle and before == await self._world.call("sceneNow", number)
        return is_idle, focused if is_current else None

    async def _tab_to(self, stop: Stop) -> bool:
        """Some pages draw an indicator only for focus that came by key."""
        if not await self._world.call("focus", stop.number):
            return False
        await self._tab.page.keyboard.press("Shift+Tab")
        await self._tab.page.keyboard.press("Tab")
        return True

    async def _shoot(
        self, stops: tuple[Stop, ...], is_idle: bool, focused: Screenshot | None
    ) -> _Shots | None:
        number, now = stops[0].number, await self._world.call("stop", 0)
        if now.get("number") != number or now["at"] != "element" or now["cover"] is not None:
            return None
        picture = Picture(
            focused or await self._tab.window(), await self._tab.in_window(now["box"])
        )
        return _Shots(stops, picture, await self._without(number, is_idle))

    async def _without(self, number: int, is_idle: bool) -> bytes:
        """On an idle page, one picture serves until something changes or scrolls."""
        scene = await self._world.call("scene", number)
        if not (is_idle and self._unfocused and self._unfocused[0] == scene):
            await self._world.call("leave")
            self._unfocused = scene, await self._tab.photograph()
        return self._unfocused[1]

    def _images(self, shots: _Shots) -> tuple[Image.Image, Image.Image]:
        return pixels.decoded(shots.focused.screenshot.png), self._decoded(shots.unfocused)

    def _compare(self, shots: _Shots) -> Look:
        (with_focus, without), box = self._images(shots), shots.focused.box
        outer = box.grown(_RING_WIDTH)
        changed = ImageChops.difference(with_focus, without).getbbox()
        is_only_nearby = changed and outer.holds(*changed[:2]) and outer.holds(*changed[2:])
        ring = _ring(with_focus, without, box) if is_only_nearby else []
        return Look(shots.stops, shots.focused, changed is not None, bool(is_only_nearby), ring)

    async def _is_noise(self, shots: _Shots) -> bool:
        """A change far from the control counts only on a page that otherwise keeps still."""
        (with_focus, without), outer = self._images(shots), shots.focused.box.grown(_RING_WIDTH)
        if pixels.within(with_focus, outer) != pixels.within(without, outer):
            return False
        await self._world.call("pause", _NOISE_MS)
        later = pixels.decoded(await self._tab.photograph())
        return bool(ImageChops.difference(without, later).getbbox())


def _ring(with_focus: Image.Image, without: Image.Image, box: Box) -> list[tuple[str, str]]:
    outer, inner = box.grown(_RING_WIDTH), box.grown(-min(_BORDER_WIDTH, box.height / 4))
    if pixels.within(with_focus, inner) != pixels.within(without, inner):
        return []
    pairs = set(zip(pixels.within(with_focus, outer), pixels.within(without, outer), strict=True))
    changed = {(new, old) for new, old in pairs if new != old}
    # A border that changes colour also counts against the ground beside it.
    left = Box(outer.x, outer.y + outer.height / 2, 2, 1)
    above = Box(outer.x + outer.width / 2, outer.y, 1, 2)
    grounds = {*pixels.within(without, left), *pixels.within(without, above)}
    changed |= {(new, ground) for new, _ in changed for ground in grounds}
    return sorted((pixels.colour(new), pixels.colour(old)) for new, old in changed)


FOCUS_INDICATOR = Probe(
    "pictures of the focus", _gather, needs=(KEYBOARD,), stage=Stage.KEYS, in_frames=True
)
