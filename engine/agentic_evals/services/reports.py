"""A session's results in each format."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from agentic_evals.project.files import unused_file, write_atomically
from agentic_evals.reports.json_report import (
    SCHEMA,
    indented,
    json_fixes,
    json_report,
    json_run,
    json_verification,
)
from agentic_evals.reports.markdown_report import markdown_report
from agentic_evals.reports.sarif_report import sarif_report
from agentic_evals.services import audit
from agentic_evals.services.gate import Gate, gate
from agentic_evals.services.sessions import comparable_runs
from agentic_evals.services.wizard import Wizard

__all__ = [
    "SCHEMA",
    "Format",
    "export",
    "indented",
    "json_fixes",
    "json_run",
    "json_verification",
    "render",
]

Format = Literal["json", "markdown", "html", "sarif"]


def render(wizard: Wizard, style: Format) -> Iterable[str]:
    """The report in pieces. Markdown and HTML are for people, so they show it as triage left it."""
    if style == "json":
        return json_report(wizard.report, wizard.folder, wizard.plan.since)
    if style == "sarif":
        return sarif_report(wizard.report, wizard.plan, wizard.project.folder)
    if style == "markdown":
        return [markdown_report(wizard.triaged, wizard.plan, _gate(wizard).headline)]
    return [_html(wizard)]


def export(wizard: Wizard, style: Literal["markdown", "html"]) -> Path:
    """Write the report to a new file in the project."""
    suffix = ".md" if style == "markdown" else ".html"
    path = unused_file(wizard.project.folder, "agentic-evals-report", suffix)
    write_atomically(path, (piece.encode(errors="replace") for piece in render(wizard, style)))
    return path


def _gate(wizard: Wizard) -> Gate:
    standing = wizard.decisions.triage.undismissed(wizard.report)
    return gate(wizard.report, standing, wizard.plan.options.fail_on)


def _html(wizard: Wizard) -> str:
    from agentic_evals.reports.html.report import html_report

    result = _gate(wizard)
    verdict = (result.outcome, result.headline)
    runs, rows = comparable_runs(wizard), audit.table(wizard) if wizard.plan.pages else []
    return html_report(wizard.triaged, wizard.plan, wizard.folder, runs, verdict, rows)
