"""Deliberation by rule: merge by cause, prioritise by severity and effort, order by reach."""

import math
from collections import Counter
from collections.abc import Iterable

from agentic_evals.model.findings import Finding, Sighting, fix_for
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


def deliberate(sightings: Iterable[Sighting]) -> list[Finding]:
    groups: dict[str, list[Sighting]] = {}
    for sighting in sightings:
        groups.setdefault(finding_id(sighting), []).append(sighting)
    return sorted(map(_merged, groups.values()), key=rank)


def finding_id(sighting: Sighting) -> str:
    # How sure a judge is differs from run to run.
    verdict = sighting.verdict if sighting.place.basis == "measured" else "judged"
    return "F-" + digest(sighting.rule.id, verdict, sighting.cause)


def part_id(whole: str, part: str) -> str:
    """The id of a finding that holds only some of another's places."""
    return "F-" + digest(whole, part)


def prioritise(severity: Severity, effort: Effort, verdict: Verdict) -> Priority:
    priority = _PRIORITIES[severity][effort]
    return priority if verdict == "violation" else max(priority, _CEILING_UNPROVEN)


def rank(finding: Finding) -> tuple[bool, str, int, bool, bool, float, int, int, int, str]:
    return (
        finding.verdict == "unsure",
        finding.priority,
        VERDICTS.index(finding.verdict),
        finding.basis == "judged",
        not finding.is_seconded,
        math.inf if finding.order is None else finding.order,
        -len(finding.urls),
        -len(finding.places),
        SEVERITIES.index(finding.severity),
        finding.id,
    )


def why_priority(finding: Finding) -> str:
    by_rule = prioritise(finding.severity, finding.effort, finding.verdict)
    reason = f"{finding.severity}, with a {finding.effort} fix"
    if by_rule != _PRIORITIES[finding.severity][finding.effort]:
        kind = "advice" if finding.verdict == "advice" else "an unsure finding"
        reason += f", but {kind} is never above {_CEILING_UNPROVEN}"
    if finding.priority != by_rule:
        return f"{finding.priority} was set by hand; by rule it is {by_rule}: {reason}."
    return f"{by_rule} because it is {reason}."


def why_merged(finding: Finding) -> str:
    if len(finding.places) == 1:
        return "It was seen in one place, so nothing was merged."
    if finding.parts:
        return f"{count(len(finding.parts), 'finding')} were merged in deliberation."
    if len({place.rule for place in finding.places}) > 1:
        return f"{finding.reach} were merged by hand."
    if finding.basis == "judged":
        return f"{finding.reach} are one finding: one element, faulted under one criterion."
    shared = f"one cause, {finding.cause}" if finding.cause else f"the rule {finding.rule}"
    return f"{finding.reach} are one finding because they share {shared}."


def why_ranked(finding: Finding) -> str:
    if finding.verdict == "unsure":
        return "It needs a person's eyes, so it comes after everything that was decided."
    if finding.order is not None:
        return f"Within {finding.priority}, measured findings come first, in the model's order."
    return (
        f"Within {finding.priority}, findings on more pages come first; this has {finding.reach}."
    )


def _merged(group: list[Sighting]) -> Finding:
    first = group[0]
    severity = min((sighting.rule.severity for sighting in group), key=SEVERITIES.index)
    verdict = min((sighting.verdict for sighting in group), key=VERDICTS.index)
    places = tuple(sighting.place for sighting in group)
    return Finding(
        id=finding_id(first),
        rule=first.rule.id,
        cause=first.cause,
        title=Counter(sighting.title for sighting in group).most_common(1)[0][0],
        description=first.rule.why,
        domain=first.domain,
        basis=first.place.basis,
        verdict=verdict,
        severity=severity,
        effort=first.rule.effort,
        priority=prioritise(severity, first.rule.effort, verdict),
        fix=fix_for(places),
        places=places,
    )
