"""Run: the agents at work, and the findings as they arrive."""

import time
from collections.abc import Collection
from contextlib import suppress

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Static

from agentic_evals.cli.exits import unexpected
from agentic_evals.model.errors import Problem
from agentic_evals.model.events import Event, PagesChanged
from agentic_evals.model.report import unreviewed_lines
from agentic_evals.model.spending import dollars, thousands
from agentic_evals.model.terms import AGENTS
from agentic_evals.model.text import count, one_line
from agentic_evals.services.gate import gate
from agentic_evals.services.progress import Found, RunProgress
from agentic_evals.services.remedies import Kind
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import Reader
from agentic_evals_tui.screens.remedies import (
    REMEDY_KEYS,
    apply_remedy,
    keys_of,
    offered,
    run_again,
    show_coverage,
)
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.agent_pane import AgentPane
from agentic_evals_tui.widgets.choices import Pane
from agentic_evals_tui.widgets.drawn import Drawn

_FRAME_SECONDS = 0.15
_FINDINGS_LISTED = 200
_GAPS_LISTED = 4
_PHASES = {
    "serve": "Starting the app",
    "sign in": "Signing in",
    "launch": "Starting the browser",
    "fan out": "Fanning out",
    "lighthouse": "Lighthouse runs alone",
    "compare": "Comparing with the other commit",
    "remember": "Comparing with earlier runs",
    "deliberate": "Deliberating",
}


