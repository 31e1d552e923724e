"""What the page does when a field is changed, or pasted into."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.controls import MOST_KINDS, REACTION_SECONDS
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOVES_FOCUS = "moves the focus"


@dataclass(frozen=True)
class Jump:
    field: Element
    effect: str
    text_around: str


@dataclass(frozen=True)
class Inputs:
    jumps: tuple[Jump, ...]
    refusing_paste: tuple[Element, ...]
    untried: int


async def _gather(tab: Tab) -> Inputs:
    top = tab.top
    await tab.guard()
    await learn_listeners(top.world)
    await top.world.install("js/inputs.js")
    kinds: dict[tuple[str | None, ...], Any] = {}
    for row in await top.ask("watchedFields"):
        field = top.elements[row["number"]]
        if not sounds_harmful(row["name"]):
            kinds.setdefault((field.tag, *map(field.attributes.get, ("type", "class"))), row)
            if field.tag == "select" or "onchange" in field.attributes:
                kinds.setdefault(tuple(map(field.attributes.get, ("name", "id", "onchange"))), row)
    rows = list({row["number"]: row for row in kinds.values()}.values())
    jumps = [
        Jump(top.elements[row["number"]], effect, row["around"])
        for row in rows[:MOST_KINDS]
        if (effect := await _change(tab, row["number"], row["keys"]))
    ]
    refusing = tuple(top.elements[number] for number in await top.ask("fieldsThatRefusePaste"))
    return Inputs(tuple(jumps), refusing, len(rows[MOST_KINDS:]))


async def _change(tab: Tab, number: int, keys: list[str]) -> str | None:
    guard, world = await tab.guard(), tab.top.world
    if not await world.call("focus", number):
        return None
    await world.call("keepValue", number)
    await guard.effects()
    for key in keys:
        await tab.page.keyboard.press(key)
    departures = (await guard.effects(REACTION_SECONDS)).departures
    has_left = await world.call("focusHasLeft", number)
    await world.call("restoreValue")
    return departures[0] if departures else MOVES_FOCUS if has_left else None


INPUTS = Probe("what fields do", _gather, needs=(DOM,), stage=Stage.CLICKS)
