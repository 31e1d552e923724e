"""How forms that a script checks answer when they are sent empty. The guard stops the sending."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser import timers
from agentic_evals.browser.dialogs import TRANSITION_MS
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.axe import run_axe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.states import among, state_now
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import AxeRun, State
from agentic_evals.model.harm import sounds_harmful

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class Reply:
    """Its elements are those of its state."""

    state: State
    button: Element
    said: tuple[Element, ...]
    recoloured: tuple[Element, ...]
    contrast: AxeRun
    is_announced: bool
    focus_moved: bool
    lifetime: float | None


@dataclass(frozen=True)
class Replies:
    all: tuple[Reply, ...]


async def _gather(tab: Tab) -> Replies:
    world = tab.top.world
    await tab.guard()
    await learn_listeners(world)
    await world.install("js/changes.js", "js/presses.js", "js/form-errors.js")
    forms = [row for row in await tab.top.ask("emptyForms") if not sounds_harmful(row["markup"])]
    places = list(enumerate(forms, 1))
    replies = [
        await _send(tab, row, place)
        async for place, row in tab.one_by_one(places, (r["number"] for r in forms), writes=True)
    ]
    return Replies(tuple(filter(None, replies)))


async def _send(tab: Tab, row: dict[str, Any], place: int) -> Reply | None:
    top, world, guard, number = tab.top, tab.top.world, await tab.guard(), row["number"]
    if not await world.call("goTo", number):
        return None
    await world.call("beforePressing", number)
    await world.call("beforeSending", number)
    newest = await timers.newest(world)
    await guard.effects()
    await tab.page.keyboard.press("Enter")
    after = await top.ask("afterPressing", number, TRANSITION_MS)
    effects = await guard.effects()
    if not effects or effects.departures or effects.stopped or effects.alerts:
        return None
    said, recoloured = [*after["appeared"], *after["reworded"]], await top.ask("recolouredFields")
    await top.ask("numberWithin", said)
    contrast = (
        await run_axe(tab, said, lambda rule: rule == "color-contrast") if said else AxeRun(())
    )
    state, copies = await state_now(tab, f"after sending form {place} empty")

    def in_state(numbers: list[int]) -> tuple[Element, ...]:
        return tuple(filter(None, (copies.get(top.elements[number]) for number in numbers)))

    async def is_there() -> bool:
        return bool(await world.call("stillShows", said))

    return Reply(
        state=state,
        button=next(iter(in_state([number])), state.dom.body),
        said=in_state(said),
        recoloured=in_state(recoloured),
        contrast=among(copies, contrast),
        is_announced=after["is_announced"],
        focus_moved=after["focus_moved"],
        lifetime=await timers.lifetime(world, newest, is_there) if said else None,
    )


FORM_ERRORS = Probe("what forms say", _gather, needs=(DOM,), stage=Stage.SUBMITTING, in_frames=True)
