"""What the keys of the ARIA Authoring Practices do in each widget, with its role or without."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.browser.arrow_keys import (
    DOWN_FIRST,
    RIGHT_FIRST,
    Answer,
    OpenList,
    press_arrows,
    read,
    try_opened_list,
)
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.reactions import press_key, react
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_VERTICAL = ("listbox", "menu", "tree", "treegrid", "grid")
_CHOOSERS = ("tablist", "radiogroup", "listbox", "tree", "treegrid", "grid", "items")
"""In the others, Space and Enter run a command."""
_COMMON_LETTERS = "ae"
_OPENING_KEYS = ("Space", "Enter", "Alt+ArrowDown")


@dataclass(frozen=True)
class Widget:
    pattern: str
    """Its role. With none, "items" that Tab skips or a "thumb" that may slide."""
    element: Element
    stop: Element
    """Where Tab enters it."""
    arrows: Answer = "nothing"
    reached: Element | None = None
    """Where the arrows led, or else the last of its items."""
    has_role: bool = True
    """Of what the arrows led to."""
    takes_tab: bool = False
    """Tab reaches the last of its items."""
    shows_choice: bool = False
    """The keys changed how it looks without the focus, or swapped the content beside it."""
    tells_choice: bool = False
    needs_click: bool = False
    """A click chooses an item, or opens the list, and no key does."""
    opened: OpenList | None = None
    picture: Picture | None = None


async def _gather(tab: Tab) -> list[Widget]:
    top, guard = tab.top, await tab.guard()
    await learn_listeners(top.world)
    await top.world.install("js/changes.js", "js/widget-keys.js")
    kinds: dict[object, tuple[Widget, int, int]] = {}
    for row in await top.ask("keyedWidgets"):
        box, stop = top.elements[row["box"]], top.elements[row["stop"]]
        kind = (row["pattern"], *box.likeness("class", "id"), *stop.likeness("class"))
        kinds.setdefault(kind, (Widget(row["pattern"], box, stop), row["stop"], row["box"]))
    rows, widgets = list(kinds.values()), []
    async for widget, stop_number, box_number in tab.one_by_one(
        rows, (row[1] for row in rows), writes=True
    ):
        if not await top.world.call("enterWidget", stop_number, box_number):
            continue
        stops_before = len(tab.requests.stops)
        await guard.effects()
        tried = await _try(tab, widget, stop_number)
        # What a page does once its request has been kept back is not what a person would see.
        if len(tab.requests.stops) == stops_before and not (await guard.effects()).departures:
            widgets.append(tried)
    return widgets


async def _try(tab: Tab, widget: Widget, stop: int) -> Widget:
    if widget.pattern == "combobox":
        return await _try_combobox(tab, widget, stop)
    world, elements = tab.top.world, tab.top.elements
    at_rest, start = await world.call("looksWithoutFocus"), await read(tab)
    await world.call("mark")
    keys = DOWN_FIRST + RIGHT_FIRST[::2] if widget.pattern in _VERTICAL else RIGHT_FIRST
    arrows, now = await press_arrows(tab, keys)
    if widget.pattern in ("slider", "thumb"):
        slides, tells = now.place != start.place, now.states != start.states
        return replace(widget, arrows=arrows, shows_choice=slides, tells_choice=tells)
    if arrows == "only looks":
        # The first key of all may only tell a library that a keyboard is in use.
        arrows, now = await press_arrows(tab, keys)
    if arrows == "nothing" or now.cursor is None:
        last = await tab.top.ask("lastItem")
        if not last:
            return widget
        is_tried = not (last["takes_tab"] or sounds_harmful(last["markup"]))
        return replace(
            widget,
            reached=elements[last["number"]],
            takes_tab=last["takes_tab"],
            needs_click=is_tried and await _is_chosen_by_click(tab, last["number"]),
        )

    widget = replace(widget, arrows=arrows, reached=elements[now.cursor], has_role=now.has_role)
    if widget.pattern not in _CHOOSERS or sounds_harmful(now.markup):
        return widget
    tells = now.states != start.states
    shows = False
    for key in ("Space", "Enter"):
        if not tells:
            await press_key(tab, key)
            tells = (await read(tab)).states != start.states
            shows = shows or (not tells and await _shows_choice(tab, at_rest))
    needs_click = not (tells or shows) and await _is_chosen_by_click(tab, now.cursor)
    picture = await tab.close_up(widget.element) if shows and not tells else None
    return replace(
        widget, shows_choice=shows, tells_choice=tells, needs_click=needs_click, picture=picture
    )


async def _shows_choice(tab: Tab, at_rest: str) -> bool:
    world = tab.top.world
    swaps = (await world.call("besideWidget"))["swaps"]
    return bool(swaps or await world.call("looksWithoutFocus") != at_rest)


async def _is_chosen_by_click(tab: Tab, number: int) -> bool:
    before = await read(tab)
    return await _click(tab, number) and (await read(tab)).states != before.states


async def _click(tab: Tab, number: int) -> bool:
    if not (point := await tab.aim_at(number)):
        return False
    await react(tab, tab.top.elements[number], lambda: tab.page.mouse.click(*point))
    await tab.page.mouse.move(-1, -1)
    return True


async def _try_combobox(tab: Tab, widget: Widget, stop: int) -> Widget:
    """Some open on the focus, some on the down arrow, and some only on a letter."""
    world, keyboard = tab.top.world, tab.page.keyboard
    is_editable = widget.stop.tag == "input"
    letters = _COMMON_LETTERS if await world.call("isEmptyField", stop) else ""
    await world.call("blur")
    await world.call("settled", 0)
    await world.call("mark")
    await world.call("focus", stop)
    for key in ("ArrowDown", *(letters if is_editable else _OPENING_KEYS)):
        is_letter = len(key) == 1
        await react(tab, widget.stop, partial(keyboard.press, key), debounces=is_letter)
        if opened := await try_opened_list(tab, stop):
            picture = await tab.picture(await world.call("boxNow", stop))
            widget = replace(widget, opened=opened, picture=picture)
        if is_letter:
            await keyboard.press("ControlOrMeta+a")
            await press_key(tab, "Backspace")
        if opened:
            break
    if not (widget.opened or is_editable or await world.call("isRewordedSinceMark")):
        is_clicked = await _click(tab, stop)
        needs_click = is_clicked and bool(await world.call("watchOpenedList"))
        widget = replace(widget, needs_click=needs_click)
    await press_key(tab, "Escape")
    await world.call("blur")
    return widget


WIDGET_KEYS = Probe(
    "what keys do in widgets", _gather, needs=(DOM,), stage=Stage.CLICKS, in_frames=True
)
