"""Writing a run's report, for the review and report commands."""

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import tell
from agentic_evals.cli.options import ReportFormat
from agentic_evals.cli.text_report import print_report
from agentic_evals.model.errors import BadInput
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import open_project
from agentic_evals.services.findings import titled_brief
from agentic_evals.services.reports import Format, render
from agentic_evals.services.sessions import latest_run
from agentic_evals.services.wizard import Wizard

_SUFFIXES = {
    ".json": ReportFormat.JSON,
    ".md": ReportFormat.MARKDOWN,
    ".html": ReportFormat.HTML,
    ".htm": ReportFormat.HTML,
    ".sarif": ReportFormat.SARIF,
    ".sarif.json": ReportFormat.SARIF,
}


def show_report(
    ids: list[str], style: ReportFormat | None, outputs: list[Path], folder: Path | None
) -> None:
    if ids and (style or outputs):
        raise BadInput("--format and --output are for the whole report.", "Drop them, or the ids.")
    check_outputs(style, outputs)
    wizard = latest_run(open_project(folder), having=ids)
    for finding in wizard.decisions.triage.findings(ids):
        console().print(Text(titled_brief(finding, wizard.plan)), soft_wrap=True)
    if not ids:
        write_report(wizard, style, outputs)


def check_outputs(style: ReportFormat | None, outputs: list[Path]) -> None:
    if style and len(outputs) > 1:
        raise BadInput("--format goes with one --output.", "Drop it: each suffix names a format.")
    for output in outputs:
        _check_writable(output)


def is_printed(style: ReportFormat | None, outputs: list[Path]) -> bool:
    """Whether it goes to the terminal, as text."""
    return not outputs and style in (None, ReportFormat.TEXT)


def write_report(wizard: Wizard, style: ReportFormat | None, outputs: list[Path]) -> None:
    if is_printed(style, outputs):
        print_report(console(), wizard)
        return
    for output in outputs or [Path("-")]:
        pieces = _rendered(wizard, style or _style_of(output))
        _deliver((piece.encode(errors="replace") for piece in pieces), output)


def _check_writable(output: Path) -> None:
    if output.is_dir():
        raise BadInput(f"--output names the folder {output}.", "Name a file.")
    nearest = next(path for path in (output, *output.absolute().parents) if path.exists())
    if not os.access(nearest, os.W_OK) or not (nearest == output or nearest.is_dir()):
        raise BadInput(f"{output} cannot be written.", "Give --output another path.")


def _style_of(output: Path) -> ReportFormat:
    endings = [ending for ending in _SUFFIXES if output.name.lower().endswith(ending)]
    return _SUFFIXES[max(endings, key=len)] if endings else ReportFormat.TEXT


def _rendered(wizard: Wizard, style: ReportFormat) -> Iterable[str]:
    if style is not ReportFormat.TEXT:
        return render(wizard, cast(Format, style.value))
    text = io.StringIO()
    print_report(console(text), wizard)
    return [text.getvalue()]


def _deliver(data: Iterable[bytes], output: Path) -> None:
    if str(output) == "-":
        sys.stdout.buffer.writelines(data)
    elif output.exists() and not output.is_file():
        # A device or a pipe must be written to, not replaced.
        output.write_bytes(b"".join(data))
    else:
        write_atomically(output, data)
        tell(f"The report is in {output}.")
