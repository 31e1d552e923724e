"""What the page does when it is left alone for a long time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentic_evals.browser import timers
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.motion import MOTION

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_MAX_STEPS = 16
_LONGEST_SECONDS = 20 * 3600
"""WCAG allows any limit that is longer."""
_COUNTDOWN_STEPS = (10, 20, 30, 60, 60, 120, 300, 300, 900)


@dataclass(frozen=True)
class Limit:
    effect: str | None
    """None if the guard stopped a request, after which the page is not as a person would see it."""
    seconds: float | None
    """The longest that it can have taken, if that is known."""


async def _gather(tab: Tab) -> Limit | None:
    world, guard = tab.top.world, await tab.guard()
    motion = await tab.evidence(MOTION)
    if motion.offers_time or await world.call("offersTime"):
        return None
    if motion.limit:
        return Limit(motion.limit, None)
    await guard.effects()
    await world.call("startClock")
    countdown, passed = iter(_COUNTDOWN_STEPS), 0.0
    for _ in range(_MAX_STEPS):
        waiting = [timer for timer in await timers.pending(world) if timer.delay < _LONGEST_SECONDS]
        steps = [timer.due_in + 0.01 for timer in waiting if timer.delay > 1]
        if any(timer.delay <= 1 for timer in waiting) and (step := next(countdown, None)):
            steps.append(step)
        if not steps:
            break
        passed += min(steps)
        await timers.skip(world, min(steps))
        if await world.call("offersTime"):
            return None
        effects = await guard.effects()
        if effects.stopped:
            return Limit(None, passed)
        if effect := next(iter(effects.departures), None) or await world.call("whatRanOut"):
            return Limit(effect, passed)
    return None


TIME_LIMITS = Probe("time limits", _gather, needs=(DOM, MOTION), stage=Stage.SKIPPING_AHEAD)
