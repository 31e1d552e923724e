"""Which findings a judged one may be a duplicate of. Only those can be joined by a judge."""

from agentic_evals.model.findings import Finding, Place

_NESTED_AREAS = 8
"""Two boxes are one spot if they overlap, and one has at most this many times the other's area."""


def may_be_one(judged: Finding, other: Finding) -> bool:
    """They are at one spot, or were judged under one criterion."""
    if other.id == judged.id:
        return False
    return other.rule == judged.rule or any(
        _is_one_spot(one, another) for one in judged.places for another in other.places
    )


def _is_one_spot(one: Place, other: Place) -> bool:
    if (one.url, one.state) != (other.url, other.state):
        return False
    if not (one.area and other.area and one.viewport == other.viewport):
        return one.selector == other.selector
    smaller, larger = sorted(box.width * box.height for box in (one.area, other.area))
    return one.area.overlaps(other.area) and larger <= smaller * _NESTED_AREAS
