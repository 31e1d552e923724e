"""Looking at a page across widths, and finding the exact range at which each fault shows."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from agentic_evals.browser.resizing import DEBOUNCE_MS, resize
from agentic_evals.model.terms import Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Fault = TypeVar("Fault")

NARROWEST, WIDEST = 320, 1440
_STEP = 80
_MAX_BREAKPOINTS = 60


class Span(NamedTuple):
    first: int
    last: int
    worst: int
    """Of the widths that were tried."""

    def __str__(self) -> str:
        if self.first == self.last:
            return f"at {self.first} px"
        return f"from {self.first} to {self.last} px"


class Sweep(Generic[Fault]):
    """For use within `resizing`. `look` gives the faults at a width, each with its size."""

    def __init__(self, tab: Tab, look: Callable[[int], Awaitable[Mapping[Fault, float]]]) -> None:
        self._tab = tab
        self._look = look
        self._seen: dict[int, Mapping[Fault, float]] = {}

    async def run(self, offsets: tuple[int, ...] = (0, 1)) -> dict[Fault, tuple[int, ...]]:
        """Try even steps, and around each breakpoint. Gives the widths that showed each fault."""
        named = await self._tab.top.world.call("breakpoints")
        within = sorted(width for width in named if NARROWEST < width < WIDEST)
        # A layout is at its tightest just above the width at which it takes over.
        tight = (width + offset for width in within[:_MAX_BREAKPOINTS] for offset in offsets)
        shown: dict[Fault, tuple[int, ...]] = {}
        # From wide to narrow, as a drawer that a phone's width has closed may never open again.
        for width in sorted({*range(NARROWEST, WIDEST + 1, _STEP), *tight}, reverse=True):
            for fault in await self._at(width):
                shown[fault] = (width, *shown.get(fault, ()))
        return shown

    async def spans(self, fault: Fault) -> list[Span]:
        widths, found = sorted(self._seen), []
        for shows, group in groupby(widths, lambda width: fault in self._seen[width]):
            if shows and (run := list(group)):
                below = [width for width in widths if width < run[0]]
                above = [width for width in widths if width > run[-1]]
                first = await self._edge(fault, run[0], below[-1]) if below else run[0]
                last = await self._edge(fault, run[-1], above[0]) if above else run[-1]
                found.append(Span(first, last, max(run, key=lambda w: self._seen[w][fault])))
        return found

    def worst_width(self, fault: Fault) -> int:
        return max(sorted(self._seen), key=lambda width: self._seen[width].get(fault, 0))

    async def settle_at(self, width: int) -> Mapping[Fault, float]:
        """Go to a width, and look once the scripts that lay the page out have run too."""
        await resize(self._tab, Viewport(width, self._tab.viewport.height), DEBOUNCE_MS)
        return await self._look(width)

    async def _at(self, width: int) -> Mapping[Fault, float]:
        if width not in self._seen:
            await resize(self._tab, Viewport(width, self._tab.viewport.height))
            self._seen[width] = await self._look(width)
        return self._seen[width]

    async def _edge(self, fault: Fault, failing: int, passing: int) -> int:
        while abs(failing - passing) > 1:
            middle = (failing + passing) // 2
            shows = fault in await self._at(middle)
            failing, passing = (middle, passing) if shows else (failing, middle)
        return failing


def said(spans: list[Span]) -> str:
    """Such as "From 320 to 412 px and at 768 px"."""
    text = " and ".join(map(str, spans))
    return text[0].upper() + text[1:]
