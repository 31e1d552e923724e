"""How much of the page turns back when the screen is turned."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.resizing import resize, resizing
from agentic_evals.model.dom import Element
from agentic_evals.model.terms import Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def _gather(tab: Tab) -> dict[Element, float]:
    """For each large element, the degrees between its angles in portrait and in landscape."""
    world = tab.top.world
    await world.install("js/text-fit.js")
    before = dict(await world.call("angles"))
    async with resizing(tab):
        await resize(tab, Viewport(tab.viewport.height, tab.viewport.width))
        after = dict(await world.call("angles"))
    await tab.top.catch_up()
    return {tab.top.elements[n]: abs(before[n] - after[n]) for n in before if n in after}


TURNING = Probe("the page turned", _gather, needs=(DOM,), stage=Stage.RESTYLED)
