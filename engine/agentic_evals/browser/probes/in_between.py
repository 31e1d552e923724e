"""Text and navigation that are lost at widths between the usual ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.text_fit import SIZES
from agentic_evals.browser.resizing import resize, resizing
from agentic_evals.browser.sweep import Span, Sweep
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_MAX_PICTURES = 4


@dataclass(frozen=True)
class Loss:
    kind: str
    """Clipped, overlapping or hidden."""
    element: Element
    other: Element
    spans: list[Span]
    picture: Picture | None


async def _gather(tab: Tab) -> list[Loss]:
    top = tab.top
    await top.world.install("js/text-fit.js")
    usual = await top.ask("textFit")
    causes: dict[int, tuple[str, int]] = {}

    async def look(_: int = 0) -> dict[int, float]:
        causes.update(lost := _lost(await top.ask("textFit"), usual))
        return dict.fromkeys(lost, 1)

    losses: list[Loss] = []
    async with resizing(tab):
        known = set(_lost(usual, usual))
        shown = await (sweep := Sweep(tab, look)).run()
        # What is lost at these sizes has rules of its own.
        for size in SIZES.values():
            await resize(tab, size)
            known |= (await look()).keys()
        for width in sorted({widths[0] for number, widths in shown.items() if number not in known}):
            lasting = await sweep.settle_at(width)
            for number in (n for n in lasting if n not in known and shown.get(n, (0,))[0] == width):
                (kind, other), element = causes[number], top.elements[number]
                is_pictured = kind != "hidden" and len(losses) < _MAX_PICTURES
                picture = await tab.close_up(element) if is_pictured else None
                losses.append(Loss(kind, element, top.elements[other], [], picture))
        for loss in losses:
            [number] = top.numbers_of([loss.element])
            loss.spans.extend(await sweep.spans(number))
    return losses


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
