"""Tools that score texts against rubrics, and answers against a key."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import Refusal
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import ROOM_FOR_A_LIST, Call, as_json, call, in_pieces
from agentic_evals.model.answers import ANSWERS, KEY, QUESTIONS, Grade, Tally
from agentic_evals.model.assessments import (
    LONGEST_TEXT,
    MAX_CHECKS,
    MAX_ROUNDS,
    MAX_SAMPLES,
    Assessment,
    Check,
    Iteration,
)
from agentic_evals.model.errors import BadInput
from agentic_evals.model.rubrics import Rubric
from agentic_evals.model.spending import Estimate, ModelChoice, Spend
from agentic_evals.model.text import shorten
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.services import texts
from agentic_evals.services.answers import Grader, json_grading, scale_of
from agentic_evals.services.caller_judging import tokens_in
from agentic_evals.services.plans import model_for_texts
from agentic_evals.services.sessions import new_capture

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Checks = Annotated[list[Check], Field(max_length=MAX_CHECKS)]
ModelName = Annotated[str | None, Field(max_length=200)]
File = Annotated[str, Field(max_length=1000)]

_SHORTENED_TO = 300


class Iterated(Iteration):
    file: str | None = None
    next: Call | None = None


class Registered(BaseModel):
    registered: bool
    rubric_id: str
    source: Literal["runtime"]
    file: str | None = None


class Graded(BaseModel):
    gate: Literal["passing", "failing", "incomplete"]
    total: int
    passed: int
    unscored: int
    average: float | None
    pass_rate: float
    scale: int
    threshold: float
    judge: str | None = None
    bands: dict[str, int]
    sets: list[Tally]
    critical: list[int]
    better: list[int]
    worse: list[int]
    within_noise: bool | None = None
    warnings: list[str]
    files: list[str]
    questions: list[Grade]
    estimate: Estimate | None = None
    spend: Spend | None = None
    advice: str | None = None
    next: Call | None = None


@tool("asks")
async def judge_artifact(
    turn: Turn,
    artifact: Text,
    rubric_id: p.Name,
    checks: Checks = [],
    model: ModelName = None,
    samples: Annotated[int, Field(ge=1, le=MAX_SAMPLES)] = 1,
    confirm: bool = False,
) -> Assessment:
    """Score any text against a rubric, 1 to 10, with evidence and a fix for each criterion. Each
    check is a regular expression that it must match. All calls share the server's one budget, and
    a `model` that it was not started with needs `confirm`."""
    again = _confirmed("judge_artifact", locals())
    work, budget = _artifacts(turn, model), turn.context.budget
    if not work.model:
        return await work.judge(artifact, rubric_id, checks, samples)
    usual = _model(turn, None, work.project) if model else work.model
    if not (confirm or (usual and usual.name == work.model.name)):
        price = work.price_of_judging(artifact, rubric_id)
        message = f"The server was not started with {work.model.name}. For one sample, {price}."
        raise Refusal("needs_confirm", "ask_user", message, "Ask the user first.", again)
    async with budget.turn:
        work = replace(work, model=budget.within(work.model), account=budget)
        return await work.judge(artifact, rubric_id, checks, samples)


@tool("spends")
async def iterate_until_threshold(
    turn: Turn,
    brief: Text,
    rubric_id: p.Name,
    threshold: Annotated[float, Field(ge=0, le=10)] = 8,
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] = 3,
    checks: Checks = [],
    model: ModelName = None,
    dry_run: bool = False,
    confirm: p.Confirm = False,
) -> Iterated:
    """Have a model write to a brief and revise until it reaches a score. Spends money: dry_run
    gives the cost, and above $0.50 it needs `confirm`. Returns each round and the best."""
    again = _confirmed("iterate_until_threshold", locals())
    work = _artifacts(turn, model)
    result = await work.iterate(
        brief, rubric_id, threshold, max_rounds, checks, dry_run=dry_run, confirmed=confirm
    )
    reply = Iterated(**dict(result), next=again if result.stopped == "needs_confirm" else None)
    return await asyncio.to_thread(_within_room, reply, work.project)


@tool("stores")
def register_rubric(
    turn: Turn,
    rubric_id: p.Name,
    spec: Rubric,
    save: Annotated[bool, Field(description="Also write it to .evals/")] = False,
) -> Registered:
    """Add a rubric for judging texts, until the server stops."""
    project = turn.context.project()
    rubric = texts.vetted(project, rubric_id, spec)
    file = str(texts.save_rubric(project, rubric_id, rubric)) if save else None
    turn.context.rubrics[rubric_id] = rubric
    return Registered(registered=True, rubric_id=rubric_id, source="runtime", file=file)


@tool("spends")
async def evaluate_answers(
    turn: Turn,
    answers: File = ANSWERS,
    questions: File = QUESTIONS,
    key: File = KEY,
    out: File = ".",
    scores: Annotated[Text | None, Field(description="Lines like: Q1: 8 - reason")] = None,
    scale: Annotated[int, Field(ge=1, le=100)] = 10,
    threshold: float | None = None,
    prompt: File | None = None,
    min_pass_rate: Annotated[float | None, Field(ge=0, le=100, description="Per cent")] = None,
    model: ModelName = None,
    project: p.ProjectFolder = None,
    confirm: p.Confirm = False,
) -> Graded:
    """Grade a file of an MCP server's answers against a key, by a model or by your `scores`.
    Writes the results to `out`, and returns the pass rate and each question, the worst first."""
    again = _confirmed("evaluate_answers", locals())
    found = turn.context.project(project)
    files = [_inside(found, each) for each in (answers, questions, key, out)]
    guide = _inside(found, prompt) if prompt else None
    grader = Grader(
        found,
        files[0],
        files[1],
        files[2],
        files[3],
        scale_of(scale, threshold),
        guide,
        min_pass_rate,
    )
    choice = None if scores else _model(turn, model, found)
    price = grader.estimate(choice) if choice else None
    more: dict[str, Any] = {"estimate": price}
    if scores:
        grading = grader.by_scores(scores, "the caller's scores")
    elif choice and price and (confirm or not price.needs_confirmation):
        grading = await grader.by_model(choice, turn.job.tell)
    else:
        grading = grader.unjudged() if price else grader.by_rule()
        no_model = (
            f"No model is named: give `model`, or set AGENTIC_EVALS_MODEL. Or follow "
            f"{grading.files[0]} yourself, and call again with `scores`."
        )
        if grading.gate == "incomplete":
            more["advice"] = f"{price}. Ask the user first." if price else no_model
        more["next"] = again if price else None
    worst = sorted(grading.grades, key=lambda grade: -1 if grade.score is None else grade.score)
    listed = next(in_pieces(worst, ROOM_FOR_A_LIST // 2)) if grading.judge else []
    if grading.judge and len(listed) < len(worst):
        cut = f"These are the worst {len(listed)}. {grading.files[-1]} has all."
        more["advice"] = f"{cut} {more.get('advice', '')}".strip()
    return Graded.model_validate(json_grading(grading) | {"questions": listed} | more)


def _artifacts(turn: Turn, model: str | None) -> texts.TextJudging:
    project = turn.context.project()
    library, choice = turn.context.library(project), _model(turn, model, project)
    return texts.TextJudging(project, library, choice, turn.job.tell)


def _model(turn: Turn, named: str | None, project: Project) -> ModelChoice | None:
    """A call may name the model, unless the server has --no-model. The caps stay the user's."""
    settings = turn.context.settings
    if named and not settings.no_model and named != settings.model:
        settings = settings.model_copy(update={"model": named, "price": None})
    return model_for_texts(settings, project)


def _confirmed(name: str, arguments: dict[str, Any]) -> Call:
    given = {key: value for key, value in arguments.items() if key != "turn"}
    return call(name, **given | {"confirm": True})


def _inside(project: Project, name: str) -> Path:
    if not project.holds(path := project.folder / name):
        raise BadInput(
            f"{name} is outside the project, {project.folder}.", "Name a path within it."
        )
    return path


def _within_room(reply: Iterated, project: Project) -> Iterated:
    """The best text stays whole, and a file has the rest."""
    if not reply.rounds or tokens_in(as_json(reply)) <= ROOM_FOR_A_LIST:
        return reply
    write_atomically(path := new_capture(project.app) / "rounds.json", as_json(reply).encode())
    rounds = tuple(
        each.model_copy(update={"artifact": shorten(each.artifact, _SHORTENED_TO)})
        for each in reply.rounds
    )
    brief = shorten(reply.brief, _SHORTENED_TO)
    return reply.model_copy(update={"rounds": rounds, "brief": brief, "file": str(path)})
