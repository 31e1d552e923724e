"""What changes on the screen when a control has the focus, where its styles cannot tell."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PIL import Image, ImageChops

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.focus_walk import FOCUS_WALK, Stop
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOST_LOOKS = 40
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
    unseen: int


async def _gather(tab: Tab) -> FocusLooks:
    alike: dict[str, list[Stop]] = {}
    for stop in (await tab.evidence(FOCUS_WALK)).forward:
        is_plain = stop.in_sight and (stop.browser_ring or stop.has_caret)
        # What a script shows only while the page scrolls is there in one run and not in the next.
        is_passing = stop.element.style.get("display") == "none"
        if not (is_plain or is_passing or stop.dropped or stop.opaque or stop.cover):
            alike.setdefault(stop.look, []).append(stop)
    groups = list(alike.values())
    camera = _Camera(tab)
    looks = [await camera.look(stops) for stops in groups[:MOST_LOOKS]]
    return FocusLooks(tuple(filter(None, looks)), sum(map(len, groups[MOST_LOOKS:])))


class _Camera:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._world = tab.top.world
        self._unfocused: tuple[str, Image.Image] | None = None
        """The latest picture with nothing in focus, and the scene that it shows."""

    async def look(self, stops: list[Stop]) -> Look | None:
        if not await self._tab_to(stops[0]):
            return None
        is_idle, focused = await self._while_idling(stops[0].number)
        look = await self._compare(stops, is_idle, focused)
        if not look or look.is_changed_only_nearby or (is_idle and not look.is_changed):
            return look
        # A script may be slow to draw the ring, or something else may have moved just then.
        if not await self._tab_to(stops[0]):
            return None
        await self._world.call("calm" if is_idle else "pause", _SLOW_SCRIPT_MS)
        return await self._compare(stops, is_idle=False, focused=None, is_wary=True)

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

    async def _compare(
        self, stops: list[Stop], is_idle: bool, focused: Screenshot | None, is_wary: bool = False
    ) -> Look | None:
        tab, number = self._tab, stops[0].number
        now = await self._world.call("stop", 0)
        if now.get("number") != number or now["at"] != "element" or now["cover"] is not None:
            return None
        focused = focused or await tab.window()
        with_focus, without = pixels.decoded(focused.png), await self._without(number, is_idle)
        box = Box(*now["box"])
        outer = box.grown(_RING_WIDTH)
        changed = ImageChops.difference(with_focus, without).getbbox()
        is_in_doubt = is_wary and changed
        if is_in_doubt and pixels.within(with_focus, outer) == pixels.within(without, outer):
            # A change far from the control counts only on a page that otherwise keeps still.
            await self._world.call("pause", _NOISE_MS)
            if ImageChops.difference(without, pixels.decoded(await tab.photograph())).getbbox():
                changed = None
        is_only_nearby = changed and outer.holds(*changed[:2]) and outer.holds(*changed[2:])
        ring = _ring(with_focus, without, box) if is_only_nearby else []
        picture = Picture(focused, box)
        return Look(tuple(stops), picture, changed is not None, bool(is_only_nearby), ring)

    async def _without(self, number: int, is_idle: bool) -> Image.Image:
        """On an idle page, one picture serves until something changes or scrolls."""
        scene = await self._world.call("scene", number)
        if not (is_idle and self._unfocused and self._unfocused[0] == scene):
            await self._world.call("leave")
            self._unfocused = scene, pixels.decoded(await self._tab.photograph())
        return self._unfocused[1]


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


FOCUS_LOOKS = Probe("pictures of the focus", _gather, needs=(FOCUS_WALK,), stage=Stage.KEYS)
