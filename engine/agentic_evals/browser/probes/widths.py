"""The page's layout at the widths where it scrolls sideways."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.resizing import DEBOUNCE_MS, resize, resizing
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.terms import Box, Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

NARROWEST, WIDEST = 320, 1440
_STEP = 160
_MAX_BREAKPOINTS = 60
_LARGEST_PICTURE = (2400, 16000)


@dataclass(frozen=True)
class TooWide:
    """A range of widths at which the page scrolls sideways, laid out at the worst of them."""

    first: int
    last: int
    dom: Dom
    originals: dict[Element, Element]
    """For each element of that layout, the same element of the page at rest."""
    screenshot: Screenshot


def _excess(extent: Any) -> float:
    excess = float(
        max(extent["scroll_width"] - extent["width"], *(n for _, n in extent["panes"]), 0)
    )
    return excess if excess > 1 else 0


async def _lay_out(tab: Tab, width: int, first: int, last: int) -> list[TooWide]:
    extent = await resize(tab, Viewport(width, tab.viewport.height), DEBOUNCE_MS)
    if not _excess(extent):
        return []
    copies = await tab.top.laid_out_again()
    originals = {copy: old for old, copy in copies.items()}
    panes = {copies[tab.top.elements[number]]: excess for number, excess in extent["panes"]}
    sizes = (extent["width"], extent["scroll_width"], extent["scroll_height"])
    dom = Dom(list(originals), *sizes, wide_panes=panes)
    if tab.outer:
        return [TooWide(first, last, dom, originals, await tab.window_in_place())]
    area = Box(0, 0, *map(min, (dom.scroll_width, dom.scroll_height), _LARGEST_PICTURE))
    await tab.top.world.call("endResizing")
    png = await tab.photograph(area)
    await tab.top.world.call("beginResizing")
    return [TooWide(first, last, dom, originals, Screenshot(png, area.moved(dom.left_edge, 0)))]


async def _at_narrowest(tab: Tab) -> list[TooWide]:
    async with resizing(tab):
        if _excess(await resize(tab, Viewport(NARROWEST, tab.viewport.height))):
            return await _lay_out(tab, NARROWEST, NARROWEST, NARROWEST)
    return []


async def telling_widths(tab: Tab) -> list[int]:
    """Even steps, and both sides of each of the page's breakpoints."""
    named = sorted(w for w in await tab.top.world.call("breakpoints") if NARROWEST < w < WIDEST)
    # A layout is at its tightest just above the width at which it takes over.
    tight = [width + offset for width in named[:_MAX_BREAKPOINTS] for offset in (0, 1)]
    return sorted({*range(NARROWEST, WIDEST + 1, _STEP), *tight})


async def _sweep(tab: Tab) -> list[TooWide]:
    async def excess_at(width: int) -> float:
        return _excess(await resize(tab, Viewport(width, tab.viewport.height)))

    async def edge(failing: int, passing: int) -> int:
        while abs(failing - passing) > 1:
            middle = (failing + passing) // 2
            failing, passing = (middle, passing) if await excess_at(middle) else (failing, middle)
        return failing

    async with resizing(tab):
        widths = await telling_widths(tab)
        excesses = {width: await excess_at(width) for width in widths}
        runs = [list(run) for fails, run in groupby(widths, lambda w: bool(excesses[w])) if fails]
        found = []
        for run in runs:
            below = [width for width in widths if width < run[0]]
            above = [width for width in widths if width > run[-1]]
            first = await edge(run[0], below[-1]) if below else run[0]
            last = await edge(run[-1], above[0]) if above else run[-1]
            found += await _lay_out(tab, max(run, key=excesses.__getitem__), first, last)
    return found


AT_NARROWEST = Probe(
    "the layout at 320 px", _at_narrowest, needs=(DOM,), stage=Stage.RESTYLED, in_frames=True
)
SWEEP = Probe("a sweep of widths", _sweep, needs=(DOM,), stage=Stage.RESTYLED, in_frames=True)
