"""The baseline command."""

from contextlib import suppress
from pathlib import Path

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.options import BaselineVerb
from agentic_evals.cli.running import reviewed
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.text import count, one_line
from agentic_evals.project.root import open_project
from agentic_evals.services import baselines
from agentic_evals.services.head_start import HeadStart
from agentic_evals.services.sessions import latest_run


def run_baseline(verb: BaselineVerb, folder: Path | None, options: Options) -> Exit:
    project, wizard = open_project(folder), None
    baselines.current(project, verb.value)
    if options.demo:
        raise BadInput("The demo shop has no baseline.", "Name the app's own targets.")
    if not options.model_fields_set:
        with suppress(BadInput):
            wizard = latest_run(project)
    if not wizard:
        with HeadStart() as start:
            wizard = reviewed(project, options.model_copy(update={"no_model": True}), start)
    report, plan, out = wizard.report, wizard.plan, console()
    for gap in report.gaps():
        tell(gap)
    change = baselines.change(wizard, verb.value)
    when = f"{report.at.astimezone():%Y-%m-%d %H:%M}"
    out.print(f"From the {plan.preset} of {one_line(plan.label)} at {when}: {report.extent}.")
    out.print(
        f".evals/baseline.json holds {count(change.total, 'place')}: {change.added} added, "
        f"{change.dropped} dropped as fixed."
    )
    for note in change.notes:
        out.print(note)
    if not report.complete:
        tell("The run was incomplete, so what it missed is in the baseline only if it was before.")
    return Exit.CLEAN if report.complete else Exit.INCOMPLETE
