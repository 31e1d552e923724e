"""Plan: the target, the preset and the team, or a session to resume."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option
from textual.worker import Worker

from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.plan import Options
from agentic_evals.model.text import count, one_line, shorten
from agentic_evals.services import doctor, sessions, tooling
from agentic_evals.services.offers import Offer, offers_in, server_behind, untrusted_in
from agentic_evals.services.plans import assemble, with_usual_targets
from agentic_evals.services.wizard import Wizard
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import ModelDialog, TrustDialog
from agentic_evals_tui.screens.pages import PagesDialog
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices
from agentic_evals_tui.widgets.review_options import ReviewOptions
from agentic_evals_tui.widgets.target_choice import DEMO, TargetChoice

JUDGE_A_TEXT = "Judge a text against a rubric, or write one to a bar"
GRADE_ANSWERS = "Collect an MCP server's answers, and grade them against a key"

_TAGLINE = "UI review in a real browser, where every finding comes with proof."
_Then = Callable[[Wizard], Awaitable[None]]


class PlanScreen(StepScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        key("r", "resume", "resume", "Resume the unfinished session"),
        key("X", "close_session", "forget", "Stop offering that session"),
        key("t", "focus_target", "target", "Type a target"),
        key("e", "evals", "evals", "Show or hide each agent's evals"),
        key("p", "pages", "pages", "Find the target's pages, and edit the list"),
        key("m", "name_model", "model", "Name the judges' model"),
        key("d", "demo", "demo", "Review the demo shop"),
        key("T", "app.texts", "text", JUDGE_A_TEXT, show=False),
        key("A", "app.answers", "answers", GRADE_ANSWERS, show=False),
        *step_keys("Approve", "Go on to Approve", show_back=False),
    ]
    HELP = "Space turns an agent, an eval or an option on and off. No target: only the files."

    def body(self) -> ComposeResult:
        with suppress(Problem):
            self.host.options = with_usual_targets(self.host.options, self.wizard.project)
        options = self.host.options
        self._finding: Worker[None] | None = None
        found = self.host.catalogue.files.signals.summary
        tagline = (f"  {found or _TAGLINE}", look.MUTED)
        yield Static(Content.assemble(("agentic-evals", "bold"), tagline), id="intro")
        yield Choices("Unfinished: enter resumes", id="sessions")
        is_named = self.wizard.project.config.usual_targets or self.host.flags & {"targets", "demo"}
        offers = [] if is_named else offers_in(self.host.catalogue)
        self._target = TargetChoice(offers, options, self._take)
        yield self._target
        self._evals = self.host.catalogue
        self._review = ReviewOptions(options, self._evals, self._use)
        yield self._review
        yield Static(id="unavailable")

    def on_mount(self) -> None:
        self._missing: list[str] = []
        self._review.begin(self.wizard.project.config.model)
        self._draw_sessions()
        options, offer = self.host.options, self._target.offer
        if offer and not offer.is_chosen_in(options):
            self._take(offer)
        elif not (offer or self._target.field.value):
            self.say(f"Type the address of a running app, or {DEMO} to try it out.", look.MUTED)
        if self._list("sessions").display and (
            self.host.stepped_out or not (options.targets or options.demo)
        ):
            self.set_focus(self._list("sessions"))
        elif self._target.field.value:
            self.set_focus(self._list("preset"))
        else:
            self._target.take_focus()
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
        """Make the plan. That may take a server and a browser, and so trust, before Approve."""
        if self._finding and not self._finding.is_finished:
            return
        with self.explaining():
            self._name_target(self._target.offer)
            if self.host.read_config():
                await self._draw_again(then)
            elif (offer := self._target.offer) and not offer.target:
                self._finding = self._serve(offer, then)
            else:
                await self._prepare(then)

    async def _draw_again(self, then: _Then) -> None:
        """With what the edited config says, and then go on from there."""
        await self.host.show_step()
        if isinstance(screen := self.app.screen, PlanScreen):
            self.app.call_next(screen._with_pages, then)

    def _name_target(self, offer: Offer | None) -> None:
        if not offer:
            targets = self._target.typed
            server = server_behind(targets, self._evals)
            self._review.change(demo=self._target.is_demo, targets=targets, found_server=server)
        elif offer.target:
            self._review.change(demo=False, targets=(offer.target,), found_server=offer.server)
        elif not offer.is_chosen_in(self.host.options):
            self._review.change(demo=False, targets=(), found_server=None)

    @work
    async def _serve(self, offer: Offer, then: _Then) -> None:
        async def go_on(served: Offer) -> None:
            with self.explaining():
                self._name_target(served)
                await self._prepare(then)

        project, options = self.wizard.project, self.host.options
        with self.explaining():
            if code := untrusted_in(offer, project, options):
                if not await self.app.push_screen_wait(TrustDialog(code, "Trust and start")):
                    self.say("It was not started. Start it yourself, and press t.", look.MUTED)
                    return
                tooling.grant(project, code)
            self.say(f"Starting {offer.command}. esc stops.", look.MUTED)
            self.app.call_next(go_on, await self.host.servers.serve(offer, project, options))

    async def _prepare(self, then: _Then) -> None:
        wizard, options = Wizard(self.wizard.project, pool=self.host.pool), self.host.options
        if not (options.targets or options.demo or assemble(options, self._evals, has_pages=False)):
            self.action_focus_target()
            raise BadInput("There is nothing to review yet.", f"Type a target, or {DEMO}.")
        wizard.prepare(options, listing=(listing := self.host.listings.get(_scope(options))))
        if (offer := self._target.offer) and offer.is_storybook and offer.command and not listing:
            wizard.take_for_list(options.targets[0])
        needed = wizard.untrusted_to_find_pages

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
        self.say("Stopped.", look.MUTED)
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
        self._target.start_typing()

    def action_evals(self) -> None:
        self._review.turn_evals()

    async def action_demo(self) -> None:
        self._target.start_typing()
        self._target.field.value = DEMO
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

    def _take(self, offer: Offer | None) -> None:
        """An app's routes are found by its links, unless the command line has said otherwise."""
        crawls = bool(offer and offer.crawls)
        self._review.change(**{} if "crawl" in self.host.flags else {"crawl": crawls})

    def _use(self, options: Options) -> None:
        self._stop_finding()
        self.host.options = options
        self._draw()

    def _draw(self) -> None:
        listing = self.host.listings.get(_scope(self.host.options))
        pages = f"{count(len(listing.pages), 'page')}, as you edited them" if listing else None
        self._target.remark(pages)
        missing = [*self._missing, *self._review.lacks()]
        self.query_one("#unavailable", Static).update(
            look.lines(*(f"! {lack}" for lack in missing))
        )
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


def _session_row(unfinished: sessions.Unfinished) -> Content:
    session = unfinished.session
    progress = f"at {session.step.title()}, {count(unfinished.decisions, 'decision')}"
    return Content.assemble(
        (f"{session.started.astimezone():%b %d %H:%M}  ", look.MUTED),
        look.tail(one_line(session.plan.label), 30),
        (f"  {progress}", look.DOUBT),
    )
