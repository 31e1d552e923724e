"""Which sightings are one finding: one cause, and in a component app one line to change."""

from collections import defaultdict
from collections.abc import Sequence

from agentic_evals.model.findings import Sighting
from agentic_evals.model.stable import digest

_NAMES = ("control-has-associated-label", "anchor-has-content", "a11y_consider_explicit_label")
_LABELS = ("control-has-associated-label", "label-has-associated-control", "form-control-has-label")
_IN_LINTERS = {
    "image-alt": ("alt-text",),
    "input-image-alt": ("alt-text",),
    "area-alt": ("alt-text",),
    "button-name": _NAMES,
    "link-name": _NAMES,
    "label": _LABELS,
    "select-name": _LABELS,
    "tabindex": ("tabindex-no-positive",),
    "frame-title": ("iframe-has-title",),
    "empty-heading": ("heading-has-content",),
    "aria-roles": ("aria-role",),
    "aria-valid-attr": ("aria-props",),
    "aria-required-attr": ("role-has-required-aria-props",),
    "autocomplete-valid": ("autocomplete-valid",),
    "html-has-lang": ("html-has-lang",),
    "pointer-only": (
        "click-events-have-key-events",
        "no-static-element-interactions",
        "no-noninteractive-element-interactions",
        "interactive-supports-focus",
    ),
}
"""For some of our rules, the rules of ESLint's accessibility plugins that say the same."""
_CAUSED_BY = {"focus-order": "tabindex"}


def cause_id(sighting: Sighting) -> str:
    """The id of a sighting's finding, if nothing is known of its source."""
    return id_of_cause(sighting.rule.id, _verdict(sighting), sighting.cause)


def id_of_cause(rule: str, verdict: str, cause: str) -> str:
    return "F-" + digest(rule, verdict, cause)


def finding_ids(sightings: Sequence[Sighting]) -> list[str]:
    """For each sighting, the id of its finding among these."""
    by_line: dict[tuple[str, int], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if (source := sighting.place.source) and sighting.edit:
            for line in range(source.line, source.line + source.lines):
                by_line[source.file, line].append(sighting)

    def leader(sighting: Sighting) -> Sighting:
        origin = sighting.place.origin if by_line else None
        alike = by_line.get((origin.file, origin.line), ()) if origin else ()
        return next((other for other in alike if _explains(other, sighting)), sighting)

    return [own_id(leader(sighting)) for sighting in sightings]


def own_id(sighting: Sighting) -> str:
    """The id of a sighting's finding, unless it joins that of another rule."""
    if not sighting.edit:
        return cause_id(sighting)
    # One colour that fails on two grounds, or in two themes, is still one line to change.
    cause = "" if sighting.place.swatch else sighting.cause
    return "F-" + digest(sighting.rule.id, _verdict(sighting), cause, sighting.edit)


def _verdict(sighting: Sighting) -> str:
    """How sure a judge is differs from run to run."""
    return sighting.verdict if sighting.place.basis == "measured" else "judged"


def _explains(cause: Sighting, other: Sighting) -> bool:
    if other.place.is_on_page:
        return _CAUSED_BY.get(other.rule.id) == cause.rule.id and other.edit == cause.edit
    return other.rule.id.rpartition("/")[2] in _IN_LINTERS.get(cause.rule.id, ())
