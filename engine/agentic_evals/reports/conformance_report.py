"""The table of WCAG's criteria, in the columns and terms of an accessibility conformance report."""

from collections.abc import Sequence

from agentic_evals.model.audit import ConformanceRow, Status
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Report
from agentic_evals.model.text import some_of
from agentic_evals.reports.markdown_escaping import literal, prose

_TERMS: dict[Status, str] = {
    "fails": "Does Not Support",
    "needs a person": "Not Evaluated",
    "checked by a person": "Supports",
    "passed what we check": "Not Evaluated",
    "does not apply": "Not Applicable",
}
_PAGES_NAMED = 50
_METHOD = """\
- **Supports:** a person answered every question about it, and no automatic check failed it.
- **Does Not Support:** it failed somewhere. A person may find "Partially Supports" fairer.
- **Not Applicable:** nothing that was reviewed falls under it.
- **Not Evaluated:** nobody has judged all of it. An automatic check covers only a part."""


def conformance_report(rows: Sequence[ConformanceRow], report: Report, plan: Plan) -> str:
    routes = {page.url: page.route for page in plan.pages}
    pages = some_of((routes.get(p.url, p.url) for p in report.pages if p.reviewed), _PAGES_NAMED)
    scope = (
        f"{report.extent} on {report.at.astimezone():%Y-%m-%d}, by agentic-evals with "
        f"{plan.preset}, in Chromium at {', '.join(map(str, plan.viewports))}. Pages: "
        f"{pages or 'none'}. It says nothing of other pages, or of what follows a write."
    )
    sections = [
        f"# Accessibility conformance report for {literal(plan.label)}",
        literal(scope),
        _METHOD,
    ]
    if gaps := report.gaps():
        sections += ["## Not reviewed", "\n".join(f"- {literal(gap)}" for gap in gaps)]
    for level in ("A", "AA"):
        lines = ["| Criteria | Conformance Level | Remarks and Explanations |", "|---|---|---|"]
        lines += (_line(row) for row in rows if row.criterion.level == level)
        sections += [f"## WCAG 2.2, Level {level}", "\n".join(lines)]
    return "\n\n".join(sections) + "\n"


def _line(row: ConformanceRow) -> str:
    criterion = row.criterion
    remarks = prose(" ".join([f"{row.status.capitalize()}.", *row.remarks]))
    # A bar ends a cell even within a code span.
    remarks = remarks.replace("\\|", "|").replace("|", "\\|")
    name = f"{criterion.number} {criterion.name} (Level {criterion.level})"
    return f"| {name} | {_TERMS[row.status]} | {remarks} |"
