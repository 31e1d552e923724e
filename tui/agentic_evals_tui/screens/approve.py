"""Approve: what will happen, before any of it does."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content

from agentic_evals.model.code import Code
from agentic_evals.model.plan import Page
from agentic_evals.model.text import count, one_line
from agentic_evals.model.urls import origin_of
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import Reader, TrustDialog
from agentic_evals_tui.screens.pages import PagesDialog
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.briefing import Briefing, Fact

_PAGES_LISTED = 40
_CODE = "Your code"


class ApproveScreen(StepScreen):
    BINDINGS = [
        key("t", "trust", "trust", "Trust the project's code that is shown"),
        key("p", "pages", "pages", "See all the pages, and edit the list"),
        key("i", "details", "details", "Show the whole plan, with each agent's evals"),
        *step_keys("approve and run", "Approve the plan, and start the run"),
    ]

    _untrusted: Sequence[Code] = ()

    def body(self) -> ComposeResult:
        plan, self._untrusted = self.wizard.plan, self.wizard.untrusted
        summary = self.wizard.summary
        code = [look.code(each, each not in self._untrusted) for each in plan.code]
        notes = [*plan.page_gaps, *plan.notes, *map(one_line, summary.unavailable)]
        sizes = f"{', '.join(map(str, plan.viewports))}, to WCAG {plan.options.level}"
        agents = ", ".join(member.agent for member in plan.team)
        facts = [
            Fact(count(len(plan.pages), "page"), _listed(plan.pages), may_be_cut=True),
            Fact("Viewports", [Content(sizes)] if plan.pages else []),
            Fact(count(len(plan.team), "agent"), [Content(agents)], may_be_cut=True),
            Fact("Model", [Content(summary.model)]),
            Fact("Cost", [Content(summary.cost)]),
            Fact("Sent out", [Content(summary.network)]),
            Fact("Each page", [Content(summary.handling)] if plan.pages else []),
            Fact(_CODE, code or [Content("None is run outside the browser.")], may_be_cut=True),
            Fact("Left out", [Content.styled(n, look.DOUBT) for n in notes], may_be_cut=True),
        ]
        self._facts = [fact for fact in facts if fact.values]
        briefing = Briefing(self._facts)
        minutes, seconds = divmod(round(summary.seconds), 60)
        time = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        briefing.border_title = f"{plan.preset} · {count(len(plan.evals), 'eval')} · about {time}"
        yield briefing

    def on_mount(self) -> None:
        if self._untrusted:
            self.say("What is marked ? runs only if you trust it. Enter asks.", look.DOUBT)
        else:
            self.say("Nothing has been reviewed yet. Enter starts the run.", look.MUTED)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool({"trust": self._untrusted, "pages": self.wizard.plan.pages}.get(action, True))

    async def action_details(self) -> None:
        team = (Fact(m.agent, [Content(", ".join(m.evals))]) for m in self.wizard.plan.team)
        blocks = (
            look.lines(Content.styled(fact.label, "bold"), *fact.values)
            for fact in (*self._facts, *team)
        )
        await self.app.push_screen(Reader("The whole plan", Content("\n\n").join(blocks)))

    async def action_pages(self) -> None:
        def kept(is_edited: bool | None) -> None:
            if is_edited:
                self.app.call_next(self.host.show_step)

        await self.ask(PagesDialog(self.wizard), kept)

    async def action_next(self) -> None:
        await (self._ask(runs=True) if self._untrusted else self._go(trusts=False, runs=True))

    async def action_trust(self) -> None:
        if self.query_one(Briefing).is_cut(_CODE):
            await self._ask(runs=False)
        else:
            self.app.call_next(self._go, True, False)

    async def _ask(self, runs: bool) -> None:
        def answered(trusts: bool | None) -> None:
            if trusts is not None:
                self.app.call_next(self._go, trusts, runs)

        await self.ask(TrustDialog(self._untrusted, None if runs else "Trust"), answered)

    async def _go(self, trusts: bool, runs: bool) -> None:
        with self.explaining():
            model = self.wizard.plan.model
            if trusts:
                self.wizard.grant_trust()
            is_edited = self.wizard.follow_config(self.host.flags)
            # Code that changed meanwhile, or a higher cap, is shown before it is approved.
            asks_more = trusts and (self.wizard.untrusted or self.wizard.plan.model != model)
            if runs and not (is_edited or asks_more):
                self.wizard.approve()
            await self.host.show_step()
            if is_edited and isinstance(screen := self.app.screen, StepScreen):
                screen.say("config.json has changed, so this is the new plan.", look.DOUBT)


def _listed(pages: Sequence[Page]) -> list[Content]:
    """A line for each server, which is named once."""
    by_origin: dict[str, list[str]] = {}
    for page in pages[:_PAGES_LISTED]:
        origin = "" if page.folder else origin_of(page.address)
        # A target is named as it was typed, which may be without its scheme.
        name = page.url.removeprefix(origin).removeprefix(origin.partition("//")[2]) or "/"
        if page.story and page.story.name:
            name = f"{page.story.title}/{page.story.name}"
        by_origin.setdefault(origin, []).append(one_line(name))
    lines = [
        Content.assemble((f"{origin}  " if origin else "", look.MUTED), "  ".join(names))
        for origin, names in by_origin.items()
    ]
    if len(pages) > _PAGES_LISTED:
        lines.append(Content(f"and {len(pages) - _PAGES_LISTED} more; p shows them"))
    return lines
