"""Where the focus goes when Tab and Shift+Tab are really pressed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.observations import Note
from agentic_evals.model.remedies import NAME_BUTTON
from agentic_evals.model.words import phrases

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

ALL_STOPS = 300
"""Beyond so many, the walk skips the kinds of stop that it has met."""
MAX_STOPS = 3000
_MAX_TRAPS = 10
_MAX_DIALOGS = 3
_MAX_PICTURES = 6
_MAX_INNER_STOPS = 150
_MAX_LOST = 5
_PAUSE_MS = 4
_REFOCUS_MS = 60
"""Long enough for a script that takes the focus back on a timer."""
_WAYS_OUT = ("Escape", "ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft")
_HELD = (
    "A dialog or a script holds the focus, so the rest of the page could not be walked. "
    + NAME_BUTTON
)
_SKIPPED = f"Beyond {ALL_STOPS} stops, one of each kind was tried."
_UNWALKED = {
    "held": _HELD,
    "limit": f"Only the first {MAX_STOPS:,} kinds of stop were tried. Split the page.",
    "loop": "What lies beyond a part that holds the focus could not be reached.",
    "lost": "The focus was lost on the way through. Look for a script that takes it away.",
    "stuck": "What lies beyond a frame that holds the focus could not be reached.",
}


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
    was_put: bool = False
    """The walk put the focus there, so Tab may not lead there from the stop before."""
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
    traps: tuple[Trap, ...] = ()
    broken_skip_link: tuple[Stop, str] | None = None
    dialog_openers: tuple[Element, ...] = ()
    """Controls that open a modal dialog and send the focus there, as soon as they get it."""


class _CoveredError(Exception):
    """A modal dialog has opened during the walk."""


def _loop_of(stops: list[Stop]) -> list[Stop]:
    """The stops that repeat, of a walk that ended on one it had seen."""
    return stops[[stop.number for stop in stops].index(stops[-1].number) : -1]


class _Walker:
    def __init__(self, tab: Tab, stops_at_dialogs: bool) -> None:
        self._tab = tab
        self._stops_at_dialogs = stops_at_dialogs
        self._world = tab.top.world
        self._pictures = 0

    async def walk(self) -> FocusWalk:
        tab, world = self._tab, self._world
        in_modal = not await world.call("standAt", "start")
        if in_modal and not (tab.loaded.is_state or tab.outer):
            tab.note(Note(_HELD, partial=True))
            return FocusWalk()
        if in_modal and tab.outer:
            return FocusWalk()
        forward: list[Stop] = []
        traps: list[Trap] = []
        put = None
        for _ in range(_MAX_TRAPS):
            part, ending = await self._until_gate("Tab", first=put)
            forward += part[:-1] if ending == "loop" else part
            if ending == "gate" and not put:
                await world.call("standAt", "end")
                backward, _ = await self._until_gate("Shift+Tab")
                return FocusWalk(
                    tuple(forward), tuple(backward), (), await self._skip_link(forward)
                )
            if ending in ("gate", "limit"):
                break
            loop = _loop_of(part) if ending == "loop" else forward[-1:]
            if ending == "loop" and any(stop.in_dialog for stop in loop):
                # In a flow's state the open dialog is all that there is to walk.
                if tab.loaded.is_state:
                    return FocusWalk(tuple(forward), traps=tuple(traps))
                ending = "held"
            if ending == "loop" and (trap := await self._trap(await self._slow_lap(part))):
                traps.append(trap)
            put = await world.call("standPast", [stop.number for stop in (*loop, *forward)])
            if put["at"] != "element":
                ending = "gate" if put["at"] == "end" else ending
                break
        if ending != "gate":
            # A proven trap fails the page by itself, so what it shuts off is no further gap.
            tab.note(Note(_UNWALKED[ending], partial=not traps, sampled=True))
        return FocusWalk(tuple(forward), traps=tuple(traps))

    async def _press(self, key: str, pause: int = _PAUSE_MS) -> Any:
        self._tab.made_progress()
        await self._tab.page.keyboard.press(key)
        return await self._world.call("stop", pause)

    async def _until_gate(
        self, key: str, pause: int = _PAUSE_MS, first: Any = None
    ) -> tuple[list[Stop], str]:
        stops: list[Stop] = []
        seen: set[int] = set()
        lost = inside = 0
        while len(stops) < MAX_STOPS:
            now, first = first or await self._press(key, pause), None
            if now["at"] in ("start", "end"):
                now = await self._world.call("stop", _REFOCUS_MS)
            if now["at"] in ("start", "end"):
                return stops, "gate"
            if self._stops_at_dialogs and now.get("has_new_backdrop"):
                raise _CoveredError
            if now["at"] == "nowhere":
                lost += 1
                if lost > _MAX_LOST:
                    return stops, "lost"
                continue
            if stops and stops[-1].opaque and stops[-1].number == now["number"]:
                inside += 1
                if inside > _MAX_INNER_STOPS:
                    self._note_stuck(stops[-1].element)
                    return stops, "stuck"
                continue
            lost = inside = 0
            stops.append(replace(await self._stop(now), was_put=now.get("was_put", False)))
            if now["number"] in seen:
                return stops, "loop"
            seen.add(now["number"])
            if len(stops) >= ALL_STOPS:
                first = await self._skip_alike(stops, key)
        return stops, "limit"

    def _note_stuck(self, element: Element) -> None:
        """The app's own frames are walked from within."""
        if element not in (frame.top.owner for frame in self._tab.frames):
            text = f"Tab did not leave {element.label} in {_MAX_INNER_STOPS} presses."
            self._tab.note(Note(f"{text} Check by hand that it is not a trap.", partial=True))

    async def _skip_alike(self, stops: list[Stop], key: str) -> Any:
        """Once Tab has left one of a new kind, go to the next new kind. None if that is next."""
        if len(stops) == ALL_STOPS:
            await learn_listeners(self._world)
            await self._world.call("meet", [stop.number for stop in stops[:-1]])
        if put := await self._world.call("skipAlike", key != "Tab"):
            self._tab.note(Note(_SKIPPED, sampled=True))
        return put

    async def _stop(self, now: dict[str, Any]) -> Stop:
        top = self._tab.top
        if now.get("was_put"):
            self._tab.sees_more.add(KEYBOARD.name)
        if max(now["number"], now.get("cover") or 0) >= len(top.elements):
            await top.catch_up()
        picture = None
        if now.get("cover") is not None and self._pictures < _MAX_PICTURES:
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
                phrases("skip_link", link.element).search(link.element.text)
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
    await world.install("js/keyboard.js")
    muffled: list[int] = []
    openers: list[Element] = []
    stops_at_dialogs = not (tab.loaded.is_state or tab.outer)
    while True:
        try:
            walk = await _Walker(tab, stops_at_dialogs).walk()
        except _CoveredError:
            number, takes_focus = await _who_opens_dialog(tab)
            muffled += [] if number is None else [number]
            openers += [tab.top.elements[number]] if number is not None and takes_focus else []
            stops_at_dialogs = number is not None and len(muffled) < _MAX_DIALOGS
            await world.call("muffle", muffled)
        else:
            return replace(walk, dialog_openers=tuple(openers))


async def _who_opens_dialog(tab: Tab) -> tuple[int | None, bool]:
    """The control whose focus does it again on a fresh load, and whether it loses the focus then.

    A timer may have opened the dialog instead. The page is left as it loads.
    """
    world = tab.top.world
    suspects = await tab.top.ask("recentlyFocused")
    await tab.reload()
    for number in suspects:
        if await world.call("isPresent", number):
            await world.call("focus", number)
            now = await world.call("stop", _REFOCUS_MS)
            if await world.call("isNewlyCovered"):
                await tab.reload()
                return number, now.get("number") != number
    return None, False


KEYBOARD = Probe("the keyboard walk", _gather, needs=(DOM,), stage=Stage.KEYS, in_frames=True)
