"""Running the page's timers early, to see what it does when it is left alone without the wait."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from agentic_evals.browser.isolated_world import IsolatedWorld

_SHORTEST_READ_SECONDS = 0.5
_LONGEST_READ_SECONDS = 30
_MAX_STEPS = 4
_REACTION_MS = 60


class Timer(NamedTuple):
    id: int
    delay: float
    due_in: float
    repeats: bool


async def pending(world: IsolatedWorld) -> list[Timer]:
    """Soonest first."""
    rows = await world.in_page_world("window.__agenticEvalsTimers?.pending() ?? []")
    return sorted((Timer(*row) for row in rows), key=lambda timer: timer.due_in)


async def newest(world: IsolatedWorld) -> int:
    return max((timer.id for timer in await pending(world)), default=0)


async def skip(world: IsolatedWorld, seconds: float, after: int = 0) -> None:
    """Run what is due within some seconds, among the timers that are newer than one."""
    await world.in_page_world(f"window.__agenticEvalsTimers?.skip({seconds * 1000}, {after})")
    await world.call("settled", _REACTION_MS)


async def lifetime(
    world: IsolatedWorld, after: int, is_there: Callable[[], Awaitable[bool]]
) -> float | None:
    """After how many seconds the timers that are newer than one take something away, if they do."""
    longest = 0.0
    for _ in range(_MAX_STEPS):
        timers = [timer for timer in await pending(world) if timer.id > after and not timer.repeats]
        if not timers or timers[0].delay > _LONGEST_READ_SECONDS:
            return None
        longest = max(longest, timers[0].delay)
        await skip(world, timers[0].due_in + 0.01, after)
        if not await is_there():
            return longest if longest >= _SHORTEST_READ_SECONDS else None
    return None


async def hold(world: IsolatedWorld, after: int, shortest_seconds: float) -> None:
    """Stop the longer of the timers that are newer than one. `skip` can still run them."""
    shortest = shortest_seconds * 1000
    await world.in_page_world(f"window.__agenticEvalsTimers?.hold({after}, {shortest})")


async def release(world: IsolatedWorld) -> None:
    await world.in_page_world("window.__agenticEvalsTimers?.release()")


async def run_next(world: IsolatedWorld, after: int, within_seconds: float) -> bool:
    """Run the first single timer that is newer than one, if it is due within some seconds."""
    due = [timer for timer in await pending(world) if timer.id > after and not timer.repeats]
    if is_due := bool(due) and due[0].due_in <= within_seconds:
        await skip(world, due[0].due_in + 0.01, after)
    return is_due
