"""What single characters do when they are typed with no control in focus."""

from __future__ import annotations

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_CHARACTERS = string.ascii_lowercase + string.digits + "/?.,+-[]"
_IDLE_KEY = "`"
_CHANGES = "changes the page"
_AT_ONCE = 11
_REACTION_SECONDS = 0.04
_REST_SECONDS = 0.15
_WAITS_FOR_REST = 12


@dataclass(frozen=True)
class Shortcuts:
    effects: Mapping[str, str] = field(default_factory=dict)
    """What each character does, of those that do something."""
    may_have_setting: bool = False
    """A link or a button mentions shortcuts."""


async def _gather(tab: Tab) -> Shortcuts:
    world = tab.top.world
    await tab.guard()
    await learn_listeners(world)
    await world.install("js/shortcuts.js")
    if not await world.call("listensForKeys"):
        return Shortcuts()
    controls = await world.call("shortcutControls")
    if controls["has_setting"]:
        return Shortcuts()
    # Some libraries note the first key of all, to tell keyboard from pointer.
    await _type(tab, _IDLE_KEY, counts_changes=True)
    # Where the page changes by itself or on any key, only the focus and leaving it are signs.
    counts_changes = await _comes_to_rest(tab)
    found: dict[str, str] = {}
    for start in range(0, len(_CHARACTERS), _AT_ONCE):
        batch = _CHARACTERS[start : start + _AT_ONCE]
        if not (joint_effect := await _type(tab, batch, counts_changes)):
            continue
        if idle_effect := await _type(tab, _IDLE_KEY, counts_changes):
            if idle_effect != _CHANGES:
                return Shortcuts()
            counts_changes = False
        alone = {key: effect for key in batch if (effect := await _type(tab, key, counts_changes))}
        # A shortcut that has done its work may have nothing left to do.
        found |= alone or ({f"one of {batch}": joint_effect} if counts_changes else {})
    return Shortcuts(found, controls["has_mention"])


async def _comes_to_rest(tab: Tab) -> bool:
    """The end of a fade that an earlier probe set off would be put down to the first keys."""
    guard = await tab.guard()
    for _ in range(_WAITS_FOR_REST):
        if not await guard.aftermath(_REST_SECONDS):
            return True
    return False


async def _type(tab: Tab, characters: str, counts_changes: bool) -> str | None:
    guard, world, keyboard = await tab.guard(), tab.top.world, tab.page.keyboard
    await world.call("leaveControls")
    await guard.effects()
    for character in characters:
        await keyboard.press(character)
        if moved := await world.call("whatKeyDid"):
            await keyboard.press("Escape")
            return str(moved)
    effects = await guard.effects(_REACTION_SECONDS)
    effect = await world.call("whatKeyDid") or next(iter(effects.departures), None)
    if not (effect or (effects and counts_changes)):
        return None
    await keyboard.press("Escape")
    return effect or _CHANGES


SHORTCUTS = Probe(
    "what single keys do", _gather, needs=(DOM,), stage=Stage.SHORTCUTS, in_frames=True
)
