"""What in an element's source can be at fault for a rule: which styles, or which attribute."""

from __future__ import annotations

from agentic_evals.model.observations import Swatch
from agentic_evals.model.traces import Pose

RULE_ASPECTS = {
    "focus-invisible": ("outline",),
    "horizontal-overflow": ("min-width", "width"),
}
"""The rules whose elements' styles are read, besides those of contrast."""
RULES_RESTYLED = ("image-unsized", "pointer-only")
"""Their fixes change a tag, and need its styles in order to keep its looks."""

NAME_RULES = (
    "aria-command-name",
    "aria-dialog-name",
    "aria-input-field-name",
    "aria-meter-name",
    "aria-progressbar-name",
    "aria-tab-name",
    "aria-toggle-field-name",
    "aria-treeitem-name",
    "button-name",
    "input-button-name",
    "link-name",
    "object-alt",
    "role-img-alt",
    "summary-name",
    "svg-img-alt",
)
LABEL_RULES = ("label", "select-name")
ALT_RULES = ("image-alt", "input-image-alt", "area-alt")

RULE_ATTRIBUTES = {
    **dict.fromkeys((*NAME_RULES, *LABEL_RULES), "aria-label"),
    **dict.fromkeys((*ALT_RULES, "image-redundant-alt"), "alt"),
    **dict.fromkeys(
        ("autocomplete-missing", "autocomplete-wrong", "autocomplete-valid"), "autocomplete"
    ),
    **dict.fromkeys(("tabindex", "focus-order"), "tabindex"),
    **dict.fromkeys(("aria-roles", "aria-allowed-role"), "role"),
    "frame-title": "title",
    "placeholder-as-label": "placeholder",
}

RULES_OF_LOOKS = ("lost-in-forced-colours", "target-size")
"""These are mended in the component that draws the element, and not where that is used."""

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
