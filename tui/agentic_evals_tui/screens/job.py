"""What the screens for texts and for answers share: a job that runs, and a pane for its result."""

from collections.abc import Awaitable, Callable

from rich.console import RenderableType
from textual import work
from textual.content import Content
from textual.widgets import Static
from textual.worker import Worker

from agentic_evals.model.errors import BadInput
from agentic_evals.model.spending import Estimate, ModelChoice
from agentic_evals.services.plans import model_for_texts
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import ModelDialog, Question
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Pane

Job = Callable[[], Awaitable[RenderableType]]

JOB_KEYS = [
    key("m", "name_model", "model", "Name the model"),
    *step_keys("run", "Run the job"),
]


class JobScreen(StepScreen):
    """It lies over the wizard's step, which is left as it was."""

    NAME = ""

    _job: Worker[None] | None = None
    _model_name: str | None = None

    @property
    def heading(self) -> str:
        return self.NAME

    def model(self) -> ModelChoice | None:
        options = self.host.options
        if self._model_name is not None:
            named = {"model": self._model_name or None, "no_model": not self._model_name}
            options = options.model_copy(update=named)
        elif not options.model:
            # Plan turns the judges off when it finds no model, and it knows of fewer variables.
            options = options.model_copy(update={"no_model": self.host.refuses_models})
        return model_for_texts(options, self.wizard.project)

    def result_pane(self, hint: str) -> Pane:
        pane = Pane(Static(Content.styled(hint, look.MUTED), id="shown"), id="result")
        pane.border_title = "Result"
        return pane

    def tell(self, doing: str) -> None:
        self.say(f"{doing}… esc stops.", look.MUTED)

    async def start(self, job: Job, price: Estimate | str | None) -> None:
        """What uses a model is asked about first."""

        def begin(yes: bool | None) -> None:
            self._job = self._work_on(job) if yes else None

        if self._job and not self._job.is_finished:
            raise BadInput("A job is under way.", "esc stops it.")
        if price:
            await self.ask(Question(f"{price}. Go on?", "Run"), begin)
        else:
            begin(True)

    @work
    async def _work_on(self, job: Job) -> None:
        self.tell("Starting")
        with self.explaining():
            self.query_one("#shown", Static).update(await job())
            self.set_focus(pane := self.query_one("#result"))
            pane.scroll_home(animate=False)
            self.say("")

    def on_input_submitted(self) -> None:
        self.go_on()

    async def action_name_model(self) -> None:
        def use(name: str | None) -> None:
            if name is not None:
                self._model_name = name
                self.say(f"The model is {name}." if name else "No model is used.")

        await self.ask(ModelDialog(self._model_name or self.host.options.model or ""), use)

    async def action_back(self) -> None:
        if self._job and not self._job.is_finished:
            self._job.cancel()
            self.say("Stopped.", look.MUTED)
        else:
            self.app.pop_screen()
