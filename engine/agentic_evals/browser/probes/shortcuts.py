"""What single characters do when they are typed with no control in focus."""

from __future__ import annotations

import string
from collections.abc import Mapping
from typing import TYPE_CHECKING

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_CHARACTERS = string.ascii_lowercase + string.digits + "/?.,+-[]"
_AT_ONCE = 11
_REACTION_SECONDS = 0.04
_REST_SECONDS = 0.15
_WAITS_FOR_REST = 12


async def _gather(tab: Tab) -> Mapping[str, str]:
    world = tab.top.world
    await tab.guard()
    await learn_listeners(world)
    await world.install("js/shortcuts.js")
    if not await world.call("mayHaveShortcuts"):
        return {}
    # Some libraries note the first key of all, to tell keyboard from pointer.
    await _type(tab, "`")
    if not await _comes_to_rest(tab):
        return {}
    found: dict[str, str] = {}
    for start in range(0, len(_CHARACTERS), _AT_ONCE):
        batch = _CHARACTERS[start : start + _AT_ONCE]
        if not (joint_effect := await _type(tab, batch)):
            continue
        if await _type(tab, "`"):
            # The page answers any key, or changes by itself.
            return {}
        alone = {key: effect for key in batch if (effect := await _type(tab, key))}
        # A shortcut that has done its work may have nothing left to do.
        found |= alone or {f"one of {batch}": joint_effect}
    return found


async def _comes_to_rest(tab: Tab) -> bool:
    """The end of a fade that an earlier probe set off would be put down to the first keys."""
    guard = await tab.guard()
    for _ in range(_WAITS_FOR_REST):
        if not await guard.aftermath(_REST_SECONDS):
            return True
    return False


async def _type(tab: Tab, characters: str) -> str | None:
    guard, world, keyboard = await tab.guard(), tab.top.world, tab.page.keyboard
    await world.call("leaveControls")
    await guard.effects()
    for character in characters:
        await keyboard.press(character)
        if moved := await world.call("whatKeyDid"):
            await keyboard.press("Escape")
            return str(moved)
    effects = await guard.effects(_REACTION_SECONDS)
    if not effects:
        return None
    await keyboard.press("Escape")
    return effects.departures[0] if effects.departures else "changes the page"


SHORTCUTS = Probe(
    "what single keys do", _gather, needs=(DOM,), stage=Stage.SHORTCUTS, in_frames=True
)
