"""The page's layout at the widths where it scrolls sideways."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.resizing import DEBOUNCE_MS, resize, resizing
from agentic_evals.browser.sweep import NARROWEST, Sweep
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.terms import Box, Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_LARGEST_PICTURE = (2400, 16000)


@dataclass(frozen=True)
class TooWide:
    """A range of widths at which the page scrolls sideways, laid out at the worst of them."""

    first: int
    last: int
    worst: int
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
        return [TooWide(first, last, width, dom, originals, await tab.window_in_place())]
    area = Box(0, 0, *map(min, (dom.scroll_width, dom.scroll_height), _LARGEST_PICTURE))
    await tab.top.world.call("endResizing")
    png = await tab.photograph(area)
    await tab.top.world.call("beginResizing")
    return [
        TooWide(first, last, width, dom, originals, Screenshot(png, area.moved(dom.left_edge, 0)))
    ]


async def _at_narrowest(tab: Tab) -> list[TooWide]:
    async with resizing(tab):
        if _excess(await resize(tab, Viewport(NARROWEST, tab.viewport.height))):
            return await _lay_out(tab, NARROWEST, NARROWEST, NARROWEST)
    return []


async def _sweep(tab: Tab) -> list[TooWide]:
    async def look(_: int) -> dict[str, float]:
        excess = _excess(await tab.top.ask("extentWithPanes"))
        return {"too wide": excess} if excess else {}

    found = []
    async with resizing(tab):
        await (sweep := Sweep(tab, look)).run()
        for span in await sweep.spans("too wide"):
            found += await _lay_out(tab, span.worst, span.first, span.last)
    return found


AT_NARROWEST = Probe(
    "the layout at 320 px", _at_narrowest, needs=(DOM,), stage=Stage.RESTYLED, in_frames=True
)
SWEEP = Probe("a sweep of widths", _sweep, needs=(DOM,), stage=Stage.RESTYLED, in_frames=True)
