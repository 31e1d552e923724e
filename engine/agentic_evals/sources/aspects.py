"""Which of an element's styles can be at fault for a rule, and in which pose."""

from __future__ import annotations

from agentic_evals.model.observations import Swatch
from agentic_evals.model.traces import Pose

RULE_ASPECTS = {
    "focus-invisible": ("outline",),
    "horizontal-overflow": ("min-width", "width"),
    "image-unsized": (),
}


_POSES: dict[str, Pose] = {
    "hover": "hover",
    "focus": "focus",
    "ring": "focus",
    "placeholder": "placeholder",
}


def pose_of(rule: str, swatch: Swatch | None) -> Pose:
    return "focus" if rule == "focus-invisible" else _POSES.get(swatch.of if swatch else "", "rest")


def aspects_of(rule: str, swatch: Swatch | None) -> tuple[str, ...]:
    """Those of the styles that can be at fault, the likeliest first."""
    if not swatch:
        return RULE_ASPECTS.get(rule, ())
    if swatch.of in ("ring", "edge"):
        return ("shadow", "ring") if swatch.of == "ring" else ("edge",)
    return ("text",) if swatch.fixed[1] == swatch.now[1] else ("background",)
