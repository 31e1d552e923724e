"""The commands that look after a project: scan, init, scaffold and trust."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.options import EvalKind, ListFormat
from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import count, one_line
from agentic_evals.project.root import open_project
from agentic_evals.services import init, scaffolding, tooling

_STATUS_STYLES = {"ready": "green", "broken": "red"}
_TAKEN_BY = {
    EvalKind.MEASURED: {"agent", "selector", "pattern"},
    EvalKind.COMMAND: {"command", "pattern"},
    EvalKind.JUDGED: {"agent", "criterion"},
}


def show_scan(folder: Path | None, style: ListFormat) -> None:
    with redirect_stdout(sys.stderr):
        scan = tooling.scan(open_project(folder))
    if style is ListFormat.JSON:
        print(json.dumps({"schema": 1, **scan.model_dump()}, indent=2))
        return
    out = console()
    out.print(Text(one_line(scan.project), "bold"))
    for name, found in scan:
        if found and name not in ("project", "scripts", "evals"):
            label = name.replace("_", " ").capitalize()
            out.print(Text.assemble((f"{label:<18}", "dim"), one_line(", ".join(found))))
    table = Table("eval", "status", "from preset", "", box=None, padding=(0, 2, 0, 0))
    for listed in scan.evals:
        status = Text(listed.status, _STATUS_STYLES.get(listed.status, "yellow"))
        about = listed.reason if listed.status in ("missing", "broken") else listed.summary
        preset = listed.presets[0] if listed.presets else "on request"
        table.add_row(Text(listed.id), status, preset, Text(one_line(about or "")))
    out.print()
    out.print(table, soft_wrap=False)
    if any(each.status == "untrusted" for each in scan.evals):
        out.print("\nagentic-evals trust --list shows the code that is not trusted yet.")


def run_init(folder: Path | None, copies: list[str]) -> None:
    out = console()
    for name, is_new in init.write_starter(open_project(folder), copies).items():
        out.print(Text.assemble(("created  ", "green") if is_new else ("kept     ", "dim"), name))
    if not copies:
        out.print("\n.evals/README.md says what each is for.")


def run_scaffold(
    kind: EvalKind, name: str, description: str, folder: Path | None, **options: Any
) -> None:
    project, given = open_project(folder), {key: each for key, each in options.items() if each}
    for stray in sorted(given.keys() - _TAKEN_BY[kind]):
        raise BadInput(f"A {kind} eval takes no --{stray}.", "Drop it, or choose another kind.")
    if kind is EvalKind.MEASURED:
        made = scaffolding.measured(project, name, description, **given)
    elif kind is EvalKind.JUDGED:
        parts = (each.partition(":") for each in given.pop("criterion", ()))
        criteria = [scaffolding.NewCriterion(own, guide or own) for own, _, guide in parts]
        made = scaffolding.judged(project, name, description, criteria, **given)
    elif "command" in given:
        made = scaffolding.command(project, name, description, **given)
    else:
        raise BadInput("Which command?", 'Pass it like --command "npm run build".')
    out = console()
    for file in made.files:
        out.print(Text.assemble(("wrote  ", "green"), file))
    if kind is EvalKind.MEASURED and not given.keys() & {"selector", "pattern"}:
        out.print("Until you edit it, it reports the word TODO.")
    needs = "once you have run agentic-evals trust" if made.needs_trust else "that has a judge"
    out.print(f"{made.eval_id} runs in every review {needs}.")


def run_trust(folder: Path | None, only_lists: bool, revokes: bool) -> None:
    project, out = open_project(folder), console()
    if only_lists and revokes:
        raise BadInput("--list and --revoke contradict each other.", "Drop one of them.")
    if revokes:
        tooling.revoke(project)
        out.print(f"Nothing in {one_line(str(project.folder))} is trusted now.")
        return
    trust = tooling.trust_in(project)
    _print_code(out, "Trusted before", trust.trusted)
    if not only_lists:
        tooling.grant(project, trust.untrusted)
    _print_code(out, "Not trusted" if only_lists else "Trusted now", trust.untrusted)
    if not (trust.trusted or trust.untrusted):
        out.print(f"{one_line(str(project.folder))} has no code that a review would run.")
    elif trust.untrusted:
        number = count(len(trust.untrusted), "item")
        said = (
            f"Without --list, this trusts {number}."
            if only_lists
            else "A change needs trusting again."
        )
        out.print(Text(said, "dim"))


def _print_code(out: Console, heading: str, code: list[Code]) -> None:
    if code:
        out.print(Text(heading, "bold"))
    for each in code:
        out.print(Text.assemble((f"  {each.kind:<10}", "dim"), each.shown))
