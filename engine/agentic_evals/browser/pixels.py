"""Reading the pixels of screenshots."""

import io
from collections.abc import Sequence

from PIL import Image, ImageChops

from agentic_evals.browser.png_bands import Bands
from agentic_evals.model.terms import Box

Croppable = Image.Image | Bands
_UNSEEN_CHANGE = 6


def decoded(png: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(png))
    # Two threads must not both be the first to read it.
    image.load()
    return image if image.mode == "RGB" else image.convert("RGB")


def croppable(png: bytes, tallest_crop: int = 0) -> Croppable:
    """For what may be the picture of a whole page. A crop taller than was said is only slower."""
    return Bands(png, tallest_crop) if Bands.suit(png) else decoded(png)


def within(image: Croppable, box: Box) -> Sequence[int]:
    """The pixels of a box, row by row, each as one number."""
    left, top = max(0, round(box.x)), max(0, round(box.y))
    right, bottom = min(image.width, round(box.right)), min(image.height, round(box.bottom))
    if right <= left or bottom <= top:
        return []
    return memoryview(image.crop((left, top, right, bottom)).tobytes("raw", "RGBX")).cast("I")


def sampled(image: Croppable, box: Box, about: int) -> Sequence[int]:
    """Evenly spread pixels of a box. The step is odd, so that it does not keep to some columns."""
    every = within(image, box)
    return memoryview(bytes(every[:: len(every) // about | 1])).cast("I")


def differing(first: bytes, second: bytes, box: Box) -> set[tuple[int, int]]:
    """The points of a box at which two pictures differ enough to be seen."""
    left, top = max(0, round(box.x)), max(0, round(box.y))
    edges = (left, top, max(left, round(box.right)), max(top, round(box.bottom)))
    change = ImageChops.difference(*(decoded(png).crop(edges) for png in (first, second)))
    return {
        (left + index % change.width, top + index // change.width)
        for index, level in enumerate(change.convert("L").tobytes())
        if level > _UNSEEN_CHANGE
    }


def colour(pixel: int) -> str:
    return "#" + pixel.to_bytes(4, "little")[:3].hex()
