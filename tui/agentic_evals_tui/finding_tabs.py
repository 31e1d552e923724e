"""Which findings each tab of Deliberate shows."""

from dataclasses import replace

from agentic_evals.model.findings import Finding
from agentic_evals.model.report import Report
from agentic_evals.services.findings import Entry, Standing, Triage, every_entry

TABS = ("All", "To decide", "New", "Back again", "Unsure", "Fixed", "Hidden")


def entries_by_tab(
    triage: Triage, report: Report, standing: Standing | None = None
) -> dict[str, list[Entry]]:
    """What a save has fixed stays in its row, and what it has brought comes last."""
    entries, everything = list(triage.entries.values()), every_entry(triage, report)
    if standing:
        entries, everything = _as_watched(entries, standing), _as_watched(everything, standing)
    # What is dismissed in this session stays in sight; what earlier ones dismissed does not.
    dismissed_before = {finding.id for finding in report.dismissed}
    shown = [e for e in entries if e.status != "dismissed" or e.finding.id not in dismissed_before]
    tabs = (
        shown,
        [entry for entry in shown if entry.status == "undecided"],
        [entry for entry in shown if _is_new(entry.finding, report)],
        [entry for entry in shown if entry.finding.history == "regression"],
        [entry for entry in shown if entry.finding.verdict == "unsure"],
        [entry for entry in everything if entry.status == "resolved"],
        [entry for entry in everything if entry.status in ("dismissed", "withdrawn")],
    )
    return dict(zip(TABS, tabs, strict=True))


def _is_new(finding: Finding, report: Report) -> bool:
    """With --since, that is what the branch introduced, however often it has been seen."""
    if report.baseline and report.baseline.since:
        return report.baseline.has_new(finding)
    return finding.history == "new"


def _as_watched(entries: list[Entry], standing: Standing) -> list[Entry]:
    fixed = (
        replace(entry, status="resolved") if entry.finding.id in standing.fixed else entry
        for entry in entries
    )
    # A finding that has gained a place is listed again, with that place alone.
    added = (f.model_copy(update={"id": f"{f.id}+"}) for f in standing.added)
    return [*fixed, *map(Entry, added)]
