"""Tools that say what there is: evals, presets, rubrics and past runs."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.registry import tool
from agentic_evals.model.rubrics import Anchors, Criterion, Example
from agentic_evals.project.root import Project
from agentic_evals.services import sessions
from agentic_evals.services.plans import PRESETS, Catalogue, evals_of
from agentic_evals.services.reports import json_run
from agentic_evals.services.tooling import Listed, listed


class Evals(BaseModel):
    evals: list[Listed]


class PresetRow(BaseModel):
    id: str
    summary: str
    agents: list[str]
    viewports: list[str]
    rounds: int
    evals_count: int


class Presets(BaseModel):
    presets: list[PresetRow]


class RubricRow(BaseModel):
    id: str
    name: str
    source: Literal["builtin", "project", "runtime"]
    criteria_count: int
    has_anchors: bool
    has_examples: bool


class Rubrics(BaseModel):
    rubrics: list[RubricRow]


class Knowledge(BaseModel):
    uri: str
    text: str


class WholeRubric(BaseModel):
    rubric_id: str
    name: str
    criteria: list[Criterion]
    anchors: Anchors | None = None
    examples: list[Example] | None = None
    brief: str | None = None
    ignore: str | None = None
    knowledge: list[Knowledge]


class Runs(BaseModel):
    app: str
    runs: list[dict[str, Any]]


@tool("reads")
def list_evals(turn: Turn, project: p.ProjectFolder = None) -> Evals:
    """Find an eval to run, add or remove, the project's own too. Returns each one's id, agent,
    summary, presets, and whether it is ready."""
    return evals_listed(turn.context.project(project))


def evals_listed(project: Project) -> Evals:
    return Evals(evals=listed(Catalogue(project)))


@tool("reads")
def list_presets(turn: Turn) -> Presets:
    """Choose how thorough a review is. Returns each preset's agents, viewports and depth."""
    catalogue = Catalogue(turn.context.project())
    return Presets(
        presets=[
            PresetRow(
                id=preset.id,
                summary=preset.summary,
                agents=list(preset.agents),
                viewports=list(map(str, preset.viewports)),
                rounds=preset.rounds,
                evals_count=len(evals_of(preset, catalogue)),
            )
            for preset in PRESETS.values()
        ]
    )


@tool("reads")
def list_rubrics(turn: Turn, project: p.ProjectFolder = None) -> Rubrics:
    """Find a rubric to judge by. Returns the built-in ones and the project's own."""
    return Rubrics(
        rubrics=[
            RubricRow(
                id=name,
                name=registered.rubric.name,
                source=registered.source,
                criteria_count=len(registered.rubric.criteria),
                has_anchors=bool(registered.rubric.anchors),
                has_examples=bool(registered.rubric.examples),
            )
            for name, registered in turn.context.library(
                turn.context.project(project)
            ).rubrics.items()
        ]
    )


@tool("reads")
def get_rubric(turn: Turn, rubric_id: p.Name, project: p.ProjectFolder = None) -> WholeRubric:
    """Read a rubric in depth. Returns its weighted criteria, its anchors, what not to report, and
    the knowledge that it draws on."""
    library = turn.context.library(turn.context.project(project))
    rubric = library.registered(rubric_id).rubric
    return WholeRubric(
        rubric_id=rubric_id,
        name=rubric.name,
        criteria=list(rubric.criteria),
        anchors=rubric.anchors,
        examples=list(rubric.examples) or None,
        brief=rubric.brief or None,
        ignore=rubric.ignore or None,
        knowledge=[
            Knowledge(uri=f"agentic-evals://knowledge/{document.name}", text=document.text)
            for document in library.knowledge_for(rubric_id)
        ],
    )


@tool("reads")
def get_run_history(
    turn: Turn, limit: Annotated[int, Field(ge=1, le=30)] = 10, project: p.ProjectFolder = None
) -> Runs:
    """See whether a UI is getting better. Returns the last runs, newest first, with their counts
    by priority, what was new, back and resolved, and their scores. A run_id is a session_id."""
    found = turn.context.project(project)
    return Runs(app=found.app, runs=[json_run(run) for run in sessions.runs(found)[::-1][:limit]])
