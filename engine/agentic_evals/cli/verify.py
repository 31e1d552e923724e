"""The verify command."""

import asyncio
import sys
from contextlib import redirect_stdout
from pathlib import Path

from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.options import ListFormat
from agentic_evals.cli.text_report import print_finding
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.verification import Verification
from agentic_evals.project.root import open_project
from agentic_evals.services.plans import models, opened, with_spending
from agentic_evals.services.reports import json_verification
from agentic_evals.services.sessions import latest_run

_STYLES = {"fixed": "green", "still-failing": "red"}


def run_verify(ids: list[str], style: ListFormat, project: Path | None, options: Options) -> Exit:
    wizard = latest_run(open_project(project), having=ids, given=options.given)
    if not wizard.report.has_results:
        raise BadInput("The latest run reviewed no page.", "Name findings by id, or review again.")
    with redirect_stdout(sys.stderr), console(sys.stderr).status("Checking again…"):
        options, catalogue = opened(options, wizard.project)
        choice = models.choose(with_spending(options, catalogue))
        verification = asyncio.run(wizard.verify(ids, choice, options.trusted))
    if choice and verification.spend.calls:
        tell(f"{choice.name}: {verification.spend.summary}")
    if style is ListFormat.JSON:
        sys.stdout.write(json_verification(verification, wizard.verification_folder))
    else:
        _print(verification)
    if verification.has("unverifiable"):
        return Exit.INCOMPLETE
    fail_on = wizard.plan.options.fail_on
    broke = fail_on != "none" and any(
        finding.reaches(fail_on) for finding in verification.introduced
    )
    return Exit.VIOLATION if broke or verification.has("still-failing") else Exit.CLEAN


def _print(verification: Verification) -> None:
    out = console()
    if not verification.results:
        out.print("The latest run has no finding to verify.")
    for result in verification.results:
        outcome = (f"{result.outcome:<15}", f"bold {_STYLES.get(result.outcome, 'yellow')}")
        out.print(Text.assemble(outcome, result.title, "  ", (result.id, "dim")))
        out.print(Text(f"{'':<15}{result.summary}", "dim"))
    if verification.introduced:
        out.print(Text("\nIntroduced since the review", "bold red"))
    for finding in verification.introduced:
        print_finding(out, finding)
