"""Doing something to a page under the guard, and waiting for all that it sets off."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentic_evals.browser import timers
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import LoadLog
from agentic_evals.model.observations import Note

if TYPE_CHECKING:
    from agentic_evals.browser.guard import Effects
    from agentic_evals.browser.request_guard import Stop
    from agentic_evals.browser.tab import Tab

REACTION_SECONDS = 0.12
_TRANSITION_SECONDS = 0.6
"""Libraries end a transition on a timer, and some chain two of them."""
_LONGEST_DELAY_SECONDS = 1
_REFUSED_BY_BROWSER = ("NotAllowedError", "SecurityError", "AbortError", "NotSupportedError")


@dataclass(frozen=True)
class Reaction:
    effects: Effects
    has_asked: bool
    newest: int
    """The last timer that the page had set before."""
    stops: list[Stop]
    gaps: list[Note]
    log: LoadLog
    """What went wrong, unless the guard may be the cause."""

    def __bool__(self) -> bool:
        return bool(self.effects or self.has_asked or self.log.errors)


async def react(
    tab: Tab, control: Element, action: Callable[[], Awaitable[object]], debounces: bool = False
) -> Reaction:
    """Afterwards the longer timers that it set are held, so that a toast stays to be read."""
    world, guard = tab.top.world, await tab.guard()
    newest, stops_before, log = (
        await timers.newest(world),
        len(tab.requests.stops),
        tab.traffic.log(),
    )
    await guard.effects()
    tab.requests.forget_repeats()
    tab.begin_try()
    await action()
    effects = await guard.aftermath(REACTION_SECONDS)
    if not (effects or tab.has_asked):
        effects += await guard.effects(REACTION_SECONDS)
    is_slow = debounces or not (effects or tab.has_asked)
    await settle(tab, newest, _LONGEST_DELAY_SECONDS if is_slow else _TRANSITION_SECONDS)
    effects += await guard.effects()
    gaps = []
    if (effects or tab.has_asked) and not effects.departures:
        gaps = await tab.gaps_after(control)
        await world.call("standStill", _TRANSITION_SECONDS * 1000)
    await timers.hold(world, newest, _TRANSITION_SECONDS)
    await guard.note_unsent()
    effects += await guard.effects()
    is_ours = bool(effects.stopped or effects.departures or effects.alerts)
    stops = tab.requests.caused_since(stops_before)
    return Reaction(effects, tab.has_asked, newest, stops, gaps, _since(log, tab, is_ours))


async def settle(tab: Tab, newest: int, seconds: float = _TRANSITION_SECONDS) -> None:
    """Let some time pass for the timers that are newer than one, without the wait."""
    world = tab.top.world
    await world.call("standStill", REACTION_SECONDS * 1000)
    if any(timer.id > newest and timer.due_in <= seconds for timer in await timers.pending(world)):
        await timers.skip(world, seconds, newest)
    await world.call("standStill", _TRANSITION_SECONDS * 1000)


async def press_key(tab: Tab, key: str) -> None:
    newest = await timers.newest(tab.top.world)
    await tab.page.keyboard.press(key)
    await settle(tab, newest)


def _since(before: LoadLog, tab: Tab, is_ours: bool) -> LoadLog:
    now = tab.traffic.log()
    errors = (e for e in now.errors if e not in before.errors and e.name not in _REFUSED_BY_BROWSER)
    failed = (f for f in now.failed if f not in before.failed and not f.is_data)
    return LoadLog(() if is_ours else tuple(errors), tuple(failed), now.blocked)
