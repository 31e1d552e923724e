"""The review command."""

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.options import ReportFormat
from agentic_evals.cli.running import reviewed
from agentic_evals.cli.text_report import print_report
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.services.gate import gate
from agentic_evals.services.head_start import HeadStart
from agentic_evals.services.reports import Format, render
from agentic_evals.services.wizard import Wizard

_SUFFIXES = {
    ".json": ReportFormat.JSON,
    ".md": ReportFormat.MARKDOWN,
    ".html": ReportFormat.HTML,
    ".htm": ReportFormat.HTML,
    ".sarif": ReportFormat.SARIF,
    ".sarif.json": ReportFormat.SARIF,
}
_EXITS = {"passing": Exit.CLEAN, "failing": Exit.VIOLATION, "incomplete": Exit.INCOMPLETE}


def run_review(
    options: Options,
    project: Project,
    style: ReportFormat | None,
    outputs: list[Path],
    resumes: bool,
    start: HeadStart,
) -> Exit:
    if style and len(outputs) > 1:
        raise BadInput("--format goes with one --output.", "Drop it: each suffix names a format.")
    for output in outputs:
        _check_writable(output)
    wizard = reviewed(project, options, start, resumes)
    report = wizard.report
    result = gate(report, report.findings, wizard.plan.options.fail_on)
    if not outputs and style in (None, ReportFormat.TEXT):
        print_report(console(), wizard)
        return _EXITS[result.outcome]
    for output in outputs or [Path("-")]:
        pieces = _rendered(wizard, style or _style_of(output))
        _deliver((piece.encode(errors="replace") for piece in pieces), output)
    for line in (*report.gaps(), *(report.baseline.remarks if report.baseline else ())):
        tell(line)
    if report.model:
        tell(f"{report.model}: {report.spend.summary}")
    tell(result.summary)
    return _EXITS[result.outcome]


def _check_writable(output: Path) -> None:
    """Before the run, so that a slip does not cost the wait."""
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
