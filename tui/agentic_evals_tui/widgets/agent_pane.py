"""One agent at work: a pane, or a single row on a narrow screen."""

from textual.content import Content
from textual.widget import Widget

from agentic_evals.model.rubrics import mean_scores, shown_score
from agentic_evals.services.progress import AgentProgress
from agentic_evals_tui import look


class AgentPane(Widget, can_focus=True):
    def __init__(
        self, number: int, agent: str, tally: AgentProgress, routes: dict[str, str]
    ) -> None:
        super().__init__()
        self.agent = agent
        self.tally = tally
        self._routes = routes
        self.border_title = self._title = f"{number} {agent}"

    def render(self) -> Content:
        tally, width = self.tally, self.size.width
        done = len(tally.rows)
        steps = Content.styled(f"{done}/{tally.total}", look.MUTED)
        if self.screen.has_class("-narrow"):
            name = Content.styled(f"{'▶' if self.has_focus else ' '}{self._title:<26}", "bold")
            left = Content.assemble(name, look.bar(done / tally.total, 10), " ", self._activity())
            return look.spread(left, self._found(), width)
        latest = next((found.example for found in reversed(tally.findings.values())), None)
        mark = ("? ", look.DOUBT) if latest and latest.verdict == "unsure" else ("✗ ", look.BAD)
        rows = (
            look.spread(look.bar(done / tally.total, width - steps.cell_length - 1), steps, width),
            self._activity(),
            Content.assemble(mark, latest.title) if latest else Content(),
            self._found(),
        )
        return look.lines(*(row.truncate(width, ellipsis=True) for row in rows))

    def log_lines(self) -> list[Content]:
        styles = {"ran": ("✓", look.GOOD), "skipped": ("-", look.DOUBT), "errored": ("✗", look.BAD)}
        rows = [
            Content.assemble(
                styles[row.outcome],
                f" {row.eval} {row.outcome}",
                f" on {self._routes[row.url]} at {row.viewport}" if row.viewport else "",
                (f"\n  {row.reason}" if row.reason else "", look.MUTED),
            )
            for row in self.tally.rows
        ]
        for retry in self.tally.retries:
            text = f" {retry.reason}: asked again after {retry.seconds:.0f} s"
            rows.append(Content.assemble(("↻", look.DOUBT), text))
        if self.tally.spend.calls or self.tally.spend.cached:
            rows.append(Content.styled(f"Model: {self.tally.spend.summary}", look.MUTED))
        return rows

    def _activity(self) -> Content:
        if self.tally.retrying and not self.tally.is_finished:
            return Content.styled(self.tally.retrying, look.DOUBT)
        if self.tally.is_finished:
            missed = sum(row.is_gap for row in self.tally.rows)
            if missed:
                return Content.styled(f"! {missed} of {self.tally.total} unfinished", look.DOUBT)
            scores = (
                f" · scored {shown_score(s)}" for s in mean_scores(self.tally.cards).values() if s
            )
            if not any(row.outcome == "ran" for row in self.tally.rows):
                return Content.styled("- skipped; l says why", look.DOUBT)
            return Content.assemble(("✓ done", look.GOOD), *scores)
        for (url, _), places in self.tally.rechecking.items():
            return Content(f"looking closer at {places} on {self._routes[url]}")
        for name, url, viewport in self.tally.working_on:
            name = "judging" if name == f"{self.agent}-judge" else name
            if not viewport:
                return Content(f"running {name}")
            return Content(f"{name} {self._routes[url]} {viewport.partition('x')[0]}px")
        for url, viewport in self.tally.awaited:
            width = viewport.partition("x")[0]
            return Content.styled(f"loading {self._routes[url]} {width}px", look.MUTED)
        return Content.styled(f"waiting for {self.tally.waits_for}", look.MUTED)

    def _found(self) -> Content:
        findings = self.tally.findings.values()
        unsure = sum(finding.example.verdict == "unsure" for finding in findings)
        text = f"{len(findings) - unsure} found" + (f" · {unsure} unsure" if unsure else "")
        if self.tally.withdrawn:
            text += f" · {len(self.tally.withdrawn)} withdrawn"
        if self.tally.spend.calls:
            text += f" · {self.tally.spend.brief}"
        return Content.styled(text, look.MUTED)
