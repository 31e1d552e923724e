"""What appears under the pointer, and how it answers the pointer and the keys."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser import timers
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.harm import sounds_harmful
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_FRAME_MS = 40
_FADE_MS = 250
_LONGEST_DELAY_SECONDS = 0.8


@dataclass(frozen=True)
class Popup:
    trigger: Element
    picture: Picture
    words: str
    controls: int
    covers: bool
    floats: bool
    is_elsewhere: bool
    """The page at rest has its words, or its links."""
    is_its_name: bool
    closes_on_escape: bool
    can_be_hovered: bool
    lifetime: float | None
    opens_by_key: bool | None
    """None if the key that might open it was not pressed, lest it do harm."""


@dataclass(frozen=True)
class Popups:
    all: tuple[Popup, ...]


async def _gather(tab: Tab) -> Popups:
    world = tab.top.world
    await tab.guard()
    await learn_listeners(world)
    await world.install("js/changes.js", "js/hover.js")
    await world.call("blur")
    triggers = await tab.top.ask("hoverTriggers")
    tried = [await _try(tab, number) async for number in tab.one_by_one(triggers, triggers)]
    popups: dict[str, Popup] = {}
    for popup in filter(None, tried):
        popups.setdefault(popup.words, popup)
    await _leave(tab)
    return Popups(tuple(popups.values()))


async def _leave(tab: Tab) -> None:
    newest = await timers.newest(tab.top.world)
    await tab.page.mouse.move(-1, -1)
    await tab.top.world.call("blur")
    await _await_delay(tab, newest)


async def _await_delay(tab: Tab, newest: int) -> None:
    if await timers.newest(tab.top.world) > newest:
        await timers.skip(tab.top.world, _LONGEST_DELAY_SECONDS, newest)
    await tab.top.world.call("settled", _FRAME_MS)


async def _try(tab: Tab, number: int) -> Popup | None:
    world, mouse = tab.top.world, tab.page.mouse
    await _leave(tab)
    if not (point := await tab.aim_at(number)):
        return None

    async def hover() -> int:
        newest = await timers.newest(world)
        await mouse.move(*point)
        await _await_delay(tab, newest)
        return newest

    async def shows(after_ms: int = _FADE_MS) -> bool:
        return bool(await world.call("hoverShows", after_ms))

    await world.call("beforeHover", number)
    newest = await hover()
    if tab.has_asked:
        await tab.until_answered(tab.top.elements[number])
    if not (shown := await tab.top.ask("shownByHover")):
        return None
    picture = await tab.picture(shown.pop("box"))
    lifetime = await timers.lifetime(world, newest, lambda: shows(0))
    await _leave(tab)
    if await shows():
        # It came for some other reason than the pointer.
        return None

    can_be_hovered = closes = True
    if shown["floats"]:
        await hover()
        can_be_hovered = await _stays_when_entered(tab, point, picture.box)
        await _leave(tab)
        await hover()
        await tab.page.keyboard.press("Escape")
        closes = not await shows()
        await _leave(tab)
    opens_by_key = await _opens_by_key(tab, shown.pop("stops"))
    return Popup(
        trigger=tab.top.elements[number],
        picture=picture,
        closes_on_escape=closes,
        can_be_hovered=can_be_hovered,
        lifetime=lifetime,
        opens_by_key=opens_by_key,
        **shown,
    )


async def _stays_when_entered(tab: Tab, start: tuple[float, float], box: Box) -> bool:
    """Move the pointer from its trigger to the nearest part of what it shows."""
    inner = box.grown(-min(4, box.width / 2, box.height / 2))
    x, y = min(max(start[0], inner.x), inner.right), min(max(start[1], inner.y), inner.bottom)
    if not Box(0, 0, *tab.viewport).holds(x, y):
        return True
    newest = await timers.newest(tab.top.world)
    steps = int(abs(x - start[0]) + abs(y - start[1])) // 6
    await tab.page.mouse.move(x, y, steps=max(1, min(8, steps)))
    await _await_delay(tab, newest)
    return bool(await tab.top.world.call("hoverShows", _FADE_MS))


async def _opens_by_key(tab: Tab, stops: list[dict[str, Any]]) -> bool | None:
    world, keyboard = tab.top.world, tab.page.keyboard
    answer: bool | None = False
    for stop in stops:
        newest = await timers.newest(world)
        if not await world.call("focus", stop["number"]):
            continue
        await _await_delay(tab, newest)
        if stop["is_shown"] or await world.call("hoverShows", 0):
            return True
        if sounds_harmful(stop["markup"]):
            answer = None
            continue
        for key in ("Enter", "ArrowDown", "Space"):
            await keyboard.press(key)
            if await world.call("hoverShows", _FADE_MS / 2):
                await keyboard.press("Escape")
                if await world.call("hoverShows", _FADE_MS / 2):
                    await keyboard.press(key)
                return True
    return answer


HOVER = Probe("what the pointer shows", _gather, needs=(DOM,), stage=Stage.HOVER, in_frames=True)
