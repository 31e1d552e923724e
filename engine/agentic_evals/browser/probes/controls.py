"""What controls that the browser does not work by itself do on a click, and on a key."""

from __future__ import annotations

from collections.abc import Awaitable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.reactions import REACTION_SECONDS
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_TICK_SECONDS = 1.2
"""Longer than a clock takes to change again."""
_KEYS = ("Enter", "Space")
_ARROWS = ("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp")
_NAMING = ("class", "role", "id", "onclick", "onkeydown")


@dataclass(frozen=True)
class Control:
    element: Element
    takes_tab: bool
    has_role: bool
    has_twin: bool
    """Tab reaches another control of the same name, destination or effect."""
    is_in_keyed_box: bool
    """Tab reaches a box around it that listens for keys, which may work it."""
    works_by: tuple[str, ...] | None = None
    """Those of click, Enter and Space that do something. None if it was not tried."""
    acts_on_down: bool = False


@dataclass(frozen=True)
class Draggable:
    element: Element
    has_buttons_near: bool


@dataclass(frozen=True)
class Controls:
    suspects: tuple[Control, ...]
    beyond_arrows: tuple[Element, ...]
    """Items of tab lists and the like that a click works, and that no key reaches."""
    draggables: tuple[Draggable, ...]
    is_restless: bool
    """The page changes by itself, so that a change is no proof of a reaction."""


async def _gather(tab: Tab) -> Controls:
    top = tab.top
    await tab.guard()
    await learn_listeners(top.world)
    await top.world.install("js/changes.js", "js/controls.js")
    found = [row for row in await top.ask("suspectControls") if row["invites"] or row["takes_tab"]]
    groups = await top.ask("arrowGroups")
    draggables = tuple(
        Draggable(top.elements[row["number"]], row["has_buttons_near"])
        for row in await top.ask("dragOnly")
    )
    is_restless = bool(found or groups) and await _is_restless(tab)
    beyond = [
        top.elements[row["number"]]
        async for row in tab.one_by_one(groups, (row["number"] for row in groups))
        if await _needs_pointer(tab, row)
    ]

    # Repeated rows share their handlers, so one of each kind is tried.
    kinds: dict[tuple[object, ...], list[Any]] = {}
    for row in found:
        element = top.elements[row["number"]]
        traits = (
            row["takes_tab"],
            row["has_twin"],
            row["is_in_keyed_box"],
            sounds_harmful(row["markup"]),
        )
        kind = (*traits, *element.likeness(*_NAMING))
        kinds.setdefault(kind, []).append(row)
    suspects = []
    async for rows in tab.one_by_one([*kinds.values()], (r[0]["number"] for r in kinds.values())):
        tried = await _try(tab, rows[0])
        suspects += [replace(tried, element=top.elements[row["number"]]) for row in rows]
    return Controls(tuple(suspects), tuple(beyond), draggables, is_restless)


async def _is_restless(tab: Tab) -> bool:
    """One change may be a late answer to an earlier probe, such as to its resizing."""
    guard = await tab.guard()
    await guard.effects()
    return bool(await guard.aftermath(_TICK_SECONDS) and await guard.aftermath(_TICK_SECONDS))


async def _try(tab: Tab, row: dict[str, Any]) -> Control:
    number = row["number"]
    facts = (row[name] for name in ("takes_tab", "has_role", "has_twin", "is_in_keyed_box"))
    control = Control(tab.top.elements[number], *facts)
    if row["hides_field"]:
        is_worked = row["holds_answer"] or await _changes_the_picture(tab, number)
        return replace(control, works_by=("click",) if is_worked else ())
    if sounds_harmful(row["markup"]):
        return control
    if row["on_down"]:
        control = replace(control, acts_on_down=await _acts_on_down(tab, number))
    if row["takes_tab"]:
        answers = [await _answers_key(tab, number, key) for key in _KEYS]
        if None in answers and not any(answers):
            return control
        if keys := tuple(key for key, works in zip(_KEYS, answers, strict=True) if works):
            return replace(control, works_by=keys)
    is_worked = control.acts_on_down or await _answers_click(
        tab, number, row["clicks"], row["may_be_idle"]
    )
    has_twin = control.has_twin or (is_worked and await _has_neighbour_alike(tab, row))
    return replace(control, works_by=("click",) if is_worked else (), has_twin=has_twin)


