"""The colours of text and of what lies behind it, as they reach the screen.

Smoothing thins a letter's own pixels, so they understate its colour. The letters only say where to
look; the colours come from two more pictures, one with the text's lines filled in its colour and
one with the text hidden.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.screenshot import SCREENSHOT
from agentic_evals.model.dom import Element
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Pairs = Counter[tuple[str, str]]
"""How many pixels of the letters have each colour on each background."""

_SAMPLES_ON_A_LINE = 3000


def text_pixels(elements: list[Element]) -> Probe[Mapping[Element, Pairs]]:
    async def gather(tab: Tab) -> dict[Element, Pairs]:
        world = tab.top.world
        await world.install("js/text-pixels.js")
        wanted = set(elements)
        numbers = [n for n, element in enumerate(tab.top.elements) if element in wanted]
        areas = zip(numbers, await world.call("textAreas", numbers), strict=True)
        lines = {number: [Box(*line) for line in area] for number, area in areas if area}
        if not lines:
            return {}
        page = await tab.evidence(SCREENSHOT)
        bottom = max(line.bottom for area in lines.values() for line in area)
        clip = Box(0, 0, page.area.width, min(page.area.height, max(bottom + 1, 1)))
        shots = [page.png]
        try:
            for mode in ("ink", "paper"):
                await world.call("paintText", list(lines), mode)
                shots.append(await tab.photograph(clip))
        finally:
            await world.call("unpaintText")
        moved = {
            tab.top.elements[number]: [line.moved(-page.area.x, 0) for line in area]
            for number, area in lines.items()
        }
        return await asyncio.to_thread(_read, shots, moved)

    return Probe("the pixels of text", gather)


def _read(shots: list[bytes], areas: dict[Element, list[Box]]) -> dict[Element, Pairs]:
    images = [pixels.decoded(png) for png in shots]
    found = {}
    for element, lines in areas.items():
        pairs: Counter[tuple[int, int]] = Counter()
        for line in lines:
            if line.bottom > images[-1].height:
                continue
            # The fill may stop a pixel short of the line's edges.
            inner = Box(line.x + 1, line.y + 1, line.width - 2, line.height - 2)
            seen, ink, paper = (pixels.within(image, inner) for image in images)
            step = len(paper) // _SAMPLES_ON_A_LINE | 1
            samples = zip(seen[::step], ink[::step], paper[::step], strict=False)
            pairs.update((fill, ground) for real, fill, ground in samples if real != ground != fill)
        found[element] = Counter(
            {(pixels.colour(a), pixels.colour(b)): n for (a, b), n in pairs.items()}
        )
    return found
