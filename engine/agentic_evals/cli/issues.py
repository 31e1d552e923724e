"""The issues command."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Outcome
from agentic_evals.model.text import count, one_line
from agentic_evals.project.root import open_project
from agentic_evals.services.archive import latest_run
from agentic_evals.services.filing import Preview, already
from agentic_evals.services.outbox import MOST_ISSUES

_STYLES = {"created": "green", "skipped": "dim", "failed": "red"}


def run_issues(
    ids: list[str], repo: str | None, yes: bool, limit: int | None, project: Path | None
) -> Exit:
    wizard = latest_run(open_project(project))
    outbox, report, out = wizard.outbox, wizard.report, console()
    repository = repo or outbox.usual_destination("issues")
    if not repository:
        raise BadInput("No GitHub repository is known for this run.", "Pass --repo OWNER/NAME.")
    findings = [wizard.decisions.triage.find(name).finding for name in ids] or outbox.suggested()
    out.print(Text(f"Run {report.run_id} of {one_line(wizard.plan.label)}", "dim"))
    for gap in report.gaps():
        tell(gap)
    if not findings:
        out.print("Nothing to file: no finding is kept, and no P0 or P1 violation is undecided.")
        return Exit.CLEAN if report.complete else Exit.INCOMPLETE
    limit = limit or max(MOST_ISSUES, len(ids))
    preview = outbox.preview_issues(findings[:limit], repository)

    if yes and preview.obstacle:
        raise preview.obstacle
    failed = False
    if yes:
        outcomes = outbox.send(preview, lambda outcome: _print_outcome(out, outcome))
        results: list[str] = [outcome.result for outcome in outcomes]
        failed = "failed" in results
        out.print(", ".join(f"{results.count(kind)} {kind}" for kind in _STYLES) + ".")
    else:
        _print_preview(out, preview)
    if len(findings) > limit:
        left = count(len(findings) - limit, "more finding")
        out.print(f"{left} left out, so as not to flood the tracker. --limit raises the bound.")
    return Exit.INCOMPLETE if failed else Exit.CLEAN


def _print_preview(out: Console, preview: Preview) -> None:
    for item in preview.to_make:
        out.print()
        out.print(Text(item.draft.title, "bold"))
        out.print(Text(f"Labels: {', '.join(item.draft.labels)}", "dim"))
        out.print(Text(f"\n{item.draft.text}"))
    out.print()
    for item in preview.items:
        if item.existing:
            out.print(Text(f"skip    {item.draft.title} ({already(item.existing)})", "dim"))
        else:
            out.print(Text.assemble(("create  ", "green"), item.draft.title))
    if preview.obstacle:
        out.print(Text(str(preview.obstacle), "yellow"))
    if preview.to_make:
        number = count(len(preview.to_make), "issue")
        out.print(f"This is a preview. Add --yes to create {number} in {preview.destination}.")
    else:
        out.print(f"{preview.destination} has them all, so there is nothing to create.")


def _print_outcome(out: Console, outcome: Outcome) -> None:
    rest = "  ".join(filter(None, (outcome.title, outcome.link, outcome.note)))
    out.print(Text.assemble((f"{outcome.result:<9}", _STYLES[outcome.result]), rest))
