"""What each kind of button, tab and switch does when it is pressed by key."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from agentic_evals.browser import timers
from agentic_evals.browser.dialogs import TRANSITION_MS, Dialog, use_dialog
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.controls import REACTION_SECONDS
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.states import Revealed, capture_revealed
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.harm import sounds_harmful
from agentic_evals.model.stable import stable_text
from agentic_evals.model.terms import Box
from agentic_evals.model.text import one_line, shorten

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_LONGEST_DELAY_SECONDS = 1
_NAMING = (
    *("class", "id", "role", "href", "onclick"),
    *("aria-controls", "data-target", "data-bs-target"),
)


@dataclass(frozen=True)
class Press:
    control: Element
    key: str
    picture: Picture
    """Of what it showed."""
    control_box: Box
    said: tuple[Element, ...]
    """What appeared or was reworded, apart from the control, as it then was."""
    shows: bool
    hides: bool
    floats: bool
    is_announced: bool
    focus_moved: bool
    is_gone: bool
    state_changed: bool
    looks_changed: bool
    name_changed: bool
    was_cut_short: bool
    """The guard stopped a request, so what the page said is not what a person would see."""
    strands_items: bool = False
    """It shows items that neither Tab nor an arrow reaches."""
    revealed: Revealed | None = None
    dialog: Dialog | None = None
    lifetime: float | None = None
    closes_on_escape: bool = False
    toggles: bool = False
    """A second press undoes the first."""


@dataclass(frozen=True)
class Presses:
    all: tuple[Press, ...]


async def _gather(tab: Tab) -> Presses:
    top = tab.top
    await tab.guard()
    await learn_listeners(top.world)
    await top.world.install("js/changes.js", "js/dialogs.js", "js/presses.js")
    kinds: dict[tuple[str, ...], Any] = {}
    for row in await top.ask("pressables"):
        if not sounds_harmful(row["markup"]):
            control = top.elements[row["number"]]
            kinds.setdefault(control.likeness(*_NAMING), row)

    waiting, presses = list(kinds.values()), []
    names: Counter[str] = Counter()
    async for row in tab.one_by_one(waiting, (row["number"] for row in waiting)):
        names[name := _state_name(row["name"])] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        if press := await _press(tab, row["number"], row["key"], name):
            presses.append(press)
    return Presses(tuple(presses))


def _state_name(control_name: str) -> str:
    words = one_line(shorten(stable_text(control_name), 40))
    return (
        f'after pressing "{words}"' if any(map(str.isalpha, words)) else "after pressing a button"
    )


async def _press(tab: Tab, number: int, key: str, name: str) -> Press | None:
    top, world, guard = tab.top, tab.top.world, await tab.guard()
    if not await world.call("goTo", number):
        return None
    await world.call("beforePressing", number)
    await world.call("noteDialogs")
    newest = await timers.newest(world)
    await guard.effects()
    await tab.page.keyboard.press(key)
    effects = await guard.effects(REACTION_SECONDS)
    if not (effects or tab.has_asked) and await timers.newest(world) > newest:
        await timers.skip(world, _LONGEST_DELAY_SECONDS, newest)
        effects = await guard.effects()
    if not (effects or tab.has_asked) or effects.departures:
        return None
    await tab.until_answered(top.elements[number])
    await world.call("settled", TRANSITION_MS)
    after = await top.ask("afterPressing", number, TRANSITION_MS)
    opened = await top.ask("newDialog")
    appeared, reworded = after.pop("appeared"), after.pop("reworded")
    has_skipped_items = after.pop("has_skipped_items")
    press = Press(
        control=top.elements[number],
        key=key,
        picture=await tab.picture(await world.call("boxNow", [*appeared, *reworded, number][0])),
        control_box=Box(*await world.call("boxNow", number)),
        said=await top.as_they_are([*appeared, *reworded]),
        shows=bool(appeared),
        hides=bool(after.pop("vanished")),
        was_cut_short=bool(effects.stopped + (await guard.effects()).stopped),
        **after,
    )

    async def is_there() -> bool:
        return bool(await world.call("stillShows", [*appeared, *reworded]))

    if not opened and press.said and (seconds := await timers.lifetime(world, newest, is_there)):
        return replace(press, lifetime=seconds)
    if parts := [opened["number"]] if opened else appeared:
        steps = f"Tab to {press.control.label}, and press {key}."
        press = replace(press, revealed=await capture_revealed(tab, name, steps, parts))
    if opened:
        return replace(press, dialog=await use_dialog(tab, number, opened))
    if has_skipped_items and not press.focus_moved:
        await guard.effects()
        await tab.page.keyboard.press("ArrowDown")
        is_deaf = not await guard.effects(REACTION_SECONDS)
        press = replace(press, strands_items=is_deaf and await world.call("hasFocus", number))
    if press.floats:
        await tab.page.keyboard.press("Escape")
        await world.call("settled", TRANSITION_MS)
        if not await world.call("stillShows", appeared):
            return replace(press, closes_on_escape=True, toggles=True)
    return replace(press, toggles=await _is_undone(tab, number, key))


async def _is_undone(tab: Tab, number: int, key: str) -> bool:
    world = tab.top.world
    if not await world.call("focus", number):
        return False
    await tab.page.keyboard.press(key)
    await world.call("settled", TRANSITION_MS)
    after = await world.call("afterPressing", number, TRANSITION_MS)
    return not any(after[name] for name in ("appeared", "vanished", "looks_changed"))


PRESSES = Probe("what buttons do", _gather, needs=(DOM,), stage=Stage.OPENING, in_frames=True)
