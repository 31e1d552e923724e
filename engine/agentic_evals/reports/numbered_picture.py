"""A page's screenshot with some of its elements framed and numbered."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from agentic_evals.model.terms import Box

_COLOUR = "#d1004b"
_RADIUS = 13
_MARGIN = 60


def numbered(screenshot: Path, boxes: Sequence[Box]) -> bytes:
    """A PNG, which ends a little below the last of them."""
    with Image.open(screenshot) as file:
        image = file.convert("RGB")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(_RADIUS + 3)
    for box in boxes:
        draw.rectangle((box.x, box.y, box.right, box.bottom), outline=_COLOUR, width=2)
    for number, box in enumerate(boxes, 1):
        centre = max(box.x, _RADIUS), max(box.y - _RADIUS / 2, _RADIUS)
        draw.circle(centre, _RADIUS, _COLOUR, "white", 2)
        draw.text(centre, str(number), "white", font, "mm")
    bottom = max(image.width // 3, round(max(box.bottom for box in boxes)) + _MARGIN)
    png = io.BytesIO()
    image.crop((0, 0, image.width, min(image.height, bottom))).save(png, "PNG", compress_level=1)
    return png.getvalue()
