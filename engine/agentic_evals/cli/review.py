"""The review command."""

from pathlib import Path

from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.options import ReportFormat
from agentic_evals.cli.report import check_outputs, is_printed, write_report
from agentic_evals.cli.running import reviewed
from agentic_evals.model.plan import Options
from agentic_evals.project.root import Project
from agentic_evals.services.gate import gate
from agentic_evals.services.head_start import HeadStart

_EXITS = {"passing": Exit.CLEAN, "failing": Exit.VIOLATION, "incomplete": Exit.INCOMPLETE}


def run_review(
    options: Options,
    project: Project,
    style: ReportFormat | None,
    outputs: list[Path],
    resumes: bool,
    start: HeadStart,
) -> Exit:
    # Before the run, so that a slip does not cost the wait.
    check_outputs(style, outputs)
    wizard = reviewed(project, options, start, resumes)
    report = wizard.report
    result = gate(report, report.findings, wizard.plan.options.fail_on)
    write_report(wizard, style, outputs)
    if not is_printed(style, outputs):
        for line in (*report.gaps(), *(report.baseline.remarks if report.baseline else ())):
            tell(line)
        if report.model:
            tell(f"{report.model}: {report.spend.summary}")
        tell(result.summary)
    return _EXITS[result.outcome]
