"""The history command."""

import json
from pathlib import Path

from rich.table import Column, Table
from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.options import ListFormat
from agentic_evals.model.report import RunSummary
from agentic_evals.model.terms import PRIORITIES
from agentic_evals.model.text import one_line
from agentic_evals.project.root import open_project
from agentic_evals.services import sessions
from agentic_evals.services.reports import json_run


def show_history(limit: int, style: ListFormat, folder: Path | None) -> None:
    project = open_project(folder)
    runs = sessions.runs(project)[-limit:]
    if style is ListFormat.JSON:
        rows = [json_run(run) for run in runs]
        print(json.dumps({"schema": 1, "app": project.app, "runs": rows}, indent=2))
        return
    out = console()
    if not runs:
        out.print(f"{one_line(project.app)} has no runs yet. Start with agentic-evals review.")
        return
    out.print(Text(f"History of {one_line(project.app)}", "bold"))
    scopes: dict[str, list[RunSummary]] = {}
    for run in runs:
        scopes.setdefault(run.scope, []).append(run)
    for comparable in scopes.values():
        out.print()
        out.print(
            Text.assemble((comparable[-1].target, "bold"), "  ", sessions.trend_line(comparable))
        )
        out.print(_table(comparable), soft_wrap=False)
        for heading, lines in sessions.score_trends(comparable).items():
            out.print(Text(f"  {heading}", "dim"))
            for line in lines:
                out.print(Text(f"  {line}"))


def _table(runs: list[RunSummary]) -> Table:
    numbers = [Column(name, justify="right") for name in (*PRIORITIES, "new", "back", "fixed")]
    table = Table("when", "commit", "preset", *numbers, "", box=None, padding=(0, 0, 0, 2))
    for run in runs:
        counts = [*run.priorities.values(), run.new, run.regressions, run.resolved]
        table.add_row(
            f"{run.at.astimezone():%Y-%m-%d %H:%M}",
            run.commit or "",
            run.preset,
            *map(str, counts),
            Text("" if run.complete else "incomplete", "yellow"),
        )
    return table
