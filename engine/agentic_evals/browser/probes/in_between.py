"""Text and navigation that are lost at widths between the usual ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.text_fit import SIZES
from agentic_evals.browser.probes.widths import NARROWEST, telling_widths
from agentic_evals.browser.resizing import DEBOUNCE_MS, resize, resizing
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.terms import Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_MAX_PICTURES = 4


@dataclass(frozen=True)
class Loss:
    kind: str
    """Clipped, overlapping or hidden."""
    element: Element
    other: Element
    widths: list[int]
    """Those of the widths tried at which it is lost."""
    picture: Picture | None


async def _gather(tab: Tab) -> list[Loss]:
    top = tab.top
    await top.world.install("js/text-fit.js")

    async def lost_at(size: Viewport, wait_ms: int = 0) -> dict[int, tuple[str, int]]:
        await resize(tab, size, wait_ms)
        return _lost(await top.ask("textFit"), usual)

    usual = await top.ask("textFit")
    losses: dict[int, Loss] = {}
    async with resizing(tab):
        # What is lost at these sizes has rules of its own.
        known = {number for size in SIZES.values() for number in await lost_at(size)}
        known |= _lost(usual, usual).keys()
        for width in await telling_widths(tab):
            size = Viewport(width, tab.viewport.height)
            if not NARROWEST < width < tab.viewport.width or (await lost_at(size)).keys() <= known:
                continue
            for number, (kind, other) in (await lost_at(size, DEBOUNCE_MS)).items():
                if number not in known and number not in losses:
                    element = top.elements[number]
                    is_pictured = kind != "hidden" and len(losses) < _MAX_PICTURES
                    picture = await tab.close_up(element) if is_pictured else None
                    losses[number] = Loss(kind, element, top.elements[other], [], picture)
                if number in losses:
                    losses[number].widths.append(width)
    return list(losses.values())


def _lost(now: Any, usual: Any) -> dict[int, tuple[str, int]]:
    was_whole = set(usual["whole"])
    lost = {
        number: (kind, other)
        for kind in ("clipped", "overlapping")
        for number, other in now[kind]
        if number in was_whole
    }
    if not (now["navigations"] or set(now["controls"]) - set(usual["controls"])):
        lost |= {number: ("hidden", number) for number in usual["navigations"][:1]}
    return lost


IN_BETWEEN = Probe(
    "text at other widths", _gather, needs=(DOM,), stage=Stage.RESTYLED, in_frames=True
)
