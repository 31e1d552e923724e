"""Which faults the writer of a baseline of format 1 could not see. Against it, they only warn."""

from collections.abc import Collection

from agentic_evals.evals.api import Eval
from agentic_evals.evals.performance_perception.page_errors import FAILED
from agentic_evals.evals.shared.sideways import RULE as SIDEWAYS
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.observations import Observation
from agentic_evals.model.visibility import scrolls

_TEXTS_READ = 4000
_COLOURS = ("color", "background-color", "fill", "stroke", "border-bottom-color")
_READ_COLOURS = ("wordless", "palette", "control-contrast", "field-messages", "wording")


def is_newly_seen(found: Observation, by: Eval, dom: Dom, sees_more: Collection[str]) -> bool:
    """`sees_more` has the probes that got further, and an empty name if the load itself did."""
    probes = (name for need in by.needs for name in (need.name, *(p.name for p in need.needs)))
    if any(name in sees_more for name in ("", *probes)):
        return True
    if found.rule.id == FAILED.id:
        return found.variant.startswith("2")
    if not (element := found.element):
        return False
    is_of_contrast = found.rule.id.startswith("color-contrast")
    if frame := element.frame:
        return by.id != "axe" or is_of_contrast or "sandbox" in frame.attributes
    panes = [outer for outer in element.ancestors() if scrolls(outer, "y") and outer.tag != "html"]
    if found.rule.id == SIDEWAYS.id:
        return bool(panes)
    if is_of_contrast:
        return any(not pane.box.overlaps(element.box) for pane in panes)
    if by.id in _READ_COLOURS:
        near = (element, *element.ancestors(), *element.descendants())
        return any(_has_modern_colour(part) for part in near)
    return by.id != "axe" and len(dom.elements) > _TEXTS_READ


def _has_modern_colour(element: Element) -> bool:
    values = (element.style.get(name, "") for name in _COLOURS)
    return any(value.startswith(("ok", "lab", "lch", "color(")) for value in values)
