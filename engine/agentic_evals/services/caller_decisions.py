"""Decisions by a calling agent, which settles what was judged and only proposes on the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agentic_evals.findings.duplicates import may_be_one
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import CALLER
from agentic_evals.model.session import Edit
from agentic_evals.model.terms import SEVERITIES
from agentic_evals.services.decisions import Decisions
from agentic_evals.services.wizard import Wizard


@dataclass(frozen=True)
class Ruling:
    finding_id: str
    decision: Literal["keep", "dismiss", "downgrade", "merge"]
    reason: str
    into: str | None
    fix: str | None


def rule_on(wizard: Wizard, rulings: Sequence[Ruling]) -> list[str]:
    """A sentence on each. One that is refused does not hold up the others."""
    decisions, said = wizard.decisions_by(CALLER), []
    duplicates = possible_duplicates(wizard)
    for ruling in rulings:
        try:
            said.append(_apply(decisions, ruling, duplicates))
        except BadInput as refusal:
            said.append(f"Refused for {ruling.finding_id}: {refusal}")
    return said or ["There was nothing to decide."]


def possible_duplicates(wizard: Wizard) -> dict[str, dict[str, str]]:
    """For each finding of the calling agent's, the titles of the measured ones at its spot."""
    # Only a page's result says where its elements are.
    results = (result for result in wizard.results() if result.scores)
    places = {seen.place.id: seen.place for result in results for seen in result.sightings}
    standing = [
        finding.with_places(tuple(places.get(place.id, place) for place in finding.places))
        for finding in wizard.triaged.findings
    ]
    measured = [finding for finding in standing if finding.basis == "measured"]
    own = (finding for finding in standing if finding.places[0].judge == CALLER)
    pairs = {
        judged.id: {m.id: m.title for m in measured if may_be_one(judged, m)} for judged in own
    }
    return {name: others for name, others in pairs.items() if others}


def _apply(decisions: Decisions, ruling: Ruling, duplicates: dict[str, dict[str, str]]) -> str:
    entries = [decisions.triage.find(name) for name in (ruling.finding_id, ruling.into) if name]
    finding = entries[0].finding
    ids = [entry.finding.id for entry in entries]
    is_measured = any(entry.finding.basis == "measured" for entry in entries)
    by_people = (decision for decision in decisions.triage.applied if decision.by != CALLER)
    is_decided = entries[0].status == "dismissed" and not (
        finding.dismissal and finding.dismissal.by == CALLER
    )
    if is_decided or any(set(ids) & set(decision.findings) for decision in by_people):
        raise BadInput("A person has decided on it.", "Tell them if you disagree.")
    if ruling.decision != "keep" and not ruling.reason.strip():
        raise BadInput(f"To {ruling.decision} it, give a reason.")
    if finding.basis == "measured" and (ruling.fix or ruling.decision in ("downgrade", "merge")):
        raise BadInput(
            "Only a person can edit or merge a measured finding.", "Keep it, or dismiss."
        )
    if ruling.fix:
        decisions.edit(ids[:1], Edit(fix=ruling.fix))
    if ruling.decision == "keep":
        return decisions.keep(ids[:1])
    if ruling.decision == "merge":
        if not ruling.into:
            raise BadInput("A merge needs `into`.")
        if is_measured and entries[1].finding.id not in duplicates.get(finding.id, ()):
            raise BadInput(
                "It is not at the spot of that measured finding.", "Keep it, or dismiss."
            )
        return decisions.merge(ids)
    if ruling.decision == "downgrade":
        milder = SEVERITIES[min(SEVERITIES.index(finding.severity) + 1, len(SEVERITIES) - 1)]
        return decisions.edit(ids[:1], Edit(severity=milder), ruling.reason)
    if finding.basis == "measured":
        return decisions.propose_dismissal(ids[:1], ruling.reason)
    return decisions.dismiss(ids[:1], ruling.reason)
