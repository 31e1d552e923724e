"""Cropped screenshots with the element outlined."""

import struct
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from isal import isal_zlib as zlib
from PIL import Image, ImageDraw

from agentic_evals.browser.pixels import Croppable, croppable
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture, Screenshot
from agentic_evals.model.terms import Box

_MARGIN = 48
_LEAST_HEIGHT, _MOST_HEIGHT, _MOST_WIDTH = 220, 700, 1400
_ASPECT = 2.6
_OUTLINE = "#ff1f6b"
_AT_ONCE = 2


def can_be_pictured(element: Element | None) -> bool:
    if element is None or element.tag in ("html", "body"):
        return False
    return element.visible and element.box.width > 0 and element.box.height > 0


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
    image, corner = croppable(whole.png, _MOST_HEIGHT), whole.area
    return [
        (each, _crop(image, each.box.moved(-corner.x, -corner.y)))
        for each in sorted(pictures, key=lambda each: each.box.y)
    ]


def _crop(image: Croppable, box: Box) -> tuple[bytes, Box]:
    top, height = _span(box.y, box.height, image.height, _LEAST_HEIGHT, _MOST_HEIGHT)
    left, width = _span(box.x, box.width, image.width, height * _ASPECT, _MOST_WIDTH)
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
