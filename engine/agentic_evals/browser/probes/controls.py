"""What hand-made controls and drop-down lists do on a click, and on a key."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.scripts import script
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOST_KINDS = 25
_REACTION_SECONDS = 0.12
_KEYS = ("Enter", "Space")


@dataclass(frozen=True)
class Control:
    element: Element
    takes_tab: bool
    works_by: tuple[str, ...] | None
    """Those of click, Enter and Space that do something. None if it was not tried."""


@dataclass(frozen=True)
class DropDown:
    element: Element
    departure: str
    text_around: str


@dataclass(frozen=True)
class Controls:
    custom: tuple[Control, ...]
    leaving: tuple[DropDown, ...]
    untried: int
    is_restless: bool
    """The page changes by itself, so that a change is no proof of a reaction."""


async def _gather(tab: Tab) -> Controls:
    guard, top = await tab.guard(), tab.top
    await top.world.install("js/controls.js")
    await top.world.in_console(script("js/listeners-page.js"))
    found = [
        each
        for each in await top.world.call("customControls")
        if each["invites"] or each["takes_tab"]
    ]
    lists = (await top.world.call("dropDowns"))[:MOST_KINDS]
    await top.catch_up()
    await guard.effects()
    is_restless = bool(found and await guard.effects(_REACTION_SECONDS * 3))

    leaving = []
    for each in lists:
        if await top.world.call("focus", each["number"]):
            await guard.effects()
            await tab.page.keyboard.press(each["key"])
            if departures := (await guard.effects(_REACTION_SECONDS)).departures:
                leaving.append(
                    DropDown(top.elements[each["number"]], departures[0], each["around"])
                )

    # Repeated rows share their handlers, so one of each kind is tried.
    kinds: dict[tuple[str | bool | None, ...], list[Any]] = {}
    for each in found:
        element = top.elements[each["number"]]
        names = (
            element.attributes.get(name) for name in ("class", "role", "id", "onclick", "onkeydown")
        )
        kind = (element.tag, each["takes_tab"], sounds_harmful(each["markup"]), *names)
        kinds.setdefault(kind, []).append(each)
    custom = []
    for first, *rest in list(kinds.values())[:MOST_KINDS]:
        works_by = None if sounds_harmful(first["markup"]) else await _try(tab, first)
        tried = Control(top.elements[first["number"]], first["takes_tab"], works_by)
        custom += [tried, *(replace(tried, element=top.elements[each["number"]]) for each in rest)]
    return Controls(tuple(custom), tuple(leaving), len(found) - len(custom), is_restless)


async def _try(tab: Tab, control: dict[str, Any]) -> tuple[str, ...] | None:
    guard, world, page = await tab.guard(), tab.top.world, tab.page
    works_by = []
    for key in _KEYS if control["takes_tab"] else ():
        if not await world.call("focus", control["number"]):
            return None
        await guard.effects(_REACTION_SECONDS / 2)
        await page.keyboard.press(key)
        if await guard.effects(_REACTION_SECONDS):
            works_by.append(key)
            await page.keyboard.press("Escape")
    if works_by:
        return tuple(works_by)
    point = await world.call("aimAt", control["number"])
    if not point:
        return None
    await page.mouse.move(*point)
    await guard.effects(_REACTION_SECONDS)
    await page.mouse.click(*point)
    has_reacted = bool(await guard.effects(_REACTION_SECONDS))
    await page.keyboard.press("Escape")
    return ("click",) if has_reacted else ()


CONTROLS = Probe("what controls do", _gather, needs=(DOM,), stage=Stage.CLICKS)
