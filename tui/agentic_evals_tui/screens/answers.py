"""Collecting an MCP server's answers, and grading them against a key."""

from os.path import expanduser, isfile
from pathlib import Path

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from agentic_evals.cli.score_tables import collection_view, grading_view
from agentic_evals.model.answers import ANSWERS, KEY, QUESTIONS, Scale
from agentic_evals.model.spending import dollars
from agentic_evals.services.answers import Grader, Way, collect
from agentic_evals_tui.screens.job import JOB_KEYS, JobScreen
from agentic_evals_tui.widgets.choices import Choices, picked
from agentic_evals_tui.widgets.field import Field, titled

_JOBS = {
    "grade": ("Grade the answers", ("questions", "answers", "key", "judge")),
    "server": ("Collect from a server", ("questions", "answers", "server", "tool")),
    "command": ("Collect from a command", ("questions", "answers", "command")),
}
_FIELDS = {
    "questions": ("Questions", QUESTIONS, ""),
    "answers": ("Answers", ANSWERS, ""),
    "key": ("Key", KEY, ""),
    "judge": ("Judge: a command, or scores", "", "Empty: the model"),
    "server": ("MCP server", "", "A command or a URL"),
    "tool": ("Tool", "", "Empty: the model chooses"),
    "command": ("Command", "", "q chat --no-interactive"),
}
_SECONDS_TO_JUDGE = 600


class AnswersScreen(JobScreen):
    NAME = "Grade answers"
    AUTO_FOCUS = "#job"
    BINDINGS = JOB_KEYS
    HELP = "Paths are from the project's folder. Collecting keeps the answers that the file has."

    def body(self) -> ComposeResult:
        with Horizontal(id="panes"):
            with Vertical(id="form"):
                yield Choices("Job", id="job")
                for name, (title, value, placeholder) in _FIELDS.items():
                    yield titled(title, Field(value, placeholder, id=name))
            yield self.result_pane(
                "Enter runs the job. With no judge, it writes the prompt for one."
            )

    def on_mount(self) -> None:
        self._draw()

    @on(OptionList.OptionHighlighted)
    def _draw(self) -> None:
        choices = self.query_one(Choices)
        job = choices.current or "grade"
        choices.show(Option(picked(name == job, text), name) for name, (text, _) in _JOBS.items())
        for field in self.query(Input):
            field.display = field.id in _JOBS[job][1]

    async def action_next(self) -> None:
        with self.explaining():
            await (self._grade() if self.query_one(Choices).current == "grade" else self._collect())

    async def _grade(self) -> None:
        project, judge = self.wizard.project, self._typed("judge")
        answers, questions, key = map(self._path, ("answers", "questions", "key"))
        grader = Grader(project, answers, questions, key, project.folder, Scale())
        model = None if judge else self.model()
        has_scores = isfile(self._path("judge"))  # noqa: ASYNC240, PTH113 (it may be a long command)

        async def job() -> RenderableType:
            if model:
                return grading_view(await grader.by_model(model, self.tell))
            if has_scores:
                return grading_view(grader.by_file(self._path("judge")))
            return grading_view(
                await grader.by_command(judge, _SECONDS_TO_JUDGE) if judge else grader.by_rule()
            )

        await self.start(job, grader.estimate(model) if model else None)

    async def _collect(self) -> None:
        command, server, tool = map(self._typed, ("command", "server", "tool"))
        way = Way(command, server, tool, model=self.model() if server and not tool else None)
        way.check()

        async def job() -> RenderableType:
            questions, answers = self._path("questions"), self._path("answers")
            project = self.wizard.project
            return collection_view(
                await collect(project, questions, answers, way, False, self.tell)
            )

        model = way.model
        price = f"{model.name} answers, for up to {dollars(model.max_cost)}" if model else None
        await self.start(job, price)

    def _typed(self, name: str) -> str:
        field = self.query_one(f"#{name}", Input)
        return field.value.strip() if field.display else ""

    def _path(self, name: str) -> Path:
        return self.wizard.project.folder / expanduser(self._typed(name))  # noqa: PTH111
