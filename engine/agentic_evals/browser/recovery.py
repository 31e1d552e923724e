"""Keeping the guard from blinding a check: what it stopped is undone by a reload, and recorded."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.request_guard import Stop
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import names_a_write
from agentic_evals.model.observations import Note
from agentic_evals.model.remedies import ALLOW_REQUESTS, BLOCKED
from agentic_evals.model.text import some_of

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_REACTION_MS = 250
_NOT_BACK = "A dialog stayed open, and the page did not load again as it was. Run again."
_USE_A_FLOW = "Review what lies behind it with a flow."


class Recovery:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._handled = len(tab.requests.stops)
        self._shape: set[str] = set()
        self._by_itself: set[Stop] = set()
        """What the page also asks for when no control is tried."""

    async def begin(self) -> None:
        """Take the page as it is now for what the next check means to look at."""
        self._shape = set(await self._tab.top.world.call("shape"))

    def pass_over_stops(self) -> None:
        """What was stopped on the way back to a state is no check's doing."""
        self._handled = len(self._tab.requests.stops)

    async def recover(self, tried: Element | None = None, writes: bool = False) -> list[Note]:
        """Deal with what was stopped since the last time, while a control was tried or not."""
        tab = self._tab
        await (await tab.guard()).note_unsent()
        if tried:
            tab.requests.forget_repeats()
        if len(tab.requests.stops) == self._handled:
            return await self._uncover()
        await tab.top.world.call("calm", _REACTION_MS)
        stops = dict.fromkeys(tab.requests.stops[self._handled :])
        self._handled = len(tab.requests.stops)
        if not tried:
            self._by_itself |= stops.keys()
        caused = [stop for stop in stops if stop not in self._by_itself]
        now = set(await tab.top.world.call("shape"))
        has_lost = bool(self._shape - now)
        notes = []
        if tried and caused:
            notes.append(untried_note(tried, caused, writes))
        elif has_lost and not (tried and all(not stop.may_be_read for stop in stops)):
            notes.append(blocked_gap("The page changed when", list(stops)))
        if has_lost or (caused and now != self._shape):
            notes += await self._reload(list(stops))
        return notes

    async def _uncover(self) -> list[Note]:
        """Nothing can be measured or clicked through the backdrop of a dialog left open."""
        tab = self._tab
        if tab.loaded.is_state or tab.outer or not await tab.top.world.call("isNewlyCovered"):
            return []
        is_whole = await tab.reload()
        self._handled = len(tab.requests.stops)
        await self.begin()
        return [] if is_whole else [Note(_NOT_BACK, partial=True)]

    async def _reload(self, stops: list[Stop]) -> list[Note]:
        tab = self._tab
        if tab.loaded.is_state and not tab.go_back:
            is_blind = self._shape - set(await tab.top.world.call("shape"))
            await self.begin()
            return [blocked_gap("The state was lost when", stops)] if is_blind else []
        is_whole = await tab.reload()
        self._by_itself |= set(refused := tab.requests.stops[self._handled :])
        self._handled = len(tab.requests.stops)
        await self.begin()
        return (
            [] if is_whole else [blocked_gap("The page did not load again after", refused or stops)]
        )


def untried_note(control: Element, stops: list[Stop], writes: bool) -> Note:
    is_a_write = writes or names_a_write(control.name or control.text)
    if not is_a_write and (unknown := [stop for stop in stops if stop.may_be_read]):
        return blocked_gap(f"What {control.label} shows was not seen, since", unknown)
    sent = some_of(stop.what for stop in stops)
    return Note(f"What follows {control.label} was not seen: it sends {sent}.", untried=control)


def blocked_gap(lead: str, stops: list[Stop]) -> Note:
    is_request = any(stop.may_be_read and stop.what[0].isupper() for stop in stops)
    sent = some_of(stop.what for stop in stops)
    why = ALLOW_REQUESTS % sent if is_request else f"{BLOCKED % sent} {_USE_A_FLOW}"
    return Note(f"{lead} {why}", partial=True)
