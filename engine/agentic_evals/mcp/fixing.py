"""A session's fixes as a reply, with tasks for the findings that are left to the caller."""

from collections.abc import Sequence

from pydantic import BaseModel

from agentic_evals.model.findings import Finding
from agentic_evals.model.patches import FaultStatus, Patch
from agentic_evals.model.text import shorten

_LONGEST_DIFF = 700


class Task(BaseModel):
    finding_id: str
    title: str
    fix: str
    source: str | None = None
    needs_words: dict[str, str] | None = None


class Fix(BaseModel):
    finding_id: str
    title: str
    standing: FaultStatus
    reason: str
    included: bool
    diff: str | None = None


def tasks(findings: Sequence[Finding], patches: Sequence[Patch] = ()) -> list[Task]:
    needs = {patch.finding_id: patch.needs for patch in patches}

    def source(finding: Finding) -> str | None:
        return next(
            (s.where + (" (a guess)" if s.is_guess else "") for s, _ in finding.origins), None
        )

    return [
        Task(
            finding_id=other.id,
            title=other.title,
            fix=shorten(other.fix, 300),
            source=source(other),
            needs_words=needs.get(other.id) or None,
        )
        for other in findings
    ]


def fix(patch: Patch, included: bool) -> Fix:
    return Fix(
        finding_id=patch.finding_id,
        title=patch.title,
        standing=patch.standing,
        reason=shorten(" ".join((patch.reason, *patch.notes)), 400),
        included=included,
        diff=shorten(patch.diff, _LONGEST_DIFF) if included and patch.diff else None,
    )