class RunScreen(StepScreen):
    AUTO_FOCUS = "AgentPane"
    BINDINGS = [
        *(Binding(str(n), f"focus_agent({n})", show=False) for n in range(1, len(AGENTS) + 1)),
        Binding("down,right,j", "app.focus_next", show=False),
        Binding("up,left,k", "app.focus_previous", show=False),
        key("l", "open_log", "log", "Open the selected agent's log"),
        key("s", "skip_agent", "skip agent", "Skip the rest of the selected agent's work"),
        key("c", "cancel", "cancel", "Cancel the run, and keep what is done"),
        key("r", "retry", "run again", "Run the same plan again"),
        key("i", "coverage", "coverage", "Show what was and was not reviewed"),
        *REMEDY_KEYS,
        *step_keys("Deliberate", "Go on to the findings", show_back=False),
    ]
    HELP = "1 to 8 select an agent.  Pages: ● reviewed  ◐ open  ! not reviewed  · waiting"

    _ended: float | None = None
    _remedies: Collection[Kind] = ()

    def body(self) -> ComposeResult:
        plan = self.wizard.plan
        self._tally = RunProgress(plan)
        self._started = time.monotonic()
        self._expected = 0.0
        with suppress(Problem):
            self._expected = self.wizard.summary.seconds
        self._routes = {page.url: one_line(page.route) for page in plan.pages}
        yield Drawn(self._status, id="status")
        if plan.pages:
            yield Drawn(self._pages, id="pages")
        yield Static(id="gaps")
        yield Drawn(lambda width: keys_of(self._remedies, width), id="remedies")
        with Grid(id="agents", classes="pairs" if len(plan.team) in (2, 4) else ""):
            for number, (agent, tally) in enumerate(self._tally.agents.items(), 1):
                yield AgentPane(number, agent, tally, self._routes)
        with Pane(id="found") as found:
            found.border_title = "Found so far"
            yield Drawn(self._found)

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_FRAME_SECONDS, self._draw)
        self.say("Each page is saved as it ends. Quit now, and the next start resumes.", look.MUTED)
        self._review()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_running = self._ended is None
        if action == "remedy":
            return parameters[0] in self._remedies
        if action == "coverage":
            return not is_running and self.wizard.step != "run"
        return {"skip_agent": is_running, "cancel": is_running, "retry": not is_running}.get(
            action, True
        )

    async def action_next(self) -> None:
        if self._ended is None:
            self.say("The agents are still at work. c cancels, and keeps what is done.", look.DOUBT)
        elif self.wizard.step == "run" or not self.wizard.report.has_results:
            self.say("No page was reviewed. r runs again, and esc changes the plan.", look.DOUBT)
        else:
            await self.host.show_step()

    async def action_enter(self) -> None:
        await (self.action_next() if self._ended else self.action_open_log())

    async def action_back(self) -> None:
        await (self.host.start_again() if self._ended else self.action_next())

    @work(group="again", exclusive=True)
    async def action_retry(self) -> None:
        with self.explaining():
            await run_again(self, self.wizard.again(flags=self.host.flags))

    def action_remedy(self, kind: Kind) -> None:
        apply_remedy(self, kind)

    async def action_coverage(self) -> None:
        await show_coverage(self)

    def action_cancel(self) -> None:
        self.wizard.cancel()
        self.say("Cancelling. What is done is kept.", look.DOUBT)

    def action_focus_agent(self, number: int) -> None:
        for pane in list(self.query(AgentPane))[number - 1 : number]:
            pane.focus()

    def action_skip_agent(self) -> None:
        if pane := self._selected():
            self.wizard.skip_agent(pane.agent)
            self.say(f"Skipping {pane.agent}. The run will count as incomplete.", look.DOUBT)

    async def action_open_log(self) -> None:
        if pane := self._selected():
            text = look.lines(*pane.log_lines() or [Content("Nothing has ended yet.")])
            await self.app.push_screen(Reader(f"Log of {pane.agent}", text))

    def _selected(self) -> AgentPane | None:
        if isinstance(self.focused, AgentPane):
            return self.focused
        self.say("Select an agent first, by its number.", look.DOUBT)
        return None

    @work
    async def _review(self) -> None:
        try:
            report = await self.wizard.run(self._follow)
        except Problem as problem:
            self.complain(problem)
        except Exception as error:
            self.complain(Problem(unexpected(error)))
        else:
            summary = gate(report, report.findings, self.wizard.plan.options.fail_on).summary
            if report.has_results:
                self.say(f"{summary}.\nEnter goes on.", "bold")
            else:
                self.complain(
                    Problem("No page was reviewed.", "r runs again; esc changes the plan.")
                )
            self._remedies = offered(self.wizard)
            self.query_one("#remedies").display = bool(self._remedies)
        self._ended = time.monotonic()
        self._ticker.stop()
        self._draw()
        self.refresh_bindings()

    def _follow(self, event: Event) -> None:
        self._tally.add(event)
        if isinstance(event, PagesChanged):
            self._routes |= {page.url: one_line(page.route) for page in event.plan.pages}

    def _draw(self) -> None:
        findings = self._tally.findings.values()
        places = sum(found.size for found in findings)
        summary = f"{count(len(findings), 'finding')} in {count(places, 'place')}"
        self.query_one("#found").border_subtitle = summary
        gaps = unreviewed_lines(self._tally.finished.values())
        if self.wizard.step != "run":
            gaps = self.wizard.report.gaps()
        rows = [Content.assemble(("! ", look.BAD), gap) for gap in gaps[:_GAPS_LISTED]]
        # The count comes first, since a short screen cuts the list.
        if len(gaps) > 1:
            hint = "" if self.wizard.step == "run" else ". i lists them all"
            rows.insert(0, Content.styled(f"{len(gaps)} gaps{hint}:", look.MUTED))
        self.query_one("#gaps", Static).update(look.lines(*rows))
        self.query_one("#gaps").display = bool(rows)
        for widget in self.query("Drawn, AgentPane"):
            widget.refresh(layout=True)

    def _status(self, width: int) -> Content:
        plan, fraction = self.wizard.plan, self._tally.fraction
        elapsed = (self._ended or time.monotonic()) - self._started
        clock = _clock(elapsed)
        if self._ended is None and 0.1 < fraction < 1:
            # Lighthouse and the judges come last, and take longer than their share of the checks.
            remaining = max(elapsed / fraction, self._expected) - elapsed
            clock += f" in, about {_clock(remaining)} left" if remaining >= 1 else ""
        has_failed = self._ended and self.wizard.step == "run"
        phase = (
            "Stopped" if has_failed else "Finished" if self._ended else _PHASES[self._tally.phase]
        )
        if self._ended and self.wizard.is_cancelled:
            phase = "Cancelled"
        if not self._ended and any(agent.rechecking for agent in self._tally.agents.values()):
            phase = "Re-evaluating"
        if not self._ended and self._tally.reference:
            phase = self._tally.reference
        if not self._ended and self._tally.debating:
            phase = f"Deliberating, {self._tally.debating}"
        size = f" · {count(len(plan.pages), 'page')} × {count(len(plan.viewports), 'viewport')}"
        left = Content.assemble((phase, "bold"), (size if plan.pages else "", look.MUTED))
        return look.spread(left, Content.styled(f"{clock} · {self._spend()}", look.MUTED), width)

    def _spend(self) -> str:
        plan, spend = self.wizard.plan, self._tally.spend
        if not plan.model:
            return "no model, $0"
        if spend.cost is None:
            return f"{thousands(spend.tokens)} of {thousands(plan.options.max_tokens)} tokens"
        return f"{spend.brief} of {dollars(plan.options.max_cost)}"

    def _pages(self, width: int) -> Content:
        tally = self._tally
        marks = []
        for url in self._routes:
            if url in tally.finished:
                marks.append(("●", look.GOOD) if tally.finished[url].reviewed else ("!", look.BAD))
            else:
                marks.append(("◐", look.ACCENT) if url in tally.opened else ("·", look.MUTED))
        room = max(1, width // 2)
        first = max(0, min(len(tally.finished) - room // 2, len(marks) - room))
        reviewed = sum(page.reviewed for page in tally.finished.values())
        text = f"  {reviewed} of {len(marks)} reviewed"
        if tally.states:
            text += f" · {count(len(tally.states), 'state')} found"
        if tally.opened:
            text += f" · now {', '.join(self._routes[url] for url in tally.opened)}"
        row = Content.assemble("Pages  ", *marks[first : first + room], (text, look.MUTED))
        return row.truncate(width, ellipsis=True)

    def _found(self, width: int) -> Content:
        findings = list(reversed(self._tally.findings.values()))[:_FINDINGS_LISTED]
        if not findings:
            return Content.styled("Nothing" if self._ended else "Nothing yet", look.MUTED)
        return look.lines(*(self._found_row(finding, width) for finding in findings))

    def _found_row(self, found: Found, width: int) -> Content:
        finding = found.example
        kind = finding.severity if finding.verdict == "violation" else finding.kind
        left = Content.assemble(look.priority(finding), (f" {kind:<10}", look.MUTED), finding.title)
        urls = list(found.places)
        where = f"{len(urls)} {'pages' if finding.places[0].is_on_page else 'files'}"
        if len(urls) == 1:
            where = look.tail(self._routes.get(urls[0]) or finding.places[0].file or "", 15)
        history, style = look.history(finding)
        right = Content.assemble((f"{where:<16}", look.MUTED), (f"{history:<13}", style))
        return look.spread(left, right, width)


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02d}"
