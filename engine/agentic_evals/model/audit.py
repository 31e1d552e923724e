"""What code cannot decide, as questions for a person, and the answers that were given."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line
from agentic_evals.model.wcag import Criterion

AUDIT_RULES = "audit-"
"""The start of the id of each rule that only a person can decide."""

Reply = Literal["yes", "no"]
Status = Literal[
    "fails", "needs a person", "checked by a person", "passed what we check", "does not apply"
]


def _as_reply(written: object) -> object:
    if isinstance(written, bool):
        return "yes" if written else "no"
    return written.strip().lower() if isinstance(written, str) else written


class Answer(Frozen, extra="forbid"):
    """An entry of .evals/audit.json. Yes is always the answer that passes."""

    question: Annotated[Line, Field(min_length=1)]
    """It changes when what was asked about does."""
    answer: Annotated[Reply, BeforeValidator(_as_reply)]
    by: Annotated[Line, Field(min_length=1)]
    on: date | None = None
    rule: Line = ""
    where: Line = ""

    @property
    def credit(self) -> str:
        return f"{self.by} on {self.on}" if self.on else self.by


Answers = Mapping[str, Answer]
"""By question."""


@dataclass(frozen=True, eq=False)
class AuditQuestion:
    id: str
    text: str
    finding: Finding
    places: tuple[Place, ...]
    """One picture with one text is asked about once, wherever it is shown."""
    answer: Answer | None


@dataclass(frozen=True)
class ConformanceRow:
    criterion: Criterion
    status: Status
    remarks: tuple[str, ...]
    findings: tuple[Finding, ...] = ()
    """Those that fail it."""
