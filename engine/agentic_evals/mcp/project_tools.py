"""Tools for a project's own tooling: finding it, and adding to it. None of them grants trust."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import ask_for_trust
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import Call, call
from agentic_evals.model.errors import BadInput
from agentic_evals.model.terms import Agent, Severity
from agentic_evals.project.commands import Command, Kind
from agentic_evals.project.plugin_files import JudgedPlugin
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import slug
from agentic_evals.services import init, scaffolding, tooling
from agentic_evals.services.tooling import Listed, Registration, Scan

Title = Annotated[str, Field(min_length=1, max_length=60)]
Description = Annotated[str, Field(max_length=500)]
ShellLine = Annotated[str | None, Field(max_length=2000, description="For the shell")]
Pattern = Annotated[str | None, Field(max_length=300, description="A regular expression")]


class Scanned(Scan):
    created: list[str] | None = None
    advice: str
    next: Call | None = None


class Added(BaseModel):
    evals: list[Listed]
    files: list[str] | None = None
    advice: str
    next: Call | None = None


class Criterion(BaseModel, extra="forbid"):
    name: Title
    guide: Annotated[str, Field(min_length=1, max_length=2000, description="What is a fault")]
    weight: Annotated[float, Field(gt=0, le=100)] = 1


@tool("stores")
def scan_project(turn: Turn, project: p.ProjectFolder = None, scaffold: bool = False) -> Scanned:
    """See what a project is built with. Returns its frameworks, linters, type checkers and scripts,
    and the evals that they now are. `scaffold` also creates .evals/, overwriting nothing."""
    found = turn.context.project(project)
    files = init.write_starter(found) if scaffold else {}
    scan = tooling.scan(found)
    advice = "A deep-dive runs the checks beside the page agents, and run_eval runs any one."
    return Scanned(
        **dict(scan),
        created=[name for name, is_new in files.items() if is_new] if scaffold else None,
        advice=f"{advice} {_about_trust(found, scan.evals)}".strip(),
    )


@tool("stores")
def register_plugin(
    turn: Turn,
    name: Title,
    command: ShellLine = None,
    path: Annotated[str | None, Field(max_length=500, description="Of a Python plugin")] = None,
    rubric_id: p.Name | None = None,
    description: Description = "",
    agent: Agent = "visual-design",
    remove: bool = False,
    project: p.ProjectFolder = None,
) -> Added:
    """Try an eval without writing to the project: a `command`, a plugin's `path`, or a `rubric_id`
    for `agent` to judge by. It runs only when named, and code only once the user trusts it."""
    found, name = turn.context.project(project), slug(name)
    if remove:
        tooling.unregister(found, name)
        return Added(evals=[], advice=f"{name} is no longer registered.")
    if sum(map(bool, (command, path, rubric_id))) != 1:
        raise BadInput("What is to be registered?", "Give one of command, path and rubric_id.")
    new = Registration(name=name)
    if command:
        line = scaffolding.checked(Command, name=name, command=command, description=description)
        new = Registration(name=name, command=line)
    elif path:
        file = (found.folder / Path(path)).resolve()
        if not (found.holds(file) and file.is_file()):
            raise BadInput(f"{path} is not a file in the project.", "Write the plugin there first.")
        new = Registration(name=name, file=file.relative_to(found.folder).as_posix())
    else:
        settings = {"rubric": rubric_id, "agent": agent, "description": description}
        new = Registration(name=name, judge=scaffolding.checked(JudgedPlugin, **settings))
    return _added(found, tooling.register(found, new), None)


@tool("stores")
def scaffold_deterministic_eval(
    turn: Turn,
    name: Title,
    description: Description = "",
    command: ShellLine = None,
    kind: Kind = "custom",
    selector: Annotated[str | None, Field(max_length=500, description="CSS")] = None,
    pattern: Pattern = None,
    agent: Annotated[Agent, Field(description="Of a plugin")] = "ux-heuristics",
    severity: Annotated[Severity, Field(description="Of a plugin")] = "serious",
    project: p.ProjectFolder = None,
) -> Added:
    """Add a measured check to .evals/ and its config. With `command`: it fails on its exit code, or
    `pattern` in its output. Else a Python plugin, which you may edit: it reports visible elements
    that match `selector` and whose text has `pattern`. Returns the files."""
    found = turn.context.project(project)
    if command and selector:
        raise BadInput("A command takes no selector.", "Drop one of them.")
    if command:
        made = scaffolding.command(
            found, name, description, command=command, kind=kind, pattern=pattern
        )
    else:
        made = scaffolding.measured(found, name, description, agent, selector, pattern, severity)
    reply = _scaffolded(found, made)
    if not (command or selector or pattern):
        reply.advice = f"Until it is edited, it reports the word TODO. {reply.advice}"
    return reply


@tool("stores")
def scaffold_non_deterministic_eval(
    turn: Turn,
    name: Title,
    description: Description = "",
    criteria: Annotated[list[Criterion], Field(max_length=30)] = [],
    ignore: Annotated[str, Field(max_length=1000, description="What not to report")] = "",
    agent: Agent = "visual-design",
    evidence: list[Literal["screenshots", "outline"]] = ["screenshots", "outline"],
    project: p.ProjectFolder = None,
) -> Added:
    """Add a judged check, such as brand compliance, to .evals/: a rubric, a plugin and its config.
    A model or you apply it. Returns the files."""
    found = turn.context.project(project)
    wanted = [scaffolding.NewCriterion(**dict(criterion)) for criterion in criteria]
    made = scaffolding.judged(
        found, name, description, wanted, ignore, agent=agent, evidence=evidence
    )
    return _scaffolded(found, made)


def _scaffolded(project: Project, made: scaffolding.Scaffolded) -> Added:
    evals = [listed for listed in tooling.scan(project).evals if listed.id == made.eval_id]
    return _added(project, evals, made.files)


def _added(project: Project, evals: list[Listed], files: list[str] | None) -> Added:
    first = evals[0]
    if first.basis == "judged":
        named = "" if first.presets else f", and approve with add: [{first.id}]"
        return Added(evals=evals, files=files, advice=f"To apply it, call wizard_start{named}.")
    advice = f"run_eval runs it; for a page's, add the `url`. {_about_trust(project, evals)}"
    run = call("run_eval", eval_id=first.id, project=str(project.folder))
    return Added(evals=evals, files=files, advice=advice.strip(), next=run)


def _about_trust(project: Project, evals: list[Listed]) -> str:
    return ask_for_trust(project) if any(listed.status == "untrusted" for listed in evals) else ""
