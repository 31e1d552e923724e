"""The colours that styles give each piece of text and what lies behind it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.semantics import is_control

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_MAX_TEXTS = 5000


async def _gather(tab: Tab) -> dict[Element, tuple[str, str]]:
    dom, top = await tab.evidence(DOM), tab.top
    texts = [
        element
        for element in dom.elements
        if element.visible and (element.own_text or is_control(element))
    ]
    numbers = top.numbers_of(texts[:_MAX_TEXTS])
    pairs = zip(numbers, await top.world.call("textColours", numbers), strict=True)
    return {top.elements[number]: tuple(pair) for number, pair in pairs if all(pair)}


TEXT_COLOURS = Probe("the colours of text", _gather, needs=(DOM,))
