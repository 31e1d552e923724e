"""Plan: the target, the preset and the team, or a session to resume."""

import asyncio
import os
import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option
from textual.worker import Worker

from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.plan import Options
from agentic_evals.model.text import count, one_line, shorten
from agentic_evals.services import doctor, sessions
from agentic_evals.services.plans import assemble, with_usual_targets
from agentic_evals.services.wizard import Wizard
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import ModelDialog, TrustDialog
from agentic_evals_tui.screens.pages import PagesDialog
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices
from agentic_evals_tui.widgets.field import Field
from agentic_evals_tui.widgets.review_options import ReviewOptions

JUDGE_A_TEXT = "Judge a text against a rubric, or write one to a bar"
GRADE_ANSWERS = "Collect an MCP server's answers, and grade them against a key"

_DEMO = "--demo"
_Then = Callable[[Wizard], Awaitable[None]]


class PlanScreen(StepScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("r", "resume", "resume", "Resume the unfinished session"),
        key("X", "close_session", "forget", "Stop offering that session"),
        key("t", "focus_target", "target", "Type a target"),
        key("p", "pages", "pages", "Find the target's pages, and edit the list"),
        key("m", "name_model", "model", "Name the judges' model"),
        key("d", "demo", "demo", "Review the demo shop"),
        key("T", "app.texts", "text", JUDGE_A_TEXT),
        key("A", "app.answers", "answers", GRADE_ANSWERS),
        *step_keys("Approve", "Go on to Approve", show_back=False),
    ]
    HELP = "Space turns an agent, an eval or an option on and off. No target: only the files."

    def body(self) -> ComposeResult:
        with suppress(Problem):
            self.host.options = with_usual_targets(self.host.options, self.wizard.project)
        options = self.host.options
        targets = options.targets or self.wizard.project.config.usual_targets
        self._finding: Worker[None] | None = None
        tagline = (
            "  UI review in a real browser, where every finding comes with proof.",
            look.MUTED,
        )
        yield Static(Content.assemble(("agentic-evals", "bold"), tagline), id="intro")
        yield Choices("Unfinished: enter resumes", id="sessions")
        target = Field(
            _DEMO if options.demo else targets[0] if len(targets) == 1 else shlex.join(targets),
            placeholder=f"localhost:3000, a URL, a sitemap, a file, a folder, or {_DEMO}",
            id="target",
        )
        target.border_title = "Target"
        yield target
        self._evals = self.host.catalogue
        self._review = ReviewOptions(options, self._evals, self._use)
        yield self._review
        unavailable = Static(id="unavailable")
        unavailable.border_title = "Unavailable"
        yield unavailable

    def on_mount(self) -> None:
        self._missing: list[str] = []
        self._review.begin(self.wizard.project.config.model)
        self._draw_sessions()
        options = self.host.options
        if self._list("sessions").display and (
            self.host.stepped_out or not (options.targets or options.demo)
        ):
            self.set_focus(self._list("sessions"))
        else:
            target = self.query_one(Input)
            self.set_focus(self._list("preset") if target.value else target)
        self.call_after_refresh(self._find_missing)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("resume", "close_session") or self._list("sessions").display

    def on_input_submitted(self) -> None:
        self.go_on()

    async def action_next(self) -> None:
        await self._with_pages(self._go_on)

    async def action_pages(self) -> None:
        await self._with_pages(self._edit_pages)

    async def _with_pages(self, then: _Then) -> None:
        """Make the plan. Finding its pages takes a browser, and may need trust before Approve."""
        if self._finding and not self._finding.is_finished:
            return
        with self.explaining():
            typed = self.query_one(Input).value.strip()
            self._review.change(
                demo=typed == _DEMO, targets=() if typed == _DEMO else _targets(typed)
            )
            if not (typed or assemble(self.host.options, self._evals, has_pages=False)):
                self.action_focus_target()
                raise BadInput("There is nothing to review yet.", f"Type a target, or {_DEMO}.")
            wizard, options = Wizard(self.wizard.project, pool=self.host.pool), self.host.options
            wizard.prepare(options, listing=self.host.listings.get(_scope(options)))
            needed = [code for code in wizard.untrusted if code.kind in ("server", "login", "flow")]

            def answered(trusts: bool | None) -> None:
                if trusts is not None:
                    self._finding = self._find(wizard, needed if trusts else [], then)

            if wizard.plan.is_listed:
                await then(wizard)
            elif needed:
                await self.ask(TrustDialog(needed), answered)
            else:
                answered(False)

    @work
    async def _find(self, wizard: Wizard, trusted: list[Code], then: _Then) -> None:
        def tell(pages: int, url: str) -> None:
            self.say(f"Finding pages: {pages} so far. esc stops. {shorten(url, 40)}", look.MUTED)

        self.say("Finding pages. esc stops.", look.MUTED)
        with self.explaining():
            if trusted:
                wizard.grant_trust(trusted)
            await wizard.find_pages(tell)
            self.say("")
            self.app.call_next(then, wizard)

    async def _go_on(self, wizard: Wizard) -> None:
        self.host.wizard = wizard
        await self.host.show_step()

    async def _edit_pages(self, wizard: Wizard) -> None:
        def kept(is_edited: bool | None) -> None:
            if is_edited and (listing := wizard.plan.listing):
                self.host.listings[_scope(wizard.plan.options)] = listing
                self._draw()
                self.say(f"The review will have these {count(len(listing.pages), 'page')}.")

        if wizard.plan.pages:
            await self.ask(PagesDialog(wizard), kept)
        else:
            self.say(
                "Only the project's files are checked. Type a target to add pages.", look.DOUBT
            )

    async def action_enter(self) -> None:
        await (self.action_resume() if self._list("sessions").has_focus else self.action_next())

    async def action_back(self) -> None:
        if not self._stop_finding():
            self.set_focus(self._list("preset"))
            self.say("This is the first step. q quits.", look.MUTED)

    def _stop_finding(self) -> bool:
        if not self._finding or self._finding.is_finished:
            return False
        self._finding.cancel()
        self.say("No longer finding pages.", look.MUTED)
        return True

    async def action_resume(self) -> None:
        if session_id := self._list("sessions").current:
            with self.explaining():
                self.host.wizard = Wizard.resume(
                    self.wizard.project, session_id, self.host.pool, self.host.options.given
                )
                await self.host.show_step()

    def action_close_session(self) -> None:
        if session_id := self._list("sessions").current:
            with self.explaining():
                sessions.close(self.wizard.project, session_id)
                self._draw_sessions()
                self.say("That session is no longer offered. Its dismissals and history remain.")

    def action_focus_target(self) -> None:
        self.set_focus(self.query_one(Input))

    async def action_demo(self) -> None:
        self.query_one(Input).value = _DEMO
        await self.action_next()

    async def action_name_model(self) -> None:
        def use(name: str | None) -> None:
            if name is not None:
                self._review.use_model(name or None)

        await self.ask(ModelDialog(self.host.options.model or ""), use)

    @on(OptionList.OptionSelected, "#switches")
    def _switched(self) -> None:
        self.host.start_browser()

    @work
    async def _find_missing(self) -> None:
        self._missing = await asyncio.to_thread(doctor.unavailable)
        self._draw()
        self.host.start_browser()

    def _use(self, options: Options) -> None:
        self._stop_finding()
        self.host.options = options
        self._draw()

    def _draw(self) -> None:
        listing = self.host.listings.get(_scope(self.host.options))
        pages = f"{count(len(listing.pages), 'page')}, as you edited them" if listing else None
        self.query_one(Input).border_subtitle = pages
        missing = [*self._missing, *self._review.lacks()]
        self.query_one("#unavailable", Static).update(look.lines(*missing))
        self.query_one("#unavailable").display = bool(missing)

    def _draw_sessions(self) -> None:
        rows = self._list("sessions")
        rows.display = False
        with self.explaining():
            found = sessions.unfinished(self.wizard.project)
            rows.show(
                Option(_session_row(unfinished), unfinished.session.id) for unfinished in found
            )
            rows.display = bool(found)
        self.refresh_bindings()

    def _list(self, name: str) -> Choices:
        return self.query_one(f"#{name}", Choices)


def _scope(options: Options) -> tuple[object, ...]:
    return options.targets, options.demo, bool(options.crawl)


def _targets(typed: str) -> tuple[str, ...]:
    """Several targets are separated by spaces, unless the whole text is one path."""
    if os.path.exists(os.path.expanduser(typed)):  # noqa: PTH110, PTH111
        return (typed,)
    try:
        return tuple(word.strip("'\"") for word in shlex.split(typed, posix=os.name != "nt"))
    except ValueError:
        return (typed,)


def _session_row(unfinished: sessions.Unfinished) -> Content:
    session = unfinished.session
    progress = f"at {session.step.title()}, {count(unfinished.decisions, 'decision')}"
    return Content.assemble(
        (f"{session.started.astimezone():%b %d %H:%M}  ", look.MUTED),
        look.tail(one_line(session.plan.label), 30),
        (f"  {progress}", look.DOUBT),
    )
