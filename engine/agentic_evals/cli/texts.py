"""The judge and iterate commands."""

import asyncio
import sys
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from rich.console import RenderableType

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.options import ListFormat
from agentic_evals.cli.score_tables import assessment_view, iteration_view
from agentic_evals.model.assessments import Check
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.project import user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.library import Library
from agentic_evals.project.root import open_project
from agentic_evals.project.rubric_files import read_rubric
from agentic_evals.services.plans import model_for_texts
from agentic_evals.services.reports import SCHEMA, indented
from agentic_evals.services.texts import TextJudging, checks_of, text_or_file


@dataclass(frozen=True)
class Task:
    """What both commands are given."""

    text: str | None
    rubric: str
    patterns: list[str]
    style: ListFormat
    project: Path | None
    options: Options

    @property
    def checks(self) -> list[Check]:
        return checks_of(self.patterns)

    def read(self) -> str:
        if self.text not in (None, "-"):
            return text_or_file(self.text or "")
        if sys.stdin.isatty():
            raise BadInput("There is no text.", "Name a file, give the text, or pipe it in.")
        return user_files.text_of(sys.stdin.buffer, "What was piped in").replace("\r\n", "\n")

    def artifacts(self) -> TextJudging:
        project, file = open_project(self.project), Path(self.rubric)
        own = {self.rubric: read_rubric(file)} if file.suffix and file.is_file() else {}
        model = model_for_texts(self.options, project)
        return TextJudging(project, Library(project.folder, own), model, tell)


def run_judge(task: Task, samples: int, threshold: float) -> Exit:
    result = asyncio.run(task.artifacts().judge(task.read(), task.rubric, task.checks, samples))
    show(result, assessment_view(result), task.style)
    if result.unscored:
        return Exit.INCOMPLETE
    return Exit.CLEAN if result.reaches(threshold) else Exit.VIOLATION


def run_iterate(
    task: Task, threshold: float, rounds: int, dry_run: bool, yes: bool, output: Path | None
) -> Exit:
    if output and output.is_dir():
        raise BadInput(f"--output names the folder {output}.", "Name a file.")
    iterating = task.artifacts().iterate(
        task.read(), task.rubric, threshold, rounds, task.checks, dry_run=dry_run, confirmed=yes
    )
    result = asyncio.run(iterating)
    show(result, iteration_view(result), task.style)
    if output and result.best:
        write_atomically(output, f"{result.best.artifact}\n".encode())
    if result.stopped == "needs_confirm":
        tell("Add --yes to go on.")
    if result.stopped in ("max_rounds", "no_improvement"):
        return Exit.VIOLATION
    return Exit.CLEAN if result.stopped in ("threshold", "dry_run") else Exit.INCOMPLETE


def show(result: BaseModel | dict[str, object], view: RenderableType, style: ListFormat) -> None:
    if style is ListFormat.JSON:
        data = result if isinstance(result, dict) else result.model_dump(mode="json")
        sys.stdout.writelines(indented({"schema": SCHEMA} | data))
    else:
        console().print(view, soft_wrap=False)
