"""One of several like siblings that is a few pixels out of line, or out of step."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.visibility import is_seen

MISALIGNED = Rule(
    id="near-miss-alignment",
    title="An item is slightly out of line with its siblings",
    why="A small offset reads as a mistake, where a large one would read as intent.",
    severity="minor",
    test="All but one of three or more like siblings share an edge, and that one misses it by 2 to "
    "6 px, at neither their middle nor their far edge. One that looks different is exempt. Always "
    "advice.",
)
UNEVEN = Rule(
    id="uneven-spacing",
    title="Like items are unevenly spaced",
    why="A gap that differs suggests a grouping that is not there.",
    severity="minor",
    test="Among four or more like siblings in a row or column, all gaps are equal but one, which "
    "differs by 2 px or more and by at most 12. Always advice.",
)

_SAME = 0.6
_SLIGHT, _LARGEST_OFFSET, _LARGEST_GAP_CHANGE = 1.5, 6, 12
_LOOKS = ("display", "color", "background-color", "font-size", "font-weight", "border-bottom-width")

_Extent = tuple[float, float]


@measured(
    agent="visual-design",
    needs=[DOM],
    rules=[MISALIGNED, UNEVEN],
    depth=Depth.FULL,
    viewports="widest",
)
def alignment(view: View) -> Iterator[Observation]:
    """Like siblings that are nearly in line, or nearly evenly spaced."""
    for parent in view[DOM].elements:
        items = [child for child in parent.children if is_seen(child)]
        if len(items) < 3 or parent.own_text or not _are_alike(items):
            continue
        across = [(item.box.x, item.box.right) for item in items]
        down = [(item.box.y, item.box.bottom) for item in items]
        if _follow_each_other(across):
            yield from _faults(items, across, down, "top")
        elif _follow_each_other(down):
            yield from _faults(items, down, across, "left")


def _are_alike(items: list[Element]) -> bool:
    """Running text and the parts of tables and drawings are laid out by other rules."""
    first = items[0]
    is_box = first.style.get("display", "") in ("block", "flex", "inline-block", "inline-flex")
    is_box |= first.tag == "li"
    is_drawn = any(outer.tag in ("svg", "pre") for outer in first.ancestors())
    is_part = first.tag not in ("div", "span", "p") or "class" in first.attributes
    looks = {(item.kind, *(item.style.get(name) for name in _LOOKS)) for item in items}
    is_placed = any(item.style.get("position") in ("absolute", "fixed") for item in items)
    return is_box and is_part and len(looks) == 1 and not (is_drawn or is_placed)


def _follow_each_other(extents: list[_Extent]) -> bool:
    return all(later[0] >= earlier[1] - 1 for earlier, later in pairwise(extents))


def _odd_one(values: Sequence[float]) -> tuple[int, float] | None:
    """The index of the only value that differs from all the rest, and their value."""
    [(usual, _)] = Counter(round(value, 1) for value in values).most_common(1)
    odd = [index for index, value in enumerate(values) if abs(value - usual) > _SAME]
    return (odd[0], usual) if len(odd) == 1 else None


def _faults(
    items: list[Element], along: list[_Extent], cross: list[_Extent], edge: str
) -> Iterator[Observation]:
    if odd := _odd_one([start for start, _ in cross]):
        index, usual = odd
        (start, end), (other_start, other_end) = cross[index], cross[index - 1]
        is_centred = abs(start + end - other_start - other_end) <= 2 * _SAME
        is_aligned = is_centred or abs(end - other_end) <= _SAME
        if _SLIGHT <= abs(start - usual) <= _LARGEST_OFFSET and not is_aligned:
            yield Observation(
                rule=MISALIGNED,
                element=items[index],
                verdict="advice",
                detail=f"Its {edge} edge is {abs(start - usual):.0f} px from that of its "
                f"{len(items) - 1} siblings.",
                fix=f"Remove the margin or offset that sets {items[index].label} apart.",
            )
    gaps = [later[0] - earlier[1] for earlier, later in pairwise(along)]
    if len(gaps) >= 3 and (odd := _odd_one(gaps)):
        index, usual = odd
        if _SLIGHT <= abs(gaps[index] - usual) <= _LARGEST_GAP_CHANGE:
            yield Observation(
                rule=UNEVEN,
                element=items[index + 1],
                verdict="advice",
                detail=f"The gap before it is {gaps[index]:.0f} px, and the others {usual:.0f} px.",
                fix=f"Space {items[index + 1].label} by one gap on its parent.",
            )
