"""Operating a control, and what it did: what it showed, and how that closes again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from agentic_evals.browser import timers
from agentic_evals.browser.arrow_keys import OpenList, try_opened_list
from agentic_evals.browser.dialogs import Dialog, use_dialog
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.navigator import SCRIPTS
from agentic_evals.browser.probe import Probe, from_explorer
from agentic_evals.browser.reactions import REACTION_SECONDS, Reaction, press_key, react, settle
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.harm import Link
from agentic_evals.model.terms import Box
from agentic_evals.model.urls import path_of

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True, eq=False)
class Opener:
    """A control that may lead to a state."""

    document: Tab
    element: Element
    number: int
    name: str
    by: Literal["Enter", "Space", "click", "select"]
    option: str
    markup: str
    target: str
    """The kinds of element in what it opens, if that is in the page already."""
    is_announced: bool
    is_of_format_1: bool
    is_in_keyed_box: bool
    names_theme: bool

    @property
    def may_need_click(self) -> bool:
        """The browser turns no key into a click on it."""
        element = self.element
        is_native = element.tag in ("button", "input", "select", "summary")
        return self.by != "click" and not (is_native or "href" in element.attributes)


@dataclass(frozen=True)
class Press:
    control: Element
    key: str
    shows: bool
    hides: bool
    rewords: bool
    floats: bool
    is_announced: bool
    focus_moved: bool
    is_gone: bool
    state_changed: bool
    looks_changed: bool
    name_changed: bool
    theme: Literal["dark", "light", "other"] | None
    was_cut_short: bool
    """The guard stopped a request, so what the page said is not what a person would see."""
    leaves: bool
    picture: Picture | None = None
    """Of what it showed."""
    control_picture: Picture | None = None
    said: tuple[Element, ...] = ()
    """What appeared or was reworded, apart from the control, as it then was."""
    opened: OpenList | None = None
    dialog: Dialog | None = None
    lifetime: float | None = None
    closes_on_escape: bool = False
    toggles: bool = False
    """A second press undoes the first."""
    needs_pointer: bool | None = False
    """It holds controls, and none of them does what a click on it does. None if one might."""

    @property
    def has_effect(self) -> bool:
        changes = (self.shows, self.hides, self.rewords, self.state_changed, self.was_cut_short)
        return any(changes) or bool(self.theme)


async def openers_in(document: Tab) -> list[Opener]:
    world = document.top.world
    await document.guard()
    await learn_listeners(world)
    await world.install(*SCRIPTS)
    rows = await document.top.ask("openers")
    return [Opener(document, document.top.elements[row["number"]], **row) for row in rows]


async def links_in(tab: Tab) -> list[tuple[str, Link]]:
    """Those that a state adds."""
    await tab.top.world.install("js/links.js")
    rows = await tab.top.ask("links")
    added = (row for row in rows if tab.top.elements[row["number"]] in (tab.adds or ()))
    return [(row["url"], Link(**row["facts"])) for row in added]


async def is_at_hand(opener: Opener) -> bool:
    """Whether the control in its spot is still the same one."""
    return bool(await opener.document.top.world.call("isCalled", opener.number, opener.name))


async def operate(opener: Opener) -> tuple[Reaction, Press] | None:
    """None if it cannot be got at."""
    tab, number = opener.document, opener.number
    world, keyboard = tab.top.world, tab.page.keyboard
    if tab.top.owner:
        for frame, owner in tab.root.top.path_to(tab.top.owner):
            await frame.world.call("reveal", owner)
    point = None
    if opener.by == "click":
        if not (aim := await world.call("aimBesideControls", number)):
            return None
        point = (await tab.in_window([*aim, 0, 0]))[:2]
        await tab.page.mouse.move(*point)
        await world.call("standStill", REACTION_SECONDS * 1000)
    elif not await world.call("approach", number):
        return None

    async def act() -> None:
        if point:
            await tab.page.mouse.click(*point)
        elif opener.by == "select":
            await world.call("selectOption", number, opener.option)
        elif await world.call("focus", number):
            await keyboard.press(opener.by)

    await world.call("allowRouting", "query")
    await world.call("beforePressing", number)
    here = path_of(tab.page.url)
    reaction = await react(tab, opener.element, act)
    is_elsewhere = not tab.outer and path_of(tab.page.url) != here
    if point:
        await tab.page.mouse.move(-1, -1)
    return reaction, Press(
        control=opener.element,
        key=opener.by,
        was_cut_short=bool(reaction.effects.stopped),
        leaves=bool(reaction.effects.departures) or is_elsewhere,
        **await world.call("afterPressing"),
    )


async def close(tab: Tab, press: Press, newest: int, takes_pictures: bool) -> Press:
    """Try to undo the latest press in a document, and note what that takes."""
    top, world = tab.top, tab.top.world
    pressed, opened = await top.ask("pressed"), await top.ask("newDialog")
    number, said = pressed["control"], [*pressed["appeared"], *pressed["reworded"]]
    press = replace(press, said=tuple(top.elements[part] for part in said))
    if takes_pictures and not opened and (shown := [*said, number][0]) is not None:
        picture = await tab.picture(await world.call("boxNow", shown))
        own = picture.box if number is None else Box(*await world.call("boxNow", number))
        press = replace(press, picture=picture, control_picture=replace(picture, box=own))

    async def is_there() -> bool:
        return bool(await world.call("stillShows", said))

    if not opened and said and (seconds := await timers.lifetime(world, newest, is_there)):
        return replace(press, lifetime=seconds)
    await timers.release(world)
    if press.shows and press.key in ("Enter", "Space") and number is not None:
        press = replace(press, opened=await try_opened_list(tab, number))
    if opened:
        opener = None if press.key == "click" else number
        return replace(press, dialog=await use_dialog(tab, opener, opened))
    if press.floats:
        await press_key(tab, "Escape")
        if not await world.call("stillShows", pressed["appeared"]):
            return replace(press, closes_on_escape=True, toggles=True)
    return replace(press, toggles=await _is_undone(tab, press, pressed))


async def _is_undone(tab: Tab, press: Press, pressed: Any) -> bool:
    world, number = tab.top.world, pressed["control"]
    if pressed["former_tab"] is not None and await world.call("focus", pressed["former_tab"]):
        await press_key(tab, "Enter")
        return False
    if number is None or press.was_cut_short or press.key == "select":
        return False
    if press.key != "click":
        if not await world.call("focus", number):
            return False
        await press_key(tab, press.key)
    elif aim := await world.call("aimBesideControls", number):
        newest = await timers.newest(world)
        await tab.page.mouse.click(*(await tab.in_window([*aim, 0, 0]))[:2])
        await tab.page.mouse.move(-1, -1)
        await settle(tab, newest)
    return bool(await world.call("isUndone"))


PRESSES: Probe[tuple[Press, ...]] = from_explorer("what controls open")
