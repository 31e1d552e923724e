"""Where two snapshots of one view differ. What only moved because of that does not count."""

import io
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from PIL import Image, ImageChops

from agentic_evals.model.snapshots import Shape, Snapshot
from agentic_evals.model.terms import Box

_ROUNDING = 1
_FAINTEST = 12
"""Of 255. Edges are not drawn the same in every load."""


class Side(NamedTuple):
    snapshot: Snapshot
    png: bytes


class Region(NamedTuple):
    what: str
    shape: Shape | None
    before: Box
    after: Box


def regions(before: Side, after: Side, by_pixels: bool = True) -> list[Region]:
    """By elements, else by their boxes, else by pixels, as for a shadow or a picture's content."""
    old, new = before.snapshot.shapes, after.snapshot.shapes
    found = list(_edited(old, new)) or _rearranged(old, new)
    if not (found or by_pixels):
        return []
    pixels = differing_pixels(before, after)
    if not pixels:
        return [region for region in found if not after.snapshot.area.overlaps(region.after)]
    return found or [Region("drawn differently", _smallest_around(pixels, new), pixels, pixels)]


def differing_pixels(before: Side, after: Side, within: Box | None = None) -> Box | None:
    if before.png == after.png:
        return None
    old, new = (Image.open(io.BytesIO(side.png)).convert("RGB") for side in (before, after))
    whole = Box(*after.snapshot.area[:2], max(old.width, new.width), max(old.height, new.height))
    if not (area := within or whole).overlaps(whole):
        return None
    part = area.moved(-whole.x, -whole.y)
    corners = (part.x, part.y, min(part.right, whole.width), min(part.bottom, whole.height))
    difference = ImageChops.difference(old.crop(corners), new.crop(corners))
    if not (edges := difference.point(lambda value: value >= _FAINTEST).getbbox()):
        return None
    left, top, right, bottom = edges
    return Box(left, top, right - left, bottom - top).moved(area.x, area.y)


def around(boxes: Sequence[Box]) -> Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right, bottom = max(box.right for box in boxes), max(box.bottom for box in boxes)
    return Box(left, top, right - left, bottom - top)


def _edited(old: Sequence[Shape], new: Sequence[Shape]) -> Iterator[Region]:
    old_keys, new_keys = ([(shape.style, shape.words) for shape in side] for side in (old, new))
    for verb, *ends in SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes():
        was, now = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        if verb == "equal":
            continue
        if len(was) == len(now):
            for one, other in zip(was, now, strict=True):
                what = "other words" if one.style == other.style else "restyled"
                yield Region(what, other, one.box, other.box)
        else:
            what = {"insert": "something added", "delete": "something removed"}.get(verb, "changed")
            yield from (Region(what, shape, shape.box, shape.box) for shape in now or was)


def _rearranged(old: Sequence[Shape], new: Sequence[Shape]) -> list[Region]:
    """The innermost elements of another size, or else the first that has moved."""

    def differ(one: Sequence[float], other: Sequence[float]) -> bool:
        return any(abs(a - b) > _ROUNDING for a, b in zip(one, other, strict=True))

    pairs = [(was, now) for was, now in zip(old, new, strict=True) if differ(was.box, now.box)]
    resized = [Region("resized", b, a.box, b.box) for a, b in pairs if differ(a.box[2:], b.box[2:])]
    innermost = [
        region
        for region, following in zip(resized, [*resized[1:], None], strict=False)
        if not (following and region.after.overlaps(following.after))
    ]
    return innermost or [Region("moved", now, was.box, now.box) for was, now in pairs[:1]]


def _smallest_around(box: Box, shapes: Sequence[Shape]) -> Shape | None:
    # A shadow or an outline lies just outside its element.
    holders = (s for s in shapes if s.box.grown(24).holds(*box[:2]))
    holders = (s for s in holders if s.box.grown(24).holds(box.right, box.bottom))
    return min(holders, key=lambda shape: shape.box.width * shape.box.height, default=None)
