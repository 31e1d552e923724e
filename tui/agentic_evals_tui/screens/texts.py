"""Judging a text against a rubric, or having one written to a bar."""

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, OptionList, TextArea
from textual.widgets.option_list import Option

from agentic_evals.cli.score_tables import assessment_view, iteration_view
from agentic_evals.model.errors import BadInput
from agentic_evals.project.library import Library
from agentic_evals.services.texts import TextJudging, checks_of, text_or_file
from agentic_evals_tui.keys import key
from agentic_evals_tui.screens.job import JOB_KEYS, JobScreen
from agentic_evals_tui.widgets.choices import Choices, picked
from agentic_evals_tui.widgets.field import Field, Lines, titled

_JOBS = {"judge": "Judge this text", "iterate": "Write to this brief"}
_USUAL_RUBRIC = "writing-clarity"


class TextsScreen(JobScreen):
    NAME = "Judge a text"
    AUTO_FOCUS = "#text"
    BINDINGS = [key("y", "copy", "copy", "Copy the best text"), *JOB_KEYS]
    HELP = "Tab moves between the fields, and ctrl+n runs the job from within one."

    _best = ""

    def body(self) -> ComposeResult:
        with Horizontal(id="panes"):
            with Vertical(id="form"):
                yield Choices("Job", id="job")
                yield Choices("Rubric", id="rubric")
                with Horizontal(id="bar"):
                    yield titled("Bar", Field("8", type="number", id="threshold"))
                    yield titled("Rounds", Field("3", type="integer", id="rounds"))
            with Vertical():
                yield titled("Text, or a file's path", Lines(id="text"))
                yield titled("Checks: a regular expression a line", Lines(id="checks"))
                yield self.result_pane("ctrl+n runs the job. With no model, only the checks run.")

    def on_mount(self) -> None:
        self._rubrics = [_USUAL_RUBRIC]
        with self.explaining():
            library = Library(self.wizard.project.folder)
            self._rubrics = list(
                dict.fromkeys([_USUAL_RUBRIC, *library.for_texts, *library.rubric_ids])
            )
        self._draw()

    @on(OptionList.OptionHighlighted)
    def _draw(self) -> None:
        for name, labels in (
            ("job", _JOBS),
            ("rubric", {rubric: rubric for rubric in self._rubrics}),
        ):
            choices = self.query_one(f"#{name}", Choices)
            current = choices.current or next(iter(labels))
            choices.show(
                Option(picked(each == current, text), each) for each, text in labels.items()
            )
        is_brief = self._chosen("job") == "iterate"
        self.query_one("#bar").display = is_brief
        self.query_one(
            "#text"
        ).border_title = f"{'Brief' if is_brief else 'Text'}, or a file's path"

    async def action_next(self) -> None:
        with self.explaining():
            project, rubric = self.wizard.project, self._chosen("rubric")
            work = TextJudging(project, Library(project.folder), self.model(), self.tell)
            text = text_or_file(self.query_one("#text", TextArea).text)
            lines = self.query_one("#checks", TextArea).text.splitlines()
            checks = checks_of([line for line in lines if line.strip()])

            async def judge() -> RenderableType:
                return assessment_view(await work.judge(text, rubric, checks))

            async def iterate() -> RenderableType:
                result = await work.iterate(text, rubric, *self._bar(), checks, confirmed=True)
                self._best = result.best.artifact if result.best else ""
                return iteration_view(result)

            if self._chosen("job") == "judge":
                await self.start(judge, work.price_of_judging(text, rubric))
            else:
                trial = await work.iterate(text, rubric, *self._bar(), checks, dry_run=True)
                await self.start(iterate, trial.estimate)

    def action_copy(self) -> None:
        with self.explaining():
            if not self._best:
                raise BadInput("No text has been written yet.")
            self.app.copy_to_clipboard(self._best)
            self.say("Copied the best text.")

    def _chosen(self, name: str) -> str:
        return self.query_one(f"#{name}", Choices).current or ""

    def _bar(self) -> tuple[float, int]:
        threshold, rounds = (self.query_one(f"#{n}", Input).value for n in ("threshold", "rounds"))
        try:
            return float(threshold), int(rounds)
        except ValueError:
            raise BadInput("The bar and the rounds are numbers.", "Try 8 and 3.") from None