async def _changes_the_picture(tab: Tab, number: int) -> bool:
    """A label's click may change only styles, by `:checked`."""
    if not (point := await _point_at(tab, number)):
        return False
    await tab.top.world.call("blur")
    await tab.top.world.call("settled", 0)
    before = await tab.photograph()
    await tab.page.mouse.click(*point)
    effects = await (await tab.guard()).effects(REACTION_SECONDS)
    await tab.top.world.call("settled", 0)
    return bool(effects.departures or effects.stopped) or await tab.photograph() != before


async def _has_neighbour_alike(tab: Tab, row: dict[str, Any]) -> bool:
    """Whether Enter on a button beside it does what its click does."""
    world, guard = tab.top.world, await tab.guard()
    neighbours = [
        near["number"] for near in row["neighbours"] if not sounds_harmful(near["markup"])
    ]

    async def outcome(act: Awaitable[None]) -> set[object]:
        state = await world.call("stateOf", row["number"])
        await act
        effects = await guard.effects(REACTION_SECONDS)
        touched = {*effects.destinations, *await tab.top.ask("wordsTouchedSinceMark")}
        is_switched = state != await world.call("stateOf", row["number"])
        await tab.page.keyboard.press("Escape")
        return {"switches it"} if is_switched else touched

    if not (neighbours and (point := await _point_at(tab, row["number"]))):
        return False
    await world.call("mark")
    by_click = await outcome(tab.page.mouse.click(*point))
    for number in neighbours if by_click else ():
        if await world.call("goTo", number):
            await world.call("mark")
            if await outcome(tab.page.keyboard.press("Enter")) == by_click:
                return True
    return False


async def _answers_key(tab: Tab, number: int, key: str) -> bool | None:
    guard, keyboard = await tab.guard(), tab.page.keyboard
    if not await tab.top.world.call("goTo", number):
        return None
    await guard.effects(REACTION_SECONDS / 2)
    await tab.top.world.call("holdSpace", number)
    await keyboard.press(key)
    if has_reacted := bool(await guard.effects(REACTION_SECONDS)) or tab.has_asked:
        await keyboard.press("Escape")
    return has_reacted


async def _point_at(tab: Tab, number: int) -> tuple[float, float] | None:
    if point := await tab.aim_at(number):
        await tab.page.mouse.move(point[0], point[1])
        await (await tab.guard()).aftermath(REACTION_SECONDS)
    return point


async def _answers_click(tab: Tab, number: int, clicks: int = 1, must_show: bool = False) -> bool:
    if not (point := await _point_at(tab, number)):
        return False
    if must_show:
        await tab.top.world.call("mark")
    await tab.page.mouse.click(point[0], point[1], click_count=clicks)
    effects = await (await tab.guard()).effects(REACTION_SECONDS)
    has_reacted = bool(effects)
    if effects and must_show and not (effects.departures or effects.alerts):
        has_reacted = await tab.top.world.call("isRewordedSinceMark")
    await tab.page.keyboard.press("Escape")
    return has_reacted


async def _acts_on_down(tab: Tab, number: int) -> bool:
    """Whether a press that slides away before it is let go still does something that lasts."""
    world, mouse = tab.top.world, tab.page.mouse
    if not await _point_at(tab, number):
        return False
    await world.call("mark")
    await mouse.down()
    effects = await (await tab.guard()).effects(REACTION_SECONDS)
    has_changed = await world.call("isRewordedSinceMark")
    await mouse.move(0, 0)
    await mouse.up()
    await world.call("settled", REACTION_SECONDS * 1000)
    lasts = has_changed and await world.call("isRewordedSinceMark")
    return bool(effects.departures or lasts)


async def _needs_pointer(tab: Tab, group: dict[str, Any]) -> bool:
    guard, world = await tab.guard(), tab.top.world
    if group["stop"] is not None:
        if not await world.call("goTo", group["stop"]):
            return False
        await guard.effects(REACTION_SECONDS / 2)
        for key in _ARROWS:
            await tab.page.keyboard.press(key)
            if await guard.effects(REACTION_SECONDS) or not await world.call(
                "hasFocus", group["stop"]
            ):
                return False
    is_slider = tab.top.elements[group["number"]].role == "slider"
    return is_slider or (
        not sounds_harmful(group["markup"]) and await _answers_click(tab, group["number"])
    )


CONTROLS = Probe("what controls do", _gather, needs=(DOM,), stage=Stage.CLICKS, in_frames=True)
