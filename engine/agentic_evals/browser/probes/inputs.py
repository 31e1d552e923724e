"""What the page does when a field is changed, or pasted into."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.reactions import REACTION_SECONDS
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOVES_FOCUS = "moves the focus"


@dataclass(frozen=True)
class Change:
    field: Element
    jump: str | None
    """How it takes people elsewhere, if it does."""
    unannounced: tuple[Element, ...]
    text_around: str


@dataclass(frozen=True)
class Inputs:
    changes: tuple[Change, ...]
    refusing_paste: tuple[Element, ...]


async def _gather(tab: Tab) -> Inputs:
    top = tab.top
    await tab.guard()
    await learn_listeners(top.world)
    await top.world.install("js/changes.js", "js/inputs.js")
    kinds: dict[tuple[str | None, ...], Any] = {}
    for row in await top.ask("watchedFields"):
        field = top.elements[row["number"]]
        if not sounds_harmful(row["words"]):
            # The choices of a group, or of a table's rows, share their handlers.
            is_choice = field.attributes.get("type") in ("checkbox", "radio")
            naming = ("type", "class", "name", "onchange" if is_choice else "id")
            kinds.setdefault(field.likeness(*naming), row)
    rows = list(kinds.values())
    changes = [
        await _change(tab, r) async for r in tab.one_by_one(rows, (r["number"] for r in rows))
    ]
    refusing = tuple(top.elements[number] for number in await top.ask("fieldsThatRefusePaste"))
    return Inputs(tuple(filter(None, changes)), refusing)


async def _change(tab: Tab, row: dict[str, Any]) -> Change | None:
    guard, top, number = await tab.guard(), tab.top, row["number"]
    if not await top.world.call("goTo", number):
        return None
    await top.world.call("keepValue", number)
    await top.world.call("mark")
    await guard.effects()
    for key in row["keys"]:
        await tab.page.keyboard.press(key)
    effects = await guard.effects(REACTION_SECONDS)
    if tab.has_asked and not effects.departures:
        await tab.until_answered(top.elements[number])
    jump = MOVES_FOCUS if await top.world.call("focusHasLeft", number) else None
    said = await top.ask("saidSinceMark") if effects and not effects.stopped else []
    change = Change(
        field=top.elements[number],
        jump=effects.departures[0] if effects.departures else jump,
        unannounced=await top.as_they_are(said),
        text_around=row["around"],
    )
    await top.world.call("restoreValue")
    return change


INPUTS = Probe("what fields do", _gather, needs=(DOM,), stage=Stage.CLICKS, in_frames=True)
