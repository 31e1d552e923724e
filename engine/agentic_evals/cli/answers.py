"""The answers commands."""

import asyncio
from pathlib import Path

from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.options import ListFormat
from agentic_evals.cli.score_tables import collection_view, grading_view
from agentic_evals.cli.texts import show
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.project.root import Project
from agentic_evals.services.answers import Grader, Way, answers_file, collect, json_grading
from agentic_evals.services.plans import model_for_texts

_EXITS = {"passing": Exit.CLEAN, "failing": Exit.VIOLATION, "incomplete": Exit.INCOMPLETE}


def run_collect(
    project: Project,
    questions: Path,
    output: Path | None,
    way: Way,
    afresh: bool,
    style: ListFormat,
) -> Exit:
    output = output or answers_file(questions)
    result = asyncio.run(collect(project, questions, output, way, afresh, tell))
    show(result, collection_view(result), style)
    outcomes = {answer.outcome for answer in result.answers}
    if "failed" in outcomes:
        tell("Run it again to ask only those that failed.")
        return Exit.INCOMPLETE
    if outcomes == {"kept"}:
        tell("Every question had an answer already. --fresh asks them all again.")
    return Exit.CLEAN


def run_grade(
    grader: Grader,
    command: str | None,
    scores: Path | None,
    seconds: float,
    options: Options,
    style: ListFormat,
) -> Exit:
    if sum(map(bool, (command, scores, options.model))) > 1:
        raise BadInput(
            "More than one judge is named.", "Give one of --model, --judge-command and --scores."
        )
    if scores:
        result = grader.by_file(scores)
    elif command:
        tell("Asking the command")
        result = asyncio.run(grader.by_command(command, seconds))
    elif model := model_for_texts(options, grader.project):
        tell(str(grader.estimate(model)))
        result = asyncio.run(grader.by_model(model, tell))
    else:
        result = grader.by_rule()
        if result.gate == "incomplete":
            tell(
                "To score them all, pass --model NAME or --judge-command CMD, or give the prompt "
                "to any chat program and pass its reply as --scores FILE."
            )
    show(json_grading(result), grading_view(result), style)
    return _EXITS[result.gate]
