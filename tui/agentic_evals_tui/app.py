"""The app: it holds the wizard, and shows the screen of whichever step that is on."""

import asyncio
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme

from agentic_evals.cli.exits import Exit, tell, unexpected
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.plan import Listing, Options
from agentic_evals.project.root import Project, open_project
from agentic_evals.services import preferences
from agentic_evals.services.offers import DevServers
from agentic_evals.services.plans import assemble, models, opened, reconfigured
from agentic_evals.services.wizard import BrowserPool, Wizard
from agentic_evals_tui import look
from agentic_evals_tui.screens.help import HelpScreen
from agentic_evals_tui.screens.plan import GRADE_ANSWERS, JUDGE_A_TEXT, PlanScreen
from agentic_evals_tui.screens.step import StepScreen


def _screen_named(name: str) -> StepScreen:
    """Imported only now, so that the first frame does not wait for it."""
    module = import_module(f"agentic_evals_tui.screens.{name}")
    screen: StepScreen = getattr(module, f"{name.title()}Screen")()
    return screen


class WizardApp(App[None]):
    TITLE = "agentic-evals"
    CSS_PATH = "styles.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]

    def __init__(self, project: Project, options: Options, pool: BrowserPool | None = None) -> None:
        """It closes the warm browsers that it is given. With none, each run starts its own."""
        super().__init__()
        self.pool = pool
        self.wizard = Wizard(project, pool=pool)
        self.servers = DevServers()
        self.flags = frozenset(options.model_fields_set)
        """The options that the command line set, which no config overrides."""
        self.options, self.catalogue = opened(options, project)
        """What Plan starts from."""
        assemble(self.options, self.catalogue)
        self.listings: dict[object, Listing] = {}
        """The pages as the user edited them, for each target that was typed."""
        self.stepped_out = False
        """Plan was reached by going back from a session, which Enter should then resume."""
        self.refuses_models = options.no_model
        self.crash: Exception | None = None

    def on_load(self) -> None:
        """Before any widget exists, since a change of theme styles each one again."""
        self.register_theme(look.DARK)
        self.register_theme(look.LIGHT)
        self.theme = look.DARK.name
        with suppress(Problem):
            if (remembered := preferences.recall("theme")) in self.available_themes:
                self.theme = str(remembered)

    async def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        await self.push_screen(PlanScreen())

    async def on_unmount(self) -> None:
        await asyncio.gather(self.servers.aclose(), *([self.pool.close()] if self.pool else []))

    def start_browser(self) -> None:
        """While the user is still choosing."""
        if self.pool and self.options.uses_own_browser:
            self.run_worker(self.pool.get_ready(self.options.block_external), group="browser")

    def read_config(self) -> bool:
        """Bring what Plan starts from up to date. Says whether the config was edited."""
        before = self.catalogue.project
        project = before.reread()
        options = reconfigured(self.options, before, project, self.flags)
        self.options, self.catalogue = opened(options, project)
        self.wizard = Wizard(project, pool=self.pool)
        return project.config != before.config

    async def show_step(self) -> None:
        if self.wizard.step == "plan":
            # A mistake that was made in the project's files meanwhile is reported on leaving Plan.
            with suppress(Problem):
                self.read_config()
        has_fixes = self.wizard.step == "confirm" and self.wizard.session.action == "fix"
        await self.switch_screen(_screen_named("fixes" if has_fixes else self.wizard.step))

    async def start_again(self) -> None:
        self.options = self.wizard.plan.options
        self.listings.clear()
        self.stepped_out = self.wizard.step == "deliberate" and not self.wizard.session.closed
        self.wizard = Wizard(self.catalogue.project, pool=self.pool)
        await self.show_step()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if isinstance(screen, StepScreen):
            for keys, binding in screen.described_keys():
                if binding.action != "app.command_palette":
                    action = partial(self.run_action, binding.action, screen)
                    yield SystemCommand(binding.tooltip, f"Key: {keys}", action)
            if screen.heading != "Plan" and self._has_room_for_a_job():
                yield SystemCommand(JUDGE_A_TEXT, "", self.action_texts)
                yield SystemCommand(GRADE_ANSWERS, "", self.action_answers)
        yield SystemCommand("Change the theme", "Dark, light and others", self.action_change_theme)

    async def action_texts(self) -> None:
        from agentic_evals_tui.screens.texts import TextsScreen

        await self.push_screen(TextsScreen())

    async def action_answers(self) -> None:
        from agentic_evals_tui.screens.answers import AnswersScreen

        await self.push_screen(AnswersScreen())

    def _has_room_for_a_job(self) -> bool:
        """Not over another, nor over a step that may move on by itself."""
        steps = [screen for screen in self.screen_stack if isinstance(screen, StepScreen)]
        return len(steps) == 1 and self.wizard.step not in ("run", "confirm")

    async def action_help(self) -> None:
        if isinstance(self.screen, StepScreen):
            await self.push_screen(HelpScreen(self.screen))

    async def action_quit(self) -> None:
        if not isinstance(self.screen, StepScreen) or self.screen.is_free():
            self.exit()

    def _remember_theme(self, theme: Theme) -> None:
        with suppress(Problem):
            preferences.remember("theme", theme.name)

    def _fatal_error(self) -> None:
        """Textual would print a traceback with every local variable, a token among them."""
        self.crash = self._exception
        self.panic()


def run_wizard(options: Options, project: Path | None) -> Exit:
    models.named(options)
    app = WizardApp(open_project(project), options, BrowserPool())
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("The wizard needs a terminal.", "Without one, use agentic-evals review.")
    app.run()
    if app.crash:
        tell(unexpected(app.crash))
        return Exit.INCOMPLETE
    if app.wizard.step not in ("plan", "approve", "done") and not app.wizard.session.closed:
        tell("Everything is saved. Run agentic-evals tui here to resume.")
    return Exit.CLEAN
