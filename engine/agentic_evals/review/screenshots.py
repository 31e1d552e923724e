"""A page's screenshots: one for each view, and a crop or a close-up for each fault."""

from __future__ import annotations

import asyncio
import struct
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from isal import isal_zlib as zlib
from PIL import Image, ImageDraw

from agentic_evals.browser.pixels import Croppable, croppable
from agentic_evals.findings.grouping import cause_id
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation
from agentic_evals.model.terms import VERDICTS, Box
from agentic_evals.model.visibility import has_box, is_in_picture
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_CROPS_FOR_A_FINDING = 12
"""On one page. Further places point at the screenshot of the whole page."""
_CLOSE_UPS_FOR_A_FINDING = 3


class _Seen(NamedTuple):
    view: ViewRecord
    sighting: Sighting
    observation: Observation


async def take_close_ups(
    tab: Tab, view: ViewRecord, shows: Callable[[Sighting], bool] = bool
) -> None:
    """Photograph elements that are scrolled out of the page's screenshot, while the tab is open."""
    wanted: Counter[object] = Counter()
    for sighting, observation in view.seen:
        element = observation.element
        if observation.picture or sighting.withdrawn or not (element and view.screenshot):
            continue
        is_wanted = shows(sighting) and can_be_pictured(element)
        if is_wanted and not is_in_picture(element, view.screenshot.area):
            wanted[finding := _finding_of(sighting, observation)] += 1
            if wanted[finding] <= _CLOSE_UPS_FOR_A_FINDING and element not in view.close_ups:
                # The finding stands without its close-up: it keeps the picture of the whole page.
                with suppress(Exception):
                    view.close_ups[element] = await asyncio.wait_for(
                        tab.close_up(element), tab.options.timeout
                    )


def join_views(
    views: list[ViewRecord], shows: Callable[[Sighting], bool] = bool
) -> tuple[list[Sighting], dict[str, bytes]]:
    """The page's sightings, which are taken out of the views, and its evidence by file name."""
    by_place: dict[str, list[_Seen]] = {}
    files: dict[str, bytes] = {}
    for view in views:
        if view.screenshot and (view.seen or not view.state):
            files[screenshot_name(view)] = view.screenshot.png
        if view.accessibility_tree:
            files[f"{_stem(view)}.aria.yaml"] = view.accessibility_tree.encode(errors="replace")
        for sighting, observation in sorted(view.seen, key=lambda seen: seen[0].place.eval):
            by_place.setdefault(sighting.place.id, []).append(_Seen(view, sighting, observation))
        view.seen = []

    strongest = (min(seen, key=_weakness) for seen in by_place.values())
    wanted = _to_crop(each for each in strongest if shows(each.sighting))
    befores = {
        name: Picture(earlier, picture.box)
        for name, picture in wanted.items()
        if (earlier := min(by_place[name], key=_weakness).view.before)
        and earlier.area.holds(*picture.box[:2])
    }
    crops = outlined([*wanted.values(), *befores.values()])
    sightings = []
    for name in list(by_place):
        view, sighting, _ = min(seen := by_place.pop(name), key=_weakness)
        # A place belongs to one eval, and only that eval's views can later resolve it.
        alike = (
            each
            for each in seen
            if (each.sighting.place.eval, each.sighting.withdrawn)
            == (sighting.place.eval, sighting.withdrawn)
        )
        viewports = dict.fromkeys([view.viewport, *(each.view.viewport for each in alike)])
        evidence = [screenshot_name(view)] if view.screenshot else []
        outline = None
        if name in wanted:
            evidence.insert(0, f"{_stem(view)}-{name}.png")
            files[evidence[0]], outline = crops[wanted[name]]
        before = None
        if name in befores:
            before = f"{_stem(view)}-{name}-before.png"
            files[before] = crops[befores[name]][0]
        elif view.before:
            before = view.page.screenshot_name(view.viewport)
        evidence += [before] if before else []
        extent = next(filter(None, (each.observation.extent for each in seen)), "")
        detail = f"{sighting.place.detail} {extent}"
        sightings.append(
            sighting.with_place(
                viewports=tuple(viewports),
                evidence=tuple(evidence),
                outline=outline,
                detail=detail,
                has_before=bool(before),
            )
        )
    return sightings, files


