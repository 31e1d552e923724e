"""The issues command."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

from rich.console import Console
from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.model.access import Given
from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Outcome
from agentic_evals.model.text import count, one_line
from agentic_evals.project.root import open_project
from agentic_evals.services.exposure import AGREE
from agentic_evals.services.issues import MAX_ISSUES, Preview
from agentic_evals.services.sessions import latest_run

_STYLES = dict.fromkeys(("created", "updated", "reopened", "closed"), "green") | {
    "skipped": "dim",
    "failed": "red",
}


def run_issues(
    ids: list[str],
    repo: str | None,
    yes: bool,
    public: bool,
    limit: int | None,
    project: Path | None,
    given: Given,
) -> Exit:
    wizard = latest_run(open_project(project), given=given)
    issues, report, out = wizard.issues, wizard.report, console()
    repository = repo or issues.usual_destination("issues")
    if not repository:
        raise BadInput("No GitHub repository is known for this run.", "Pass --repo OWNER/NAME.")
    findings = wizard.decisions.triage.findings(ids) or issues.suggested()
    out.print(Text(f"Run {report.run_id} of {one_line(wizard.plan.label)}", "dim"))
    for gap in report.gaps():
        tell(gap)
    limit = limit or max(MAX_ISSUES, len(ids))
    # A plugin may print while a fault is checked again.
    with redirect_stdout(sys.stderr):
        preview = issues.preview_issues(findings[:limit], repository, keeps_others=not ids)
    if not preview.items:
        out.print("Nothing to file: no finding is kept, and no P0 or P1 violation is undecided.")
        if preview.obstacle:
            tell(f"The issues that were filed before could not be checked. {preview.obstacle}")
        is_whole = report.complete and not (yes and preview.obstacle)
        return Exit.CLEAN if is_whole else Exit.INCOMPLETE
    if yes and preview.obstacle:
        raise preview.obstacle
    if yes and preview.exposure:
        if not public:
            raise BadInput(preview.exposure, AGREE)
        wizard.agree_to_publish(preview.destination)
    failed = False
    if yes:
        outcomes = issues.send(preview, lambda outcome: print_outcome(out, outcome))
        results: list[str] = [outcome.result for outcome in outcomes]
        failed = "failed" in results
        kinds = (kind for kind in _STYLES if kind in (*results, "created", "skipped", "failed"))
        out.print(", ".join(f"{results.count(kind)} {kind}" for kind in kinds) + ".")
    else:
        _print_preview(out, preview)
    if len(findings) > limit:
        left = count(len(findings) - limit, "more finding")
        out.print(f"{left} left out, so as not to flood the tracker. Raise --limit to file more.")
    return Exit.INCOMPLETE if failed else Exit.CLEAN


def _print_preview(out: Console, preview: Preview) -> None:
    for item in preview.to_make:
        out.print()
        out.print(Text(item.draft.title, "bold"))
        if not item.existing:
            out.print(Text(f"Labels: {', '.join(item.draft.labels)}", "dim"))
        out.print(Text(f"\n{item.text}"))
    out.print()
    for item in preview.items:
        verb, note = item.need.verb, f" ({one_line(item.need.note)})" if item.need.note else ""
        style = "dim" if verb == "skip" else "green"
        out.print(Text.assemble((f"{verb:<8}", style), item.draft.title, (note, "dim")))
    if preview.obstacle:
        out.print(Text(str(preview.obstacle), "yellow"))
    if preview.exposure:
        out.print(Text(f"{preview.exposure} {AGREE}", "yellow"))
    if preview.to_make:
        out.print(f"This is a preview. Add --yes to {preview.intent}.")
    else:
        out.print(f"{preview.destination} has them all, so there is nothing to create.")


def print_outcome(out: Console, outcome: Outcome) -> None:
    rest = "  ".join(filter(None, (outcome.title, outcome.link, outcome.note)))
    out.print(Text.assemble((f"{outcome.result:<9}", _STYLES[outcome.result]), rest))
