import io
import random

import pytest
from PIL import Image

from agentic_evals.browser.pixels import croppable
from agentic_evals.browser.png_bands import Bands


def png_of(size, mode="RGB"):
    """Enlarged noise, for whose rows Pillow picks the filters that look at the row above."""
    image = Image.frombytes("RGB", (40, 90), random.Random(1).randbytes(40 * 90 * 3))
    image.resize(size).convert(mode).save(data := io.BytesIO(), "png", compress_level=1)
    return data.getvalue()


@pytest.mark.parametrize("size", [(1000, 2000), (391, 4103)])
def test_a_large_picture_gives_the_crops_that_pillow_does_in_any_order(size):
    png, draw = png_of(size), random.Random(2)
    bands, whole = croppable(png), Image.open(io.BytesIO(png))
    assert isinstance(bands, Bands)
    assert (bands.width, bands.height) == size
    boxes = [(0, size[1] - 1, *size), (0, 0, *size), (0, 0, 1, 1)]
    for _ in range(20):
        (left, right), (top, bottom) = (sorted(draw.sample(range(n + 1), 2)) for n in size)
        boxes.append((left, top, right, bottom))
    for box in boxes:
        assert bands.crop(box).tobytes() == whole.crop(box).tobytes(), box


def test_a_large_picture_of_another_kind_is_left_to_pillow():
    png = png_of((1000, 2000), "RGBA")
    box = (5, 1500, 60, 1900)
    assert croppable(png).crop(box) == Image.open(io.BytesIO(png)).convert("RGB").crop(box)
