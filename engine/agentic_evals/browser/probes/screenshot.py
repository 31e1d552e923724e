"""A picture of the whole page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Dom
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_WIDEST = 2400
_TALLEST = 8000


async def _gather(tab: Tab) -> Screenshot:
    if tab.loaded.is_state:
        # A picture of the whole page may close what a flow has opened.
        return await tab.window_in_place()
    return await whole_page(tab, await tab.evidence(DOM))


def page_area(tab: Tab, dom: Dom) -> Box:
    """As much of a page as its picture holds."""
    width = min(max(dom.scroll_width, tab.viewport.width), _WIDEST)
    height = min(max(dom.scroll_height, tab.viewport.height), _TALLEST)
    return Box(dom.left_edge, 0, width, height)


async def whole_page(tab: Tab, dom: Dom) -> Screenshot:
    area = page_area(tab, dom)
    fits = area[2:] == tab.viewport == tab.screen.size
    return Screenshot(await tab.photograph(None if fits else area._replace(x=0)), area)


SCREENSHOT = Probe("the screenshot", _gather, needs=(DOM,))
