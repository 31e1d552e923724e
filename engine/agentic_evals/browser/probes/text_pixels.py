"""The colours of text and of what lies behind it, as they reach the screen.

Smoothing thins a letter's own pixels, so they understate its colour. The letters only say where to
look; the colours come from two more pictures, one with the text's lines filled in its colour and
one with the text hidden.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from itertools import compress
from operator import ne
from typing import TYPE_CHECKING

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.screenshot import SCREENSHOT, page_area
from agentic_evals.model.colour import distance
from agentic_evals.model.dom import Element
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Pairs = Counter[tuple[str, str]]
"""How many pixels of the letters have each colour on each background."""

_SAMPLES_ON_A_LINE = 3000
_MAX_CLOSE_UPS = 60
_NOISE = 2.5
"""Gradients are dithered a little differently in each picture."""


def text_pixels(elements: list[Element]) -> Probe[Mapping[Element, Pairs]]:
    async def gather(tab: Tab) -> dict[Element, Pairs]:
        found: dict[Element, Pairs] = {}
        for each in (tab, *tab.frames):
            if numbers := each.top.numbers_of(elements):
                found |= await _in_document(each, numbers)
        return found

    return Probe("the pixels of text", gather)


async def _in_document(tab: Tab, numbers: list[int]) -> dict[Element, Pairs]:
    top = tab.top
    await top.world.install("js/text-pixels.js")
    found = {} if tab.outer else await _on_page(tab, numbers)
    # No highlight paints a field's text, and all that axe-core doubts there is the field's icon.
    for number, ink, ground in await top.world.call("plainFields", numbers):
        found[number] = Counter({(ink, ground): _SAMPLES_ON_A_LINE})
    left = [number for number in numbers if not found.get(number)]
    for kind in (await top.world.call("textsByColours", left))[:_MAX_CLOSE_UPS]:
        tab.root.made_progress()
        first, *alike = kind["numbers"]
        found[first] = pairs = await _in_window(tab, first)
        # Where the pixels bear out what the styles say, they do so for text styled alike.
        if pairs and all(_is_near(pair, kind["colours"]) for pair in pairs):
            found |= dict.fromkeys(alike, pairs)
    return {top.elements[number]: pairs for number, pairs in found.items()}


async def _on_page(tab: Tab, numbers: list[int]) -> dict[int, Pairs]:
    page = tab.at_hand(SCREENSHOT)
    whole = page.area if page else page_area(tab, await tab.evidence(DOM))
    areas = zip(numbers, await tab.top.world.call("textAreas", numbers, True), strict=True)
    lines = {
        number: [Box(*line) for line in area]
        for number, area in areas
        if area and area[0][1] < whole.height
    }
    if not lines:
        return {}
    across, down = (await tab.top.world.call("extent"))["scrolled"]
    window = Box(across, down, *tab.viewport)
    in_window = _from(window, lines)
    if all(window.holds(*b[:2]) and window.holds(b.right, b.bottom) for b in _every(lines)):
        # A clip is measured from the page's left edge, which is not the window's if it is mirrored.
        clip = None if whole.x else _up_to(in_window, window).moved(across, down)
        shoot = partial(tab.photograph, clip, is_in_window=True)
        as_it_is = page.png if page and whole == window and not tab.is_disturbed else await shoot()
        return await _measure(tab, as_it_is, in_window, shoot)
    lines = _from(whole._replace(y=0), lines)
    shoot = partial(tab.photograph, _up_to(lines, whole))
    return await _measure(tab, page.png if page else await shoot(), lines, shoot)


def _every(lines: dict[int, list[Box]]) -> list[Box]:
    return [line for area in lines.values() for line in area]


def _up_to(lines: dict[int, list[Box]], whole: Box) -> Box:
    """As much of a picture, from its corner, as holds some lines."""
    right = max(1, *(int(line.right) + 2 for line in _every(lines)))
    bottom = max(1, *(int(line.bottom) + 2 for line in _every(lines)))
    return Box(0, 0, min(whole.width, right), min(whole.height, bottom))


def _from(corner: Box, lines: dict[int, list[Box]]) -> dict[int, list[Box]]:
    return {n: [line.moved(-corner.x, -corner.y) for line in area] for n, area in lines.items()}


async def _in_window(tab: Tab, number: int) -> Pairs:
    world = tab.top.world
    path = tab.root.top.path_to(tab.top.elements[number])
    for frame, each in path:
        await frame.world.call("reveal", each)
    try:
        [area] = await world.call("textAreas", [number], False)
        lines = {number: [await tab.in_window(line) for line in area or ()]}
        return (await _measure(tab, await tab.photograph(), lines, tab.photograph))[number]
    finally:
        for frame, _ in reversed(path):
            await frame.world.call("scrollBack")


async def _measure(
    tab: Tab, as_it_is: bytes, lines: dict[int, list[Box]], shoot: Callable[[], Awaitable[bytes]]
) -> dict[int, Pairs]:
    def decoded(png: bytes) -> asyncio.Future[pixels.Croppable]:
        """While the next one is taken."""
        return asyncio.ensure_future(asyncio.to_thread(pixels.croppable, png))

    shots = [decoded(as_it_is)]
    try:
        await tab.top.world.call("fillText", list(lines))
        shots.append(decoded(await shoot()))
        await tab.top.world.call("hideText")
        shots.append(decoded(await shoot()))
    finally:
        await tab.top.world.call("unpaintText")
    return await asyncio.to_thread(_read, await asyncio.gather(*shots), lines)


def _is_near(pair: tuple[str, str], expected: list[str | None]) -> bool:
    return all(b and distance(a, b) <= _NOISE for a, b in zip(pair, expected, strict=True))


def _read(images: list[pixels.Croppable], areas: dict[int, list[Box]]) -> dict[int, Pairs]:
    counts: dict[int, Counter[tuple[int, int]]] = {number: Counter() for number in areas}
    lines = ((line, number) for number, area in areas.items() for line in area)
    for line, number in sorted(lines, key=lambda each: each[0].y):
        if line.bottom <= images[-1].height:
            # The fill may stop a pixel short of the line's edges.
            real, fill, ground = (
                pixels.sampled(image, line.grown(-1), _SAMPLES_ON_A_LINE) for image in images
            )
            in_letters = map(ne, real, ground)
            counts[number].update(compress(zip(fill, ground, strict=False), in_letters))
    return {number: _named(pairs) for number, pairs in counts.items()}


def _named(pairs: Counter[tuple[int, int]]) -> Pairs:
    named = {(pixels.colour(a), pixels.colour(b)): n for (a, b), n in pairs.items()}
    return Counter({pair: n for pair, n in named.items() if distance(*pair) > _NOISE})
