"""Pressing the arrows in a widget or in an open list, and what a screen reader learns of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.reactions import REACTION_SECONDS, press_key

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Answer = Literal["moves", "only looks", "nothing"]
"""What the arrows do: move a screen reader or change a state, only change the looks, or nothing."""

DOWN_FIRST = ("ArrowDown", "ArrowUp")
RIGHT_FIRST = ("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp")


class Reading(NamedTuple):
    """Of the widget that is being watched."""

    cursor: int | None
    has_role: bool
    markup: str
    states: str
    looks: str
    place: str


@dataclass(frozen=True)
class OpenList:
    """The menu or the choices that a control opened."""

    arrows: Answer
    needs_arrows: bool
    """A pointer works its items, and Tab does not reach them."""
    has_roles: bool
    says_collapsed: bool


async def read(tab: Tab) -> Reading:
    return Reading(**await tab.top.ask("widgetNow"))


async def press_arrows(tab: Tab, keys: tuple[str, ...]) -> tuple[Answer, Reading]:
    """Each in turn, until one does something."""
    before = now = await read(tab)
    for key in keys:
        await press_key(tab, key)
        if (now := await read(tab)) == before:
            await tab.top.world.call("settled", REACTION_SECONDS * 1000)
            now = await read(tab)
        if (now.cursor, now.states) != (before.cursor, before.states):
            return "moves", now
        if (now.looks, now.place) != (before.looks, before.place):
            return "only looks", now
    return "nothing", now


async def try_opened_list(tab: Tab, control: int) -> OpenList | None:
    """The list that has appeared since the page was marked, if there is one."""
    world = tab.top.world
    await learn_listeners(world)
    await world.install("js/widget-keys.js")
    if not (found := await world.call("watchOpenedList")):
        return None
    says_collapsed = await world.call("saysCollapsed", control)
    # The first key of all may only tell a library that a keyboard is in use.
    arrows, _ = await press_arrows(tab, DOWN_FIRST)
    if arrows == "only looks":
        again, _ = await press_arrows(tab, DOWN_FIRST)
        is_spoken = (await world.call("besideWidget"))["is_announced"]
        arrows = "moves" if is_spoken and again == "only looks" else again
    return OpenList(arrows, says_collapsed=says_collapsed, **found)
