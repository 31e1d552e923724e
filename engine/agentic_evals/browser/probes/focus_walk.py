"""Where the focus goes when Tab and Shift+Tab are really pressed."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOST_STOPS = 300
_MOST_PICTURES = 6
_MOST_INNER_STOPS = 150
_MOST_LOST = 5
_PAUSE_MS = 4
_REFOCUS_MS = 60
"""Long enough for a script that takes the focus back on a timer."""
_WAYS_OUT = ("Escape", "ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft")
_SKIP_WORDS = re.compile(
    r"\b(skip|jump|go) (straight |directly )?to\b|\bskip (nav|menu|link)|main content", re.I
)


@dataclass(frozen=True)
class Stop:
    element: Element
    number: int
    dropped: bool
    """A script took the focus away as soon as it arrived."""
    departures: tuple[str, ...]
    in_sight: bool = True
    cover: Element | None = None
    picture: Picture | None = None
    has_caret: bool = False
    browser_ring: bool = False
    opaque: bool = False
    in_dialog: bool = False
    look: str = ""
    """Equal for stops that are styled alike."""


@dataclass(frozen=True)
class Trap:
    stops: tuple[Stop, ...]
    backwards_too: bool
    is_explained: bool


@dataclass(frozen=True)
class FocusWalk:
    forward: tuple[Stop, ...] = ()
    backward: tuple[Stop, ...] = ()
    trap: Trap | None = None
    broken_skip_link: tuple[Stop, str] | None = None
    unwalked: str | None = None
    """Why the walk did not cover the whole page."""


def _loop_of(stops: list[Stop]) -> list[Stop]:
    """The stops that repeat, of a walk that ended on one it had seen."""
    return stops[[stop.number for stop in stops].index(stops[-1].number) : -1]


class _Walker:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._world = tab.top.world
        self._pictures = 0

    async def walk(self) -> FocusWalk:
        if not await self._world.call("standAt", "start"):
            return FocusWalk(unwalked="A dialog or a script holds the focus from the start.")
        forward, ending = await self._until_gate("Tab")
        if ending == "limit":
            return FocusWalk(
                tuple(forward), unwalked=f"Only the first {MOST_STOPS} stops were tried."
            )
        if ending == "lost":
            return FocusWalk(tuple(forward), unwalked="The focus was lost on the way through.")
        if ending == "loop":
            if any(stop.in_dialog for stop in _loop_of(forward)):
                return FocusWalk(tuple(forward[:-1]), unwalked="An open dialog holds the focus.")
            trap = await self._trap(await self._slow_lap(forward))
            unwalked = None if trap else "Tab goes round in a part that another key leaves."
            return FocusWalk(tuple(forward[:-1]), trap=trap, unwalked=unwalked)
        await self._world.call("standAt", "end")
        backward, _ = await self._until_gate("Shift+Tab")
        return FocusWalk(tuple(forward), tuple(backward), None, await self._skip_link(forward))

    async def _press(self, key: str, pause: int = _PAUSE_MS) -> Any:
        await self._tab.page.keyboard.press(key)
        return await self._world.call("stop", pause)

    async def _until_gate(self, key: str, pause: int = _PAUSE_MS) -> tuple[list[Stop], str]:
        stops: list[Stop] = []
        seen: set[int] = set()
        lost = 0
        for _ in range(MOST_STOPS + _MOST_INNER_STOPS):
            now = await self._press(key, pause)
            if now["at"] in ("start", "end"):
                now = await self._world.call("stop", _REFOCUS_MS)
            if now["at"] in ("start", "end"):
                return stops, "gate"
            if now["at"] == "nowhere":
                lost += 1
                if lost > _MOST_LOST:
                    return stops, "lost"
                continue
            if stops and stops[-1].opaque and stops[-1].number == now["number"]:
                continue
            stops.append(await self._stop(now))
            if now["number"] in seen:
                return stops, "loop"
            seen.add(now["number"])
            if len(stops) == MOST_STOPS:
                break
        return stops, "limit"

    async def _stop(self, now: dict[str, Any]) -> Stop:
        top = self._tab.top
        if max(now["number"], now.get("cover") or 0) >= len(top.elements):
            await top.catch_up()
        picture = None
        if now.get("cover") is not None and self._pictures < _MOST_PICTURES:
            self._pictures += 1
            picture = await self._tab.picture(now["box"])
        traits = ("in_sight", "has_caret", "browser_ring", "opaque", "in_dialog", "look")
        return Stop(
            element=top.elements[now["number"]],
            number=now["number"],
            dropped=now["at"] == "dropped",
            departures=tuple(now["departures"]),
            cover=None if now.get("cover") is None else top.elements[now["cover"]],
            picture=picture,
            **{name: now[name] for name in traits if name in now},
        )

    async def _slow_lap(self, walked: list[Stop]) -> list[Stop]:
        """The loop as a person meets it. A quick walk outruns a timer that takes the focus back."""
        await self._world.call("stop", _REFOCUS_MS)
        lap, ending = await self._until_gate("Tab", _REFOCUS_MS)
        if ending != "loop":
            return _loop_of(walked)
        order = [stop.number for stop in (*walked, *lap)]
        return sorted(_loop_of(lap), key=lambda stop: order.index(stop.number))

    async def _trap(self, loop: list[Stop]) -> Trap | None:
        inside = {stop.number for stop in loop}

        async def leaves(first: str | None, key: str) -> bool:
            await self._world.call("focus", loop[0].number)
            for each in filter(None, [first, *[key] * (len(loop) + 1)]):
                now = await self._press(each, _REFOCUS_MS)
                if now["at"] != "nowhere" and now.get("number") not in inside:
                    return True
            return False

        if any(stop.dropped for stop in loop):
            return None
        for way_out in (None, *_WAYS_OUT):
            if await leaves(way_out, "Tab"):
                return None
        backwards_too = not await leaves(None, "Shift+Tab")
        return Trap(tuple(loop), backwards_too, await self._world.call("explainsKeys"))

    async def _skip_link(self, stops: list[Stop]) -> tuple[Stop, str] | None:
        for link, following in pairwise(stops[:3]):
            href = link.element.attributes.get("href", "")
            if link.element.tag != "a" or not href.startswith("#"):
                continue
            if not (
                _SKIP_WORDS.search(link.element.text)
                and await self._world.call("focus", link.number)
            ):
                continue
            target = await self._world.call("skipTarget", link.number, following.number)
            stays = (await self._press("Enter", 300)).get("number") in (link.number, None)
            if (
                stays
                and target != "here"
                and (await self._press("Tab")).get("number") == following.number
            ):
                return link, target
        return None


async def _gather(tab: Tab) -> FocusWalk:
    await tab.guard()
    world = tab.top.world
    await world.install("js/focus.js")
    await world.call("openGates")
    return await _Walker(tab).walk()


FOCUS_WALK = Probe("the keyboard walk", _gather, needs=(DOM,), stage=Stage.KEYS)
