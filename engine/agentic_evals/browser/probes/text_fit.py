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

Strain = Literal["rest", "spacing", "zoom", "reflow", "text"]

# A window of 1280 by 1024 px, zoomed to 200% and to 400%, has these sizes. The second is made
# taller, since only its width is asked for.
SIZES: dict[Strain, Viewport] = {"zoom": Viewport(640, 512), "reflow": Viewport(320, 640)}
_RESTYLINGS: dict[Strain, tuple[str, str]] = {
    "spacing": ("spaceOut", "spaceBack"),
    "text": ("enlargeText", "shrinkText"),
}
_MAX_PICTURES = 4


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
    sizes: dict[Element, tuple[float, float]]
    """Each text's size in the wide window, and at 320 px."""
    dropped: tuple[Element, ...]
    """Text that is hidden at 320 px, where no new control could bring it back."""
    bars: dict[Element, float]
    """The heights of the bars that stay in the window at 200% zoom."""


async def _gather(tab: Tab) -> TextFit:
    top, world = tab.top, tab.top.world
    await world.install("js/text-fit.js")
    usual = await top.ask("textFit")
    was_fine = set(usual["whole"]).difference(*usual["overlapping"])
    misfits = await _misfits(tab, "rest", usual, {number for number, _ in usual["sizes"]})
    for strain, (apply, undo) in _RESTYLINGS.items():
        tab.made_progress()
        await world.call(apply)
        try:
            misfits += await _misfits(tab, strain, await top.ask("textFit"), was_fine)
        finally:
            await world.call(undo)
    async with resizing(tab):
        for strain, size in SIZES.items():
            await resize(tab, size)
            now = await top.ask("textFit")
            if now["clipped"] or now["overlapping"] or len(now["sizes"]) < len(usual["sizes"]):
                await resize(tab, size, DEBOUNCE_MS)
                now = await top.ask("textFit")
                misfits += await _misfits(tab, strain, now, was_fine)
            if strain == "zoom":
                bars = {top.elements[number]: height for number, height in await top.ask("bars")}
    wide, narrow = dict(usual["sizes"]), dict(now["sizes"])
    has_new_way_in = set(now["controls"]) - set(usual["controls"]) or narrow.keys() - wide.keys()
    return TextFit(
        misfits=tuple(misfits),
        sizes={top.elements[n]: (size, narrow[n]) for n, size in wide.items() if n in narrow},
        dropped=tuple(
            top.elements[number]
            for number in usual["whole"]
            if number not in narrow and not has_new_way_in
        ),
        bars=bars,
    )


async def _misfits(tab: Tab, strain: Strain, now: Any, among: set[int]) -> list[Misfit]:
    """What is wrong now with some numbered texts."""
    misfits: list[Misfit] = []
    for kind in ("clipped", "overlapping"):
        pairs = [pair for pair in now[kind] if pair[0] in among]
        for index, (element, other) in enumerate(
            map(tab.top.elements.__getitem__, p) for p in pairs
        ):
            picture = await tab.close_up(element) if index < _MAX_PICTURES else None
            misfits.append(Misfit(strain, kind, element, other, picture))
    return misfits


TEXT_FIT = Probe("how text fits", _gather, needs=(DOM,), stage=Stage.RESTYLED, in_frames=True)
