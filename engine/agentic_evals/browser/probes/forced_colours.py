"""The controls of which nothing is drawn when the system forces its own colours."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def _gather(tab: Tab) -> dict[Element, Picture]:
    top, world = tab.top, tab.top.world
    await world.install("js/forced-colours.js")
    await tab.page.emulate_media(forced_colors="active")
    try:
        await world.call("finishEndingAnimations")
        suspects = [top.elements[number] for number in await top.ask("undrawnControls")]
        kinds = {element.likeness("class", "role", "type"): element for element in suspects[::-1]}
        forced = {element: await tab.close_up(element) for element in kinds.values()}
    finally:
        await tab.page.emulate_media(forced_colors="none")
        await world.call("finishEndingAnimations")
    return {
        element: picture
        for element, picture in forced.items()
        if _is_plain(picture) and not _is_plain(await tab.close_up(element))
    }


def _is_plain(picture: Picture) -> bool:
    return len(set(pixels.within(pixels.decoded(picture.screenshot.png), picture.box.grown(1)))) < 2


FORCED_COLOURS = Probe("forced colours", _gather, needs=(DOM,), stage=Stage.RECOLOURED)
