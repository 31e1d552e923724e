"""Approve: what will happen, before any of it does."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Label, Static

from agentic_evals.model.code import Code
from agentic_evals.model.text import count, one_line
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import TrustDialog
from agentic_evals_tui.screens.pages import PagesDialog
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Pane

_PAGES_LISTED = 6


class ApproveScreen(StepScreen):
    BINDINGS = [
        key("t", "trust", "trust", "Trust the project's code that is shown"),
        key("p", "pages", "pages", "See all the pages, and edit the list"),
        *step_keys("approve and run", "Approve the plan, and start the run"),
    ]

    _untrusted: Sequence[Code] = ()

    def body(self) -> ComposeResult:
        plan = self.wizard.plan
        facts, self._untrusted = self.wizard.summary, self.wizard.untrusted
        team = [
            Content.assemble(f"{member.agent}  ", (", ".join(member.evals), look.MUTED))
            for member in plan.team
        ]
        pages = [one_line(page.url) for page in plan.pages[:_PAGES_LISTED]]
        if len(plan.pages) > _PAGES_LISTED:
            pages.append(f"and {len(plan.pages) - _PAGES_LISTED} more; p shows them")
        minutes, seconds = divmod(round(facts.seconds), 60)
        rows: list[tuple[str, list[Content] | list[str]]] = [
            (count(len(plan.pages), "page"), pages),
            ("Viewports", [f"{', '.join(map(str, plan.viewports))}, to WCAG {plan.options.level}"]),
            ("Time", [f"About {minutes} min {seconds} s." if minutes else f"About {seconds} s."]),
            ("Model", [facts.model]),
            ("Cost", [facts.cost]),
            ("Leaves this machine", [facts.network]),
            ("On each page", [facts.handling]),
        ]
        if not plan.pages:
            rows = [row for row in rows if row[0] not in ("0 pages", "Viewports", "On each page")]
        code = [look.code(each, each not in self._untrusted) for each in plan.code]
        none = [Content("None of the project's code is run outside the browser.")]
        rows.insert(0 if self._untrusted else len(rows), ("Your code", code or none))
        if notes := [*plan.page_gaps, *plan.notes, *map(one_line, facts.unavailable)]:
            rows.append(("Left out", [Content.styled(note, look.DOUBT) for note in notes]))
        rows.append((count(len(plan.team), "agent"), team))
        with Pane(id="briefing") as pane:
            pane.border_title = plan.preset
            for name, values in rows:
                yield Horizontal(Label(name), Static(look.lines(*values)))

    def on_mount(self) -> None:
        if self._untrusted:
            self.say("What is marked ? runs only if you trust it. Enter asks.", look.DOUBT)
        else:
            self.say("Nothing has been reviewed yet. Enter starts the run.", look.MUTED)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool({"trust": self._untrusted, "pages": self.wizard.plan.pages}.get(action, True))

    async def action_pages(self) -> None:
        def kept(is_edited: bool | None) -> None:
            if is_edited:
                self.app.call_next(self.host.show_step)

        await self.ask(PagesDialog(self.wizard), kept)

    async def action_next(self) -> None:
        if not self._untrusted:
            return await self._go(trusts=False, runs=True)

        def answered(trusts: bool | None) -> None:
            if trusts is not None:
                self.app.call_next(self._go, trusts, True)

        return await self.ask(TrustDialog(self._untrusted), answered)

    def action_trust(self) -> None:
        self.app.call_next(self._go, True, False)

    async def _go(self, trusts: bool, runs: bool) -> None:
        with self.explaining():
            model = self.wizard.plan.model
            if trusts:
                self.wizard.grant_trust()
            # Code that changed meanwhile, or a higher cap, is shown before it is approved.
            if runs and not (trusts and (self.wizard.untrusted or self.wizard.plan.model != model)):
                self.wizard.approve()
            await self.host.show_step()
