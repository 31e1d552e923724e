"""Whether text still fits when a reader zooms in or spaces it out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.resizing import DEBOUNCE_MS, resize, resizing
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.terms import Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Strain = Literal["spacing", "zoom", "reflow"]

# A window of 1280 by 1024 px, zoomed to 200% and to 400%, has these sizes. The second is made
# taller, since only its width is asked for.
SIZES: dict[Strain, Viewport] = {"zoom": Viewport(640, 512), "reflow": Viewport(320, 640)}
_MOST_PICTURES = 4


@dataclass(frozen=True)
class Misfit:
    strain: Strain
    kind: Literal["clipped", "overlapping"]
    element: Element
    other: Element
    """What clips it, or what it runs into."""
    picture: Picture | None


@dataclass(frozen=True)
class TextFit:
    misfits: tuple[Misfit, ...]
    sampled: bool


async def _gather(tab: Tab) -> TextFit:
    world = tab.top.world
    await world.install("js/text-fit.js")
    usual = await world.call("textFit")
    await world.call("spaceOut")
    try:
        misfits = await _misfits(tab, "spacing", usual, await world.call("textFit"))
    finally:
        await world.call("spaceBack")
    async with resizing(tab):
        for strain, size in SIZES.items():
            await resize(tab, size)
            now = await world.call("textFit")
            if now["clipped"] or now["overlapping"]:
                await resize(tab, size, DEBOUNCE_MS)
                misfits += await _misfits(tab, strain, usual, await world.call("textFit"))
    return TextFit(tuple(misfits), usual["sampled"])


async def _misfits(tab: Tab, strain: Strain, usual: Any, now: Any) -> list[Misfit]:
    """What went wrong under a strain with text that was fine without it."""
    await tab.top.catch_up()
    was_fine = set(usual["whole"]).difference(*usual["overlapping"])
    misfits: list[Misfit] = []
    for kind in ("clipped", "overlapping"):
        pairs = [pair for pair in now[kind] if pair[0] in was_fine]
        for index, (element, other) in enumerate(
            map(tab.top.elements.__getitem__, p) for p in pairs
        ):
            picture = await tab.close_up(element) if index < _MOST_PICTURES else None
            misfits.append(Misfit(strain, kind, element, other, picture))
    return misfits


TEXT_FIT = Probe("how text fits", _gather, needs=(DOM,), stage=Stage.RESTYLED)
