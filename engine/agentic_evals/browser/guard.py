"""Keeping a document in place while keys are pressed and things are clicked in it."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import Any

from agentic_evals.browser.isolated_world import IsolatedWorld
from agentic_evals.browser.request_guard import GUARDED, RequestGuard, Stop
from agentic_evals.browser.scripts import script


@dataclass(frozen=True)
class Effects:
    """What the page did or tried since it was last asked."""

    departures: tuple[str, ...]
    changes: int
    stopped: int = 0
    """Requests that the guard kept back, so that what followed is not what a person would see."""
    alerts: int = 0
    destinations: tuple[str, ...] = ()
    """The addresses that it went to, or would have."""

    def __add__(self, later: Effects) -> Effects:
        return Effects(
            *(ours + theirs for ours, theirs in zip(astuple(self), astuple(later), strict=True))
        )

    def __bool__(self) -> bool:
        return bool(self.departures or self.changes)


class Guard:
    def __init__(self, world: IsolatedWorld, requests: RequestGuard) -> None:
        self._world = world
        self._requests = requests
        self._counts = (requests.actions, len(requests.stops), requests.alerts)

    @classmethod
    async def raise_on(cls, world: IsolatedWorld, requests: RequestGuard) -> Guard:
        await requests.go_up()
        await world.in_console(script("js/guard-page.js"))
        await world.install("js/guard.js")
        await world.in_console(GUARDED)
        return cls(world, requests)

    async def effects(self, wait_seconds: float = 0) -> Effects:
        return self._with(await self._world.call("takeEffects", wait_seconds * 1000))

    async def aftermath(self, most_seconds: float) -> Effects:
        """As `effects`, where no reaction is awaited. The wait ends as soon as the page is idle."""
        return self._with(await self._world.call("takeEffects", most_seconds * 1000, True))

    async def note_unsent(self) -> None:
        """Count what the page could not send over its sockets among the stops."""
        sockets = await self._world.call("takeUnsent")
        self._requests.stops += (Stop(f"a message to {socket}", True) for socket in sockets)

    def _with(self, inside: dict[str, Any]) -> Effects:
        requests, before = self._requests, self._counts
        self._counts = (requests.actions, len(requests.stops), requests.alerts)
        actions, stopped, alerts = (a - b for a, b in zip(self._counts, before, strict=True))
        changes = inside["changes"] + actions + alerts
        return Effects(
            tuple(inside["departures"]), changes, stopped, alerts, tuple(inside["destinations"])
        )
