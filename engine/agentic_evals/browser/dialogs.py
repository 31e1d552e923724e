"""What happens to the focus in a dialog that has been opened by key."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.reactions import press_key
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_MAX_TABS = 30
_KEY_MS = 20


@dataclass(frozen=True)
class Dialog:
    element: Element
    picture: Picture
    has_role: bool
    takes_focus: bool
    leaks_focus: bool
    closes_on_escape: bool
    loses_focus: bool
    is_trap: bool
    """It is modal, ignores Escape, and holds nothing that Tab reaches."""
    is_navigation: bool


async def use_dialog(tab: Tab, opener: int | None, opened: Any) -> Dialog:
    """Go through an open dialog with the keys. `opener` is given if the focus can return to it."""
    world, keyboard, number = tab.top.world, tab.page.keyboard, opened["number"]

    async def focus_after(key: str) -> str:
        await keyboard.press(key)
        return str(await world.call("focusFrom", number, _KEY_MS))

    async def is_back_near_opener() -> bool:
        for key in (None, "Shift+Tab", "Tab", "Tab"):
            if key:
                await keyboard.press(key)
            if await world.call("focusFrom", opener, _KEY_MS) == "inside":
                return True
            if await world.call("focusFrom", number, 0) == "nowhere" and key:
                break
        return False

    picture = await tab.close_up(tab.top.elements[number])
    # WCAG also accepts a dialog that is the very next stop after its opener.
    is_inside = await world.call("focusFrom", number, 0) == "inside"
    takes_focus = is_inside or not opened["stops"]
    takes_focus = takes_focus or (opener is not None and await focus_after("Tab") == "inside")
    leaks_focus = False
    if takes_focus and opened["is_modal"] and opened["stops"]:
        for _ in range(min(opened["stops"] + 4, _MAX_TABS)):
            leaks_focus = leaks_focus or await focus_after("Tab") == "outside"
    ignores_escape, is_open = await _close_by_key(tab, number)
    loses_focus = False
    if takes_focus and not is_open and opener is not None and await world.call("isOpen", opener):
        loses_focus = not await is_back_near_opener()
    is_trap = is_open and opened["is_modal"] and await world.call("hasNoStop", number)
    return Dialog(
        element=tab.top.elements[number],
        picture=picture,
        has_role=opened["has_role"],
        takes_focus=takes_focus,
        leaks_focus=leaks_focus,
        closes_on_escape=not ignores_escape,
        loses_focus=loses_focus,
        is_trap=is_trap,
        is_navigation=opened["is_navigation"],
    )


async def shut(tab: Tab, number: int) -> None:
    _, is_open = await _close_by_key(tab, number)
    if is_open:
        tab.root.is_spoilt = True
        await tab.top.world.call("forceShut", number)


async def _close_by_key(tab: Tab, number: int) -> tuple[bool, bool]:
    """Whether it is still open after Escape, and after its own button too."""
    world = tab.top.world

    async def stays_open_after(key: str) -> bool:
        await press_key(tab, key)
        return bool(await world.call("isOpen", number))

    await world.call("focusCloser", number)
    ignores_escape = await stays_open_after("Escape")
    if ignores_escape and await world.call("focusCloser", number):
        return True, await stays_open_after("Enter")
    return ignores_escape, ignores_escape
