"""Deliberation by rule: merge by cause, prioritise by severity and effort, order by reach."""

import math
from collections import Counter
from collections.abc import Iterable

from agentic_evals.findings.grouping import cause_id, finding_ids, own_id
from agentic_evals.model.findings import SECTIONS, Finding, Sighting, fix_for
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import SEVERITIES, VERDICTS, Effort, Priority, Severity, Verdict
from agentic_evals.model.text import count

_PRIORITIES: dict[Severity, dict[Effort, Priority]] = {
    "critical": {"small": "P0", "medium": "P0", "large": "P1"},
    "serious": {"small": "P1", "medium": "P1", "large": "P2"},
    "moderate": {"small": "P2", "medium": "P2", "large": "P3"},
    "minor": {"small": "P3", "medium": "P3", "large": "P3"},
}
_CEILING_UNPROVEN: Priority = "P2"
_NEAR_MISS = 1.05
"""Text that misses its ratio by no more, such as at 4.3:1, hinders few."""


def deliberate(sightings: Iterable[Sighting]) -> list[Finding]:
    listed = list(sightings)
    groups: dict[str, list[Sighting]] = {}
    for name, sighting in zip(finding_ids(listed), listed, strict=True):
        groups.setdefault(name, []).append(sighting)
    return sorted((_merged(name, group) for name, group in groups.items()), key=rank)


def part_id(whole: str, part: str) -> str:
    """The id of a finding that holds only some of another's places."""
    return "F-" + digest(whole, part)


def prioritise(
    severity: Severity, effort: Effort, verdict: Verdict, is_confirmed: bool = False
) -> Priority:
    """A judge's facts can be confirmed, but its word for their harm cannot. So it gets no P0."""
    priority = _PRIORITIES[severity][effort]
    if is_confirmed:
        return "P1" if severity in ("critical", "serious") else priority
    return priority if verdict == "violation" else max(priority, _CEILING_UNPROVEN)


def by_rule(finding: Finding) -> Priority:
    is_confirmed = finding.standing == "confirmed"
    return prioritise(finding.severity, finding.effort, finding.verdict, is_confirmed)


def rank(finding: Finding) -> tuple[int, str, bool, bool, bool, bool, float, int, int, int, str]:
    is_confirmed = finding.standing == "confirmed"
    return (
        SECTIONS.index(finding.section),
        finding.priority,
        finding.verdict != "violation" and not is_confirmed,
        not (is_confirmed and finding.severity == "critical"),
        not finding.is_seconded,
        _is_near_miss(finding),
        math.inf if finding.order is None else finding.order,
        -len(finding.urls),
        -len(finding.places),
        SEVERITIES.index(finding.severity),
        finding.id,
    )


def _is_near_miss(finding: Finding) -> bool:
    return all(place.swatch and place.swatch.shortfall <= _NEAR_MISS for place in finding.places)


def why_priority(finding: Finding) -> str:
    usual = by_rule(finding)
    reason = f"{finding.severity}, with a {finding.effort} fix"
    if finding.standing == "confirmed" and usual == "P1":
        reason = f"{finding.severity} and confirmed, and a judged finding is never above P1"
    elif usual != _PRIORITIES[finding.severity][finding.effort]:
        kinds = {"findings": "advice", "opinions": "an opinion", "unsure": "an unsure finding"}
        reason += f", but {kinds[finding.section]} is never above {_CEILING_UNPROVEN}"
    if finding.priority != usual:
        return f"{finding.priority} was set by hand; by rule it is {usual}: {reason}."
    return f"{usual} because it is {reason}."


def why_merged(finding: Finding) -> str:
    if len(finding.places) == 1:
        return "It was seen in one place, so nothing was merged."
    if finding.parts:
        return f"{count(len(finding.parts), 'finding')} were merged in deliberation."
    if finding.cause_ids and not finding.aliases and (source := finding.places[0].source):
        return f"{finding.reach} are one finding because one change mends them, at {source.where}."
    if len({place.rule for place in finding.places}) > 1:
        return f"{finding.reach} were merged by hand."
    if finding.basis == "judged":
        return f"{finding.reach} are one finding: one element, faulted under one criterion."
    shared = f"one cause, {finding.cause}" if finding.cause else f"the rule {finding.rule}"
    return f"{finding.reach} are one finding because they share {shared}."


def why_ranked(finding: Finding) -> str:
    if finding.verdict == "unsure":
        return "It needs a person's eyes, so it comes after everything that was decided."
    if finding.standing == "opinion":
        return "No measurement confirms it, so it is listed with the judges' other opinions."
    if _is_near_miss(finding):
        return f"It only just misses its ratio, so it comes last within {finding.priority}."
    if finding.order is not None:
        return f"Within {finding.priority}, what is proven comes first, in the model's order."
    return (
        f"Within {finding.priority}, findings on more pages come first; this has {finding.reach}."
    )


def _merged(name: str, group: list[Sighting]) -> Finding:
    own = [sighting for sighting in group if own_id(sighting) == name]
    first, group = own[0], own + [sighting for sighting in group if own_id(sighting) != name]
    severity = min((sighting.rule.severity for sighting in group), key=SEVERITIES.index)
    verdict = min((sighting.verdict for sighting in group), key=VERDICTS.index)
    places = tuple(sighting.place for sighting in group)
    if confirmed := [sighting.rule.severity for sighting in group if sighting.place.shown_by]:
        severity = min(confirmed, key=SEVERITIES.index)
    return Finding(
        id=name,
        cause_ids=tuple(other for other in dict.fromkeys(map(cause_id, group)) if other != name),
        rule=first.rule.id,
        cause=first.cause,
        title=Counter(sighting.title for sighting in own).most_common(1)[0][0],
        description=first.rule.why,
        domain=first.domain,
        basis=first.place.basis,
        verdict=verdict,
        severity=severity,
        effort=first.rule.effort,
        priority=prioritise(severity, first.rule.effort, verdict, any(p.shown_by for p in places)),
        fix=fix_for(places),
        places=places,
    )
