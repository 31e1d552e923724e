"""Whether a run passes. Incomplete wins over failing, since silence is never a pass."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agentic_evals.model.findings import Finding
from agentic_evals.model.report import Report
from agentic_evals.model.terms import Priority
from agentic_evals.model.text import count

Outcome = Literal["passing", "failing", "incomplete"]


@dataclass(frozen=True)
class Gate:
    outcome: Outcome
    headline: str
    pages: str
    findings: int

    @property
    def summary(self) -> str:
        return f"{self.headline} · {count(self.findings, 'finding')} · {self.pages}"


def gate(report: Report, findings: Sequence[Finding], fail_on: Priority | Literal["none"]) -> Gate:
    baseline = report.baseline
    gated = (finding for finding in findings if not baseline or baseline.has_new(finding))
    failing = Counter(f.priority for f in gated if fail_on != "none" and f.reaches(fail_on))
    counts = " and ".join(f"{number} {priority}" for priority, number in sorted(failing.items()))
    counts += " with new places" if baseline and not baseline.gaps else ""
    pages = report.extent
    if not report.complete:
        headline = f"INCOMPLETE, and failing on {counts}" if failing else "INCOMPLETE"
        return Gate("incomplete", headline, pages, len(findings))
    if failing:
        return Gate("failing", f"FAILING on {counts}", pages, len(findings))
    bar = "with --fail-on none" if fail_on == "none" else f"at {fail_on}"
    bar += f", against {baseline.name}" if baseline else ""
    return Gate("passing", f"PASSING {bar}", pages, len(findings))
