"""Screenshots in the sizes that models take without shrinking them."""

import io
from dataclasses import replace

import PIL.Image

from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.llm.prompt import Image, Need, Part

_MAX_TILES = 5
_LONGEST_SIDE = 1568
_MAX_PIXELS = 1_150_000
"""Providers scale a larger picture down, and small text is lost."""
_OVERLAP = 40
_BAR = 16
BEFORE_AND_AFTER = (
    "The upper picture is from before, and the lower from now. The pink frame is ours"
)


def tiles(view: JudgeView) -> tuple[list[Part], int]:
    """The top of the page in overlapping pieces, and how far down they reach."""
    if not view.screenshot:
        return [], 0
    is_wide = view.image.width > view.dom.width + 20
    spills = (
        (f". What lies beyond x={view.dom.width:.0f} needs sideways scrolling") if is_wide else ""
    )
    spans = spans_of(*view.image.size)[:_MAX_TILES]
    parts = []
    for index, (top, bottom) in enumerate(spans):
        caption = f"The page from y={top} to y={bottom}, in a window of {view.viewport}{spills}:"
        need = (Need.ESSENTIAL, Need.NEARER)[index] if index < 2 else Need.FURTHER
        parts.append(Part(caption, tile(view.image, top, bottom), need))
    return parts, spans[-1][1]


def earlier_steps(view: JudgeView) -> list[Part]:
    return [
        Part(f"The window after step {number}:", _encoded(_opened(png)), Need.FURTHER)
        for number, png in view.earlier_steps.items()
    ]


def spans_of(width: int, height: int) -> list[tuple[int, int]]:
    """The top and the bottom of each tile of a picture."""
    step = min(_LONGEST_SIDE, _MAX_PIXELS // min(width, _LONGEST_SIDE)) - _OVERLAP
    tops = range(0, max(1, height - _OVERLAP), step)
    return [(top, min(height, top + step + _OVERLAP)) for top in tops]


def tile(image: PIL.Image.Image, top: int, bottom: int) -> Image:
    return _encoded(image.crop((0, top, image.width, bottom)))


def close_up(png: bytes) -> Part:
    caption = "A close-up. The pink frame is ours, and marks the element:"
    return Part(caption, _encoded(_opened(png)))


def before_and_after(before: bytes, after: bytes) -> bytes:
    """One PNG, with the earlier picture above the later."""
    upper, lower = _opened(before), _opened(after)
    size = max(upper.width, lower.width), upper.height + _BAR + lower.height
    both, png = PIL.Image.new("RGB", size, "black"), io.BytesIO()
    both.paste(upper, (0, 0))
    both.paste(lower, (0, upper.height + _BAR))
    both.save(png, "PNG")
    return png.getvalue()


def comparison(png: bytes) -> Part:
    return replace(close_up(png), text=f"{BEFORE_AND_AFTER}:")


def _opened(png: bytes) -> PIL.Image.Image:
    return PIL.Image.open(io.BytesIO(png))


def _encoded(image: PIL.Image.Image) -> Image:
    image = image.convert("RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=88, subsampling=0)
    return Image(jpeg.getvalue(), *image.size)
