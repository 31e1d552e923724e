"""What a front end shows of a finding: its triage, its brief, and why it ranks where it does."""

from agentic_evals.findings.ranking import why_merged, why_priority, why_ranked
from agentic_evals.findings.standing import Standing
from agentic_evals.findings.triage import Entry, Triage, every_entry
from agentic_evals.reports.brief import brief, titled_brief
from agentic_evals.sources.finder import source_folder

__all__ = [
    "Entry",
    "Standing",
    "Triage",
    "brief",
    "every_entry",
    "source_folder",
    "titled_brief",
    "why_merged",
    "why_priority",
    "why_ranked",
]
