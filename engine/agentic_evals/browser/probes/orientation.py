"""What the page does when the screen is turned."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.resizing import resize, resizing
from agentic_evals.model.dom import Element
from agentic_evals.model.terms import Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class Turning:
    degrees: dict[Element, float]
    """For each large element, the difference between its angles in portrait and in landscape."""
    request: Element | None
    """Words that ask for the other orientation, and take the place of content."""


async def _gather(tab: Tab) -> Turning:
    top = tab.top
    await top.world.install("js/orientation.js")
    before, upright = dict(await top.ask("angles")), await top.ask("requestToTurn")
    async with resizing(tab):
        await resize(tab, Viewport(tab.viewport.height, tab.viewport.width))
        after, turned = dict(await top.ask("angles")), await top.ask("requestToTurn")
    requests = (
        top.elements[one["request"]]
        for one, other in ((upright, turned), (turned, upright))
        if one["request"] is not None and other["request"] is None
        if set(other["texts"]) - set(one["texts"])
    )
    degrees = {top.elements[n]: abs(before[n] - after[n]) for n in before if n in after}
    return Turning(degrees, next(requests, None))


ORIENTATION = Probe("the page turned", _gather, needs=(DOM,), stage=Stage.RESTYLED)
