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
    numbers = {scope: f"[{number}]" for number, scope in enumerate(scopes, 1)}
    out.print()
    out.print(_table(runs, numbers), soft_wrap=False)
    labels = sessions.scope_labels(project, runs)
    for scope, comparable in scopes.items():
        out.print()
        out.print(Text(f"{numbers[scope]} {one_line(labels[scope])}", "bold"))
        out.print(Text(f"  findings  {sessions.trend_line(comparable)}"))
        for heading, lines in sessions.score_trends(comparable).items():
            out.print(Text(f"  {heading}", "dim"))
            for line in lines:
                out.print(Text(f"  {line}"))


def _table(runs: list[RunSummary], scopes: dict[str, str]) -> Table:
    numbers = [Column(name, justify="right") for name in (*PRIORITIES, "new", "back", "fixed")]
    table = Table("when", "commit", "of", *numbers, "", box=None, padding=(0, 0, 0, 2))
    for run in runs:
        counts = [*run.priorities.values(), run.new, run.regressions, run.resolved]
        table.add_row(
            f"{run.at.astimezone():%Y-%m-%d %H:%M}",
            run.commit or "",
            Text(scopes[run.scope]),
            *map(str, counts),
            Text("" if run.complete else "incomplete", "yellow"),
        )
    return table
