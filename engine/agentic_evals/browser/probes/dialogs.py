"""What happens to the focus and to ARIA state when dialogs and disclosures are opened by key."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOST_OPENERS = 15
_MOST_TABS = 30
_KEY_MS = 20
_REACTION_SECONDS = 0.08
_TRANSITION_MS = 250
"""Libraries move the focus when a transition ends, and some chain two of them."""
_NAMING = ("class", "id", "aria-controls", "href", "data-target", "data-bs-target", "onclick")


@dataclass(frozen=True)
class Dialog:
    opener: Element
    element: Element
    picture: Picture
    has_role: bool
    takes_focus: bool
    leaks_focus: bool
    closes_on_escape: bool
    loses_focus: bool


@dataclass(frozen=True)
class Dialogs:
    dialogs: tuple[Dialog, ...]
    stale: tuple[Element, ...]
    """Controls whose aria-expanded stays the same while their panel opens or closes."""
    untried: int


async def _gather(tab: Tab) -> Dialogs:
    guard, top, keyboard = await tab.guard(), tab.top, tab.page.keyboard
    await top.world.install("js/dialogs.js")
    found = await top.world.call("openers")
    await top.catch_up()
    kinds: dict[tuple[str | None, ...], int] = {}
    for each in found:
        if not sounds_harmful(each["markup"]):
            attributes = top.elements[each["number"]].attributes
            kinds.setdefault(tuple(map(attributes.get, _NAMING)), each["number"])

    waiting = list(kinds.values())
    dialogs: dict[Element, Dialog] = {}
    stale = []
    for _ in range(min(len(waiting), MOST_OPENERS)):
        number = waiting.pop(0)
        if not await top.world.call("focus", number):
            continue
        await top.world.call("beforeOpening", number)
        await guard.effects()
        await keyboard.press("Enter")
        if not await guard.effects(_REACTION_SECONDS):
            continue
        await top.world.call("afterOpening", number, _TRANSITION_MS)
        opened = await top.world.call("afterOpening", number, _TRANSITION_MS)
        if opened["dialog"] is not None:
            dialog = await _use(tab, number, opened)
            dialogs.setdefault(dialog.element, dialog)
            if await top.world.call("isOpen", opened["dialog"], 0):
                break
        elif opened["panel_toggled"] or opened["state_toggled"]:
            if not opened["state_toggled"] and "aria-expanded" in top.elements[number].attributes:
                stale.append(top.elements[number])
            await top.world.call("focus", number)
            await keyboard.press("Enter")
    return Dialogs(tuple(dialogs.values()), tuple(stale), len(waiting))


async def _use(tab: Tab, opener: int, opened: Any) -> Dialog:
    world, keyboard, number = tab.top.world, tab.page.keyboard, opened["dialog"]
    await tab.top.catch_up()

    async def focus_after(key: str) -> str:
        await keyboard.press(key)
        return str(await world.call("focusFrom", number, _KEY_MS))

    async def stays_open_after(key: str) -> bool:
        await keyboard.press(key)
        await world.call("isOpen", number, _TRANSITION_MS)
        return bool(await world.call("isOpen", number, _TRANSITION_MS))

    picture = await tab.close_up(tab.top.elements[number])
    # WCAG also accepts a dialog that is the very next stop after its opener.
    is_inside = await world.call("focusFrom", number, 0) == "inside"
    takes_focus = is_inside or not opened["stops"] or await focus_after("Tab") == "inside"
    leaks_focus = False
    if takes_focus and opened["is_modal"] and opened["stops"]:
        for _ in range(min(opened["stops"] + 4, _MOST_TABS)):
            leaks_focus = leaks_focus or await focus_after("Tab") == "outside"
    can_close = await world.call("focusCloser", number)
    is_open = ignores_escape = await stays_open_after("Escape")
    if is_open and can_close and await world.call("focusCloser", number):
        is_open = await stays_open_after("Enter")
    loses_focus = False
    if takes_focus and not is_open and await world.call("focusFrom", number, 0) != "outside":
        await keyboard.press("Shift+Tab")
        loses_focus = await world.call("focusFrom", opener, _KEY_MS) != "inside"
    return Dialog(
        opener=tab.top.elements[opener],
        element=tab.top.elements[number],
        picture=picture,
        has_role=opened["has_role"],
        takes_focus=takes_focus,
        leaks_focus=leaks_focus,
        closes_on_escape=not ignores_escape,
        loses_focus=loses_focus,
    )


DIALOGS = Probe("what opens", _gather, needs=(DOM,), stage=Stage.CLICKS)
