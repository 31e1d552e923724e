"""Finding the element of an earlier run's judged place, which may have been reworded or moved."""

import math
from collections.abc import Sequence

from agentic_evals.model.dom import Element
from agentic_evals.model.findings import Place
from agentic_evals.model.semantics import is_control
from agentic_evals.model.traits import has_any
from agentic_evals.review.view import ViewRecord

_LARGEST_SUCCESSOR = 12
"""Times the area of the element that it replaces."""


def view_of(place: Place, views: Sequence[ViewRecord]) -> ViewRecord | None:
    """None if it lies in a state that was not reached."""
    own = [view for view in views if view.state == place.state]
    return next((view for view in own if view.viewport == place.viewport), next(iter(own), None))


def locate(place: Place, view: ViewRecord) -> Element | None:
    """None if it has left the page."""
    tag = place.snippet[1:].replace(">", " ").partition(" ")[0]
    alike = [
        element
        for element in view.dom.elements
        if element.tag == tag and view.shown.is_visible(element)
    ]
    found = [element for element in alike if view.subject_of(element) == place.subject]
    found = found or [element for element in alike if view.selector_of(element) == place.selector]
    found = found or _under_another_tag(place, tag, view)
    if not found and (area := place.area) and _is_there(place, view):
        found = sorted(alike, key=lambda element: math.dist(element.box, area))
    return found[0] if found else None


def in_its_spot(place: Place, view: ViewRecord) -> Element | None:
    """What may have replaced an element that has left the page."""
    if not (area := place.area):
        return None
    size = area.width * area.height
    there = (
        element
        for element in view.dom.elements
        if element.box.overlaps(area) and (element.text or is_control(element))
        if element.box.width * element.box.height <= size * _LARGEST_SUCCESSOR
        if element.tag not in ("html", "body") and view.shown.is_visible(element)
    )
    return min(there, key=lambda element: math.dist(element.box, area), default=None)


def _under_another_tag(place: Place, tag: str, view: ViewRecord) -> list[Element]:
    """With the same words, and either in the same spot or a control. The nearest comes first."""
    if not (area := place.area):
        return []
    ending = place.snippet.removesuffix(f"</{tag}>")
    successors = (
        element
        for element in view.dom.elements
        if element.tag != tag and element.text and ending.endswith(f">{element.text}")
        if view.shown.is_visible(element) and (is_control(element) or element.box.overlaps(area))
        if element.own_text or is_control(element)
    )
    return sorted(successors, key=lambda element: math.dist(element.box, area))


def _is_there(place: Place, view: ViewRecord) -> bool:
    wanted = place.traits and (place.traits.kin or place.traits.marks)
    return not wanted or has_any(view.inventory.counts, wanted)
