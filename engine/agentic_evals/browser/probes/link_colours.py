"""The colour of links, and of the text that they stand in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from agentic_evals.browser.probe import Probe
from agentic_evals.model.dom import Element

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


class LinkColours(NamedTuple):
    link: str
    text: str
    is_plain: bool
    """Nothing but its colour sets it apart."""


def link_colours(links: list[Element]) -> Probe[Mapping[Element, LinkColours]]:
    async def gather(tab: Tab) -> dict[Element, LinkColours]:
        numbers = tab.top.numbers_of(links)
        rows = zip(numbers, await tab.top.world.call("linkColours", numbers), strict=True)
        return {tab.top.elements[number]: LinkColours(*row) for number, row in rows if row}

    return Probe("the colours of links", gather)
