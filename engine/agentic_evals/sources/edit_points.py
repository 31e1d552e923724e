"""Which of the tags that led to an element is the one to edit."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from agentic_evals.model.traces import Trace
from agentic_evals.project.syntax.class_names import class_lists
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.texts import Texts
from agentic_evals.sources.spots import Spot


class AttributePoint(NamedTuple):
    spot: Spot
    name: str
    """A component may take the attribute as a prop of another name."""


def uses_of(chain: Sequence[Spot]) -> list[Spot]:
    """The tags whose attributes reach the element, the innermost first."""
    reach = next(
        (n for n, spot in enumerate(chain) if not (spot.tag and spot.tag.forwards)), len(chain)
    )
    return list(chain[: reach + 1])


def for_attribute(chain: Sequence[Spot], trace: Trace, name: str) -> AttributePoint:
    """Where an attribute gets its value, or else where it is missing."""
    uses = uses_of(chain)
    written = [n for n, spot in enumerate(uses) if spot.tag and spot.tag.get(name)]
    if not written:
        return AttributePoint(_for_name(uses, trace) if name == "aria-label" else uses[-1], name)
    at = written[-1]
    while at + 1 < len(chain) and (tag := chain[at].tag) and (prop := _prop_behind(tag, name)):
        at, name = at + 1, prop
    return AttributePoint(chain[at], name)


def for_class(
    chain: Sequence[Spot], name: str, classes: Sequence[str], texts: Texts
) -> Spot | None:
    """Where one of an element's classes is written. A use's class overrides its component's."""
    uses = uses_of(chain)
    for spot in (*reversed(uses), *chain[len(uses) : len(uses) + 2]):
        for lists in class_lists(spot.tag, texts) if spot.tag else ():
            # Of several variants that have the class, the element has all of only one.
            found = [
                (set(own.names) <= set(classes), Spot(own.text, *span, "class", tag=spot.tag))
                for own in lists
                for written, span in own.each_name()
                if written == name
            ]
            if best := [place for is_whole, place in found if is_whole] or [p for _, p in found]:
                return replace(best[0], is_guess=spot.is_guess or len(best) > 1)
    return None


def _for_name(uses: Sequence[Spot], trace: Trace) -> Spot:
    """A button that brings its own icon means the same wherever it is used."""
    is_named_by_content = trace.attributes.get("role", trace.tag) in ("button", "a", "link")
    own = (spot for spot in uses if is_named_by_content and spot.tag and _has_own_content(spot.tag))
    return next(own, uses[-1])


def _has_own_content(tag: Tag) -> bool:
    inside = (tag, *tag.descendants())
    is_passed_in = any(
        part.name in ("slot", "component") or part.has_expression or part.name in part.props
        for part in inside
    )
    return bool(tag.children) and not is_passed_in


def _prop_behind(tag: Tag, name: str) -> str | None:
    """The prop that is an attribute's whole value."""
    attribute = tag.get(name)
    if not (attribute and len(attribute.expressions) == 1):
        return None
    expression = attribute.expressions[0].within(tag.text.content).strip()
    if found := re.fullmatch(r"([\w$]+)\.(\w+)", expression):
        return found[2] if tag.props.get(found[1]) == "" else None
    return tag.props.get(expression) or None
