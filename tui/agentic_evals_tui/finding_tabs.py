"""Which findings each tab of Deliberate shows."""

from agentic_evals.model.report import Report
from agentic_evals.services.findings import Entry, Triage, every_entry

TABS = ("All", "To decide", "New", "Back again", "Unsure", "Fixed", "Hidden")


def entries_by_tab(triage: Triage, report: Report) -> dict[str, list[Entry]]:
    entries, everything = triage.entries.values(), every_entry(triage, report)
    # What is dismissed in this session stays in sight; what earlier ones dismissed does not.
    dismissed_before = {finding.id for finding in report.dismissed}
    shown = [e for e in entries if e.status != "dismissed" or e.finding.id not in dismissed_before]
    tabs = (
        shown,
        [entry for entry in shown if entry.status == "undecided"],
        [entry for entry in shown if entry.finding.history == "new"],
        [entry for entry in shown if entry.finding.history == "regression"],
        [entry for entry in shown if entry.finding.verdict == "unsure"],
        [entry for entry in everything if entry.status == "resolved"],
        [entry for entry in everything if entry.status in ("dismissed", "withdrawn")],
    )
    return dict(zip(TABS, tabs, strict=True))