def _to_crop(places: Iterable[_Seen]) -> dict[str, Picture]:
    crops: Counter[object] = Counter()
    wanted = {}
    for view, sighting, observation in places:
        finding = _finding_of(sighting, observation)
        if crops[finding] < _CROPS_FOR_A_FINDING and (
            picture := observation.picture or _picture(view, observation.element)
        ):
            crops[finding] += 1
            wanted[sighting.place.id] = picture
    return wanted


def _finding_of(sighting: Sighting, observation: Observation) -> object:
    """Sources are not known yet, but other tags may well make another finding."""
    sites = observation.element.call_sites if observation.element else ()
    return cause_id(sighting), *((site.file, site.line, site.around) for site in sites)


def _weakness(seen: _Seen) -> tuple[bool, int, int, bool]:
    """Between equal verdicts the quickest eval wins, so that any preset can check it again."""
    sighting = seen.sighting
    depth = seen.view.depths[sighting.place.eval]
    return sighting.withdrawn, VERDICTS.index(sighting.verdict), depth, not sighting.place.wcag


def crop_of(view: ViewRecord, element: Element, own: Picture | None = None) -> bytes | None:
    picture = own or _picture(view, element)
    return outlined([picture])[picture][0] if picture else None


def _picture(view: ViewRecord, element: Element | None) -> Picture | None:
    if not (element and can_be_pictured(element)):
        return None
    if view.screenshot and is_in_picture(element, view.screenshot.area):
        return Picture(view.screenshot, element.box)
    return view.close_ups.get(element)


def screenshot_name(view: ViewRecord) -> str:
    return view.page.screenshot_name(view.viewport, view.state)


def _stem(view: ViewRecord) -> str:
    return screenshot_name(view).removesuffix(".png")


_MARGIN = 48
_LEAST_HEIGHT, _MAX_HEIGHT, _MAX_WIDTH = 220, 700, 1400
_ASPECT = 2.6
_OUTLINE = "#ff1f6b"
_AT_ONCE = 2


def can_be_pictured(element: Element | None) -> bool:
    return element is not None and element.tag not in ("html", "body") and has_box(element)


def outlined(pictures: Iterable[Picture]) -> dict[Picture, tuple[bytes, Box]]:
    """For each, a PNG of the surroundings of its box, and where the box is in that."""
    by_screenshot: dict[Screenshot, list[Picture]] = {}
    for picture in pictures:
        by_screenshot.setdefault(picture.screenshot, []).append(picture)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        return dict(chain.from_iterable(threads.map(_crops_of, by_screenshot.values())))


def _crops_of(pictures: list[Picture]) -> list[tuple[Picture, tuple[bytes, Box]]]:
    """They are parts of one screenshot."""
    whole = pictures[0].screenshot
    image, corner = croppable(whole.png, _MAX_HEIGHT), whole.area
    return [
        (picture, _crop(image, picture.box.moved(-corner.x, -corner.y)))
        for picture in sorted(pictures, key=lambda each: each.box.y)
    ]


def _crop(image: Croppable, box: Box) -> tuple[bytes, Box]:
    top, height = _span(box.y, box.height, image.height, _LEAST_HEIGHT, _MAX_HEIGHT)
    left, width = _span(box.x, box.width, image.width, height * _ASPECT, _MAX_WIDTH)
    crop = image.crop((left, top, left + width, top + height))
    box = box.moved(-left, -top)
    draw = ImageDraw.Draw(crop)
    for gap, colour, thickness in ((6, "white", 5), (5, _OUTLINE, 3)):
        x, y = max(0, box.x - gap), max(0, box.y - gap)
        right, bottom = min(width - 1, box.right + gap), min(height - 1, box.bottom + gap)
        draw.rectangle((x, y, max(x, right), max(y, bottom)), outline=colour, width=thickness)
    return _as_png(crop), box


def _as_png(image: Image.Image) -> bytes:
    """Pillow tries filters on each row, which takes ten times as long, and gains nothing here."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    # Each row begins with the number of its filter, so the padding after one serves the next.
    rows = b"\0" + image.tobytes("raw", "RGB", image.width * 3 + 1)[:-1]
    header = struct.pack(">2I5B", *image.size, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows, 1)), chunk(b"IEND", b"")
    return b"".join((b"\x89PNG\r\n\x1a\n", *chunks))


def _span(start: float, length: float, limit: int, least: float, most: int) -> tuple[int, int]:
    size = int(min(max(length + 2 * _MARGIN, least), most, limit))
    centred = start + min(length, size - 2 * _MARGIN) / 2 - size / 2
    return int(min(max(0, centred), limit - size)), size
