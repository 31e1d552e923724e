"""Who can perceive an element, and which of the boxes around it clip or scroll it."""

from collections.abc import Iterator
from typing import Literal

from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.terms import Box

Axis = Literal["x", "y"]


def has_box(element: Element) -> bool:
    """Rendered with some size, however small."""
    return element.visible and element.box.width > 0 and element.box.height > 0


def is_seen(element: Element) -> bool:
    """Rendered at a size and place at which a person sees it, unlike visually hidden text."""
    box = element.box
    return element.visible and box.width > 2 and box.height > 2 and box.right > 0


def is_exposed(element: Element) -> bool:
    """Rendered, and not hidden from assistive technology."""
    lineage = (element, *element.ancestors())
    return element.visible and all(e.attributes.get("aria-hidden") != "true" for e in lineage)


def can_be_scrolled_to(element: Element, dom: Dom) -> bool:
    """Seen, and neither off the page nor outside a box that hides its overflow."""
    if not is_seen(element) or element.box.bottom < 0:
        return element is dom.body
    inner = element
    for outer in element.containers():
        if inner.style.get("position") == "fixed":
            return inner.box.x < dom.width
        hides = all(clips(outer, axis) and not scrolls(outer, axis) for axis in ("x", "y"))
        is_box = outer.tag not in ("html", "body") and outer.style.get("display") != "contents"
        if hides and is_box and not outer.box.overlaps(element.box):
            return False
        inner = outer
    return True


def is_in_picture(element: Element, area: Box, wholly: bool = False) -> bool:
    """Whether a picture of an area shows it, rather than the pane that it is scrolled out of."""
    box, panes = element.box, [pane.box for pane in clipping_boxes(element)]
    if wholly:
        points = [(box.x, box.y), (box.right, box.bottom)]
        panes = [pane.grown(1) for pane in panes]
    else:
        points = [(box.x + min(box.width / 2, 20), box.y + min(box.height / 2, 20))]
    return all(frame.holds(*point) for frame in (area, *panes) for point in points)


def clips(element: Element, axis: Axis) -> bool:
    return element.style.get(f"overflow-{axis}", "visible") != "visible"


def scrolls(element: Element, axis: Axis) -> bool:
    """Whether it would, if its content were too large."""
    return element.style.get(f"overflow-{axis}") in ("auto", "scroll")


def clipping_boxes(element: Element) -> Iterator[Element]:
    """The containers that clip it. The overflow of html and body is the window's."""
    for outer in element.containers():
        if outer.tag not in ("html", "body") and clips(outer, "y"):
            yield outer
