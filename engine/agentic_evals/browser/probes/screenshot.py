"""A picture of the whole page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_WIDEST = 2400
_TALLEST = 8000


async def _gather(tab: Tab) -> Screenshot:
    dom = await tab.evidence(DOM)
    width = min(max(dom.scroll_width, tab.viewport.width), _WIDEST)
    height = min(max(dom.scroll_height, tab.viewport.height), _TALLEST)
    area = Box(0, 0, width, height)
    png = await tab.photograph(area)
    # The browser counts from the left end of the page, which is below 0 where text runs leftwards.
    if any(element.style.get("direction") == "rtl" for element in (dom.root, dom.body)):
        area = area.moved(dom.width - dom.scroll_width, 0)
    return Screenshot(png, area)


SCREENSHOT = Probe("the screenshot", _gather, needs=(DOM,))
