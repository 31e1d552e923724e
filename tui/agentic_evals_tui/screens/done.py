"""Done: what was made, what failed, and the trend."""

import asyncio
from collections import Counter

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from agentic_evals.model.errors import BadInput
from agentic_evals.model.report import RunSummary
from agentic_evals.model.session import Outcome
from agentic_evals.model.text import count
from agentic_evals.services.reports import export
from agentic_evals.services.sessions import comparable_runs, score_trends, trend_line
from agentic_evals_tui import desktop, look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.audit import AUDIT, AuditScreen
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices

_MARKS = {"skipped": ("=", look.MUTED), "failed": ("✗", look.BAD)}
_RUNS_LISTED = 5
_RUNS_IN_TREND = 30


class DoneScreen(StepScreen):
    AUTO_FOCUS = "#outcomes"
    BINDINGS = [
        key("r", "retry", "retry", "Try again what failed; nothing is created twice"),
        key("o", "open", "open", "Open the link or the file"),
        key("y", "copy", "copy", "Copy all the links"),
        key("v", "verify", "verify", "Check in the browser whether the findings are fixed"),
        key("w", "export", "export", "Write the report as Markdown into the project"),
        key("W", "export_html", "HTML", "Write the report as one HTML file into the project"),
        key("A", "audit", "audit", AUDIT),
        *step_keys("start again", "Start a new review", show_quit=True),
    ]

    def body(self) -> ComposeResult:
        self._outcomes = self.wizard.session.outcomes
        yield Static(id="status")
        yield Choices("Results", id="outcomes")
        trend = Static(_trend(comparable_runs(self.wizard)), id="trend")
        trend.border_title = "Findings over runs"
        yield trend

    def on_mount(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "retry" or any(outcome.result == "failed" for outcome in self._outcomes)

    async def action_next(self) -> None:
        if self.is_free():
            await self.host.start_again()

    async def action_enter(self) -> None:
        self.action_open()

    @on(OptionList.OptionSelected)
    def action_open(self) -> None:
        with self.explaining():
            index = self.query_one(Choices).highlighted or 0
            link = self._outcomes[index].link if self._outcomes else None
            if not link:
                raise BadInput("There is nothing here to open.")
            desktop.open_outside(link)
            self.say(f"Opened {link}")

    def action_copy(self) -> None:
        links = [outcome.link for outcome in self._outcomes if outcome.link]
        self.app.copy_to_clipboard("\n".join(links))
        self.say(f"Copied {count(len(links), 'link')}.")

    def action_audit(self) -> None:
        self.app.push_screen(AuditScreen(), lambda _: self._draw())

    def action_verify(self) -> None:
        self.verify(())

    def action_export(self) -> None:
        with self.explaining():
            self.say(f"The report is in {export(self.wizard, 'markdown')}")

    @work
    async def action_export_html(self) -> None:
        self.say("Writing the report…", look.MUTED)
        with self.explaining():
            path = await asyncio.to_thread(export, self.wizard, "html")
            self.say(f"The report is in {path}")

    @work
    async def action_retry(self) -> None:
        if self.is_free():
            self.busy = "A retry is under way."
            self.say("Trying again…")
            with self.explaining():
                self._outcomes = await asyncio.to_thread(self.wizard.retry)
                self._draw()
            self.busy = None

    def _draw(self) -> None:
        results = Counter(outcome.result for outcome in self._outcomes)
        summary = ", ".join(f"{number} {result}" for result, number in results.items())
        style = look.BAD if results["failed"] else look.GOOD
        statuses = Counter(entry.status for entry in self.wizard.decisions.triage.entries.values())
        triaged = ", ".join(f"{number} {status}" for status, number in statuses.items())
        status = Content.assemble(
            (summary or "Nothing was published", f"bold {style}"),
            (f" · findings: {triaged or 'none'}", look.MUTED),
        )
        self.query_one("#status", Static).update(status)
        rows = [Option(_row(outcome), str(index)) for index, outcome in enumerate(self._outcomes)]
        self.query_one(Choices).show(
            rows or [Option("w writes the report as Markdown, and W as HTML.")]
        )
        if results["failed"]:
            self.say("r tries again what failed. Nothing is created twice.", look.DOUBT)
        elif gaps := self.wizard.report.gaps():
            self.say(f"! The run was incomplete. {gaps[0]}", look.DOUBT)
        else:
            self.say("")
        self.refresh_bindings()


def _row(outcome: Outcome) -> Content:
    below = "  ".join(filter(None, (outcome.link, outcome.note)))
    style = look.BAD if outcome.result == "failed" else look.ACCENT
    return Content.assemble(
        _MARKS.get(outcome.result, ("✓", look.GOOD)), f" {outcome.title}\n", (f"  {below}", style)
    )


def _trend(runs: list[RunSummary]) -> Content:
    rows = [Content.styled(trend_line(runs[-_RUNS_IN_TREND:]), look.ACCENT)]
    for run in reversed(runs[-_RUNS_LISTED:]):
        priorities = "  ".join(f"{name} {number:<2}" for name, number in run.priorities.items())
        changes = f"+ {run.new:<2} new  ↺ {run.regressions} back  ✓ {run.resolved} fixed"
        rows.append(
            Content.assemble(
                (f"{run.at.astimezone():%b %d %H:%M}  ", look.MUTED),
                f"{priorities}  ",
                (changes, look.MUTED) if run.complete else ("! incomplete", look.DOUBT),
            )
        )
    for heading, scores in score_trends(runs[-_RUNS_IN_TREND:]).items():
        rows.append(Content.styled(f"\n{heading}", look.MUTED))
        rows += map(Content, scores)
    return look.lines(*rows)
