"""What the seven screens share: the steps on top, and a line for messages above the keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, cast

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.messages import Prune
from textual.screen import Screen
from textual.widgets import Footer, Static

from agentic_evals.model.errors import Problem
from agentic_evals.model.plan import Listing, Options
from agentic_evals.model.session import STEPS
from agentic_evals.model.text import one_line, printable
from agentic_evals.services.offers import DevServers
from agentic_evals.services.plans import Catalogue
from agentic_evals.services.wizard import BrowserPool, Wizard
from agentic_evals_tui import look
from agentic_evals_tui.screens.dialogs import Answer, Dialog, Reader
from agentic_evals_tui.widgets.drawn import Drawn


class Host(Protocol):
    """What a screen needs of the app that shows it."""

    wizard: Wizard
    pool: BrowserPool | None
    options: Options
    flags: frozenset[str]
    servers: DevServers
    catalogue: Catalogue
    listings: dict[object, Listing]
    stepped_out: bool
    refuses_models: bool

    def start_browser(self) -> None: ...

    def read_config(self) -> bool: ...

    async def show_step(self) -> None: ...

    async def start_again(self) -> None: ...


class StepScreen(Screen[None]):
    BINDINGS = [Binding("enter", "enter", show=False)]
    HELP = ""
    """Shown under the keys."""

    busy: str | None = None
    """What is under way that must not be interrupted."""

    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    @property
    def wizard(self) -> Wizard:
        return self.host.wizard

    @property
    def heading(self) -> str:
        return self.step.title()

    def compose(self) -> ComposeResult:
        self.step = self.wizard.step
        self._subject = one_line(self.wizard.project.app)
        if self.step != "plan":
            commit = None if self.step == "approve" else self.wizard.session.commit
            self._subject = one_line(self.wizard.plan.label) + (f" @{commit}" if commit else "")
        yield Drawn(self._steps, id="steps")
        with Vertical(id="body"):
            yield from self.body()
        yield Static(id="notice")
        yield Footer(show_command_palette=False, compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    async def on_prune(self, event: Prune) -> None:
        """Textual stops a screen's workers only after the widgets that they draw on are gone."""
        self.workers.cancel_node(self)

    def say(self, text: str, style: str = "") -> None:
        self.query_one("#notice", Static).update(Content.styled(printable(text), style))

    def complain(self, problem: Problem) -> None:
        message, remedy = printable(problem.message), printable(problem.remedy)
        text = Content.assemble((f"✗ {message} ", f"bold {look.BAD}"), remedy)
        self.query_one("#notice", Static).update(text)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Show a problem in place, with its remedy."""
        try:
            yield
        except Problem as problem:
            self.complain(problem)

    async def ask(self, dialog: Dialog[Answer], then: Callable[[Answer | None], object]) -> None:
        """Open a dialog, with its first field ready for the very next key."""

        def answered(answer: Answer | None) -> None:
            then(answer)

        await self.app.push_screen(dialog, answered)
        dialog.set_focus(dialog.query("Input, TextArea, Button").first())

    @work(group="verify", exclusive=True)
    async def verify(self, ids: Sequence[str]) -> None:
        self.say("Re-checking in the browser…", look.MUTED)
        with self.explaining():
            verification = await self.wizard.verify(ids, self.wizard.plan.model)
            rows = look.verified(verification)
            if len(rows) == 1 or not self.is_current:
                self.query_one("#notice", Static).update(rows[0])
            else:
                self.say("")
                self.app.push_screen(Reader("Re-checked", look.lines(*rows)))

    def is_free(self) -> bool:
        if self.busy:
            self.say(f"{self.busy} Wait for that to end.", look.DOUBT)
        return not self.busy

    def described_keys(self) -> list[tuple[str, Binding]]:
        """Each action of this screen, with its keys as a person reads them."""
        described = []
        for binding in self.BINDINGS:
            if isinstance(binding, Binding) and binding.tooltip:
                keys = (
                    self.app.get_key_display(Binding(key, "")) for key in binding.key.split(",")
                )
                described.append((" ".join(keys), binding))
        return described

    def go_on(self) -> None:
        """Through the app, since a screen that waited for its own removal would wait for ever."""
        self.app.call_next(self.action_next)

    async def action_enter(self) -> None:
        await self.action_next()

    async def action_next(self) -> None:
        raise NotImplementedError

    async def action_back(self) -> None:
        if self.is_free():
            with self.explaining():
                self.wizard.back()
                await self.host.show_step()

    def _steps(self, width: int) -> Content:
        if self.heading != self.step.title():
            title = Content.styled(f"[ {self.heading} ]", f"bold {look.ACCENT}")
            way_back = Content.styled(f"esc returns to {self.step.title()}", look.MUTED)
            return look.spread(title, way_back, width)
        now = STEPS.index(self.step)
        steps = [
            Content.styled(f"[ {step.title()} ]", f"bold {look.ACCENT}")
            if index == now
            else Content.assemble(("✓ ", look.GOOD), step.title())
            if index < now
            else Content.styled(f"· {step.title()}", look.MUTED)
            for index, step in enumerate(STEPS)
        ]
        left = Content("  ").join(steps)
        room = width - left.cell_length - 2
        if room < 12:
            return left
        return look.spread(left, Content.styled(look.tail(self._subject, room), look.MUTED), width)
