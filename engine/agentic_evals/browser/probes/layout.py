"""Faults of layout across widths: found by geometry, confirmed in pixels, and given their range."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.resizing import resizing
from agentic_evals.browser.sweep import Span, Sweep
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.observations import Note
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Kind = Literal["covered", "collides", "spills", "clipped", "wraps", "squeezed", "sliver"]
Content = Literal["text", "control", "picture", "fill"]

_MAX_KINDS = 40
_FEWEST_PIXELS = 12


@dataclass(frozen=True)
class LayoutFault:
    kind: Kind
    element: Element
    other: Element
    """What covers, meets, holds or clips it."""
    content: Content
    amount: float
    """At the worst width: pixels, or the percentage that is clipped."""
    spans: list[Span]
    width: int
    picture: Picture | None


class _Suspect(NamedTuple):
    kind: Kind
    number: int
    other: int
    content: Content


async def _gather(tab: Tab) -> list[LayoutFault]:
    top = tab.top
    await top.world.install("js/layout.js")

    async def look(width: int) -> dict[_Suspect, float]:
        rows = sorted(await top.ask("layoutFaults", width), key=lambda row: row[1])
        return {_Suspect(*suspect): amount for suspect, amount in rows}

    faults: list[LayoutFault] = []
    async with resizing(tab):
        shown = await (sweep := Sweep(tab, look)).run(offsets=(-1, 0, 1))
        slivers = await top.ask("slivers")
        # Repeated cards fail alike, so the first of them is confirmed for all.
        families: dict[object, list[_Suspect]] = {}
        for suspect, widths in shown.items():
            if await _is_sound_elsewhere(tab, suspect, widths):
                kinds = (top.elements[number].kind for number in suspect[1:3])
                families.setdefault((suspect.kind, *kinds, widths), []).append(suspect)
        if len(families) > _MAX_KINDS:
            text = f"Only {_MAX_KINDS} kinds of layout fault were looked at. Fix these first."
            tab.note(Note(text, sampled=True))
        for family in list(families.values())[:_MAX_KINDS]:
            faults += await _confirmed(tab, sweep, family)
        for number, first, last in slivers[:_MAX_KINDS]:
            await sweep.settle_at(first)
            element, spans = top.elements[number], [Span(first, last, first)]
            picture = await tab.close_up(element)
            faults.append(LayoutFault("sliver", element, element, "fill", 0, spans, first, picture))
    return faults


async def _is_sound_elsewhere(tab: Tab, suspect: _Suspect, widths: tuple[int, ...]) -> bool:
    """What holds at every width at which both elements show is their design."""
    return bool(set(await tab.top.world.call("widthsShowing", suspect[1:3])) - set(widths))


async def _confirmed(tab: Tab, sweep: Sweep[_Suspect], family: list[_Suspect]) -> list[LayoutFault]:
    first, world, elements = family[0], tab.top.world, tab.top.elements
    amounts = await sweep.settle_at(width := sweep.worst_width(first))
    if first not in amounts:
        return []
    area, other = [await tab.in_window(box) for box in await world.call("showFault", *first[:3])]
    try:
        picture = Picture(await tab.window(), area)
        is_real = await _shows_in_pixels(tab, first, picture, other)
    finally:
        await world.call("hideOnly", [])
        await world.call("scrollBack")
    spans = await sweep.spans(first) if is_real else []
    return [
        LayoutFault(
            suspect.kind,
            elements[suspect.number],
            elements[suspect.other],
            suspect.content,
            amounts[suspect],
            spans,
            width,
            picture if suspect == first else None,
        )
        for suspect in family
        if spans and suspect in amounts
    ]


async def _shows_in_pixels(tab: Tab, suspect: _Suspect, picture: Picture, other: Box) -> bool:
    """An element's ink is where the picture changes when it is hidden."""
    # The browser's hit testing and its clipping are an account of their own.
    if suspect.kind == "clipped" or (suspect.kind, suspect.content) == ("covered", "control"):
        return True

    async def without(*numbers: int) -> bytes:
        await tab.top.world.call("hideOnly", numbers)
        return await tab.photograph()

    def changed(first: bytes, second: bytes) -> set[tuple[int, int]]:
        return pixels.differing(first, second, picture.box)

    as_it_is, only_other = picture.screenshot.png, await without(suspect.number)
    if suspect.kind not in ("collides", "covered"):
        ink = changed(as_it_is, only_other)
        outside = {point for point in ink if not other.grown(1).holds(*point)}
        return len(outside if suspect.kind == "spills" else ink) >= _FEWEST_PIXELS
    alone, neither = await without(suspect.other), await without(suspect.number, suspect.other)
    ink = changed(alone, neither)
    spoilt = ink & (changed(as_it_is, alone) | changed(only_other, neither))
    return len(spoilt) >= _FEWEST_PIXELS


LAYOUT = Probe("the layout at many widths", _gather, needs=(DOM,), stage=Stage.RESTYLED)
