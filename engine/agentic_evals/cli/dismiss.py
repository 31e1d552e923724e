"""The dismiss command."""

from pathlib import Path

from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.project.root import open_project
from agentic_evals.services.sessions import latest_run


def run_dismiss(ids: list[str], reason: str, folder: Path | None) -> None:
    decisions = latest_run(open_project(folder), having=ids).decisions
    findings = decisions.triage.findings(ids)
    console().print(Text(decisions.dismiss([finding.id for finding in findings], reason)))
