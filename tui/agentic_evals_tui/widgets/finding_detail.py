"""The selected finding: its evidence, places, debate and history."""

from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from agentic_evals.model.colour import shown_ratio
from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.observations import Swatch
from agentic_evals.model.patches import Patch
from agentic_evals.model.plan import CALLER
from agentic_evals.model.report import Report, RunSummary
from agentic_evals.model.session import Decision
from agentic_evals.model.text import count, one_line, shorten
from agentic_evals.services.excerpts import Excerpts
from agentic_evals.services.findings import Entry, why_merged, why_priority, why_ranked
from agentic_evals_tui import code_lines, look, terminal
from agentic_evals_tui.widgets.choices import Pane
from agentic_evals_tui.widgets.picture import Picture
from agentic_evals_tui.widgets.tab_row import TabRow

TABS = ("Evidence", "Places", "Debate", "History")
_PLACES_LISTED = 60
_RUNS_SHOWN = 12
_TALL = 40
"""The rows from which the evidence is spaced out."""


class FindingDetail(Pane):
    DEFAULT_CSS = """
    FindingDetail { scrollbar-gutter: stable; }
    FindingDetail Picture { max-height: 27vh; margin-bottom: 1; }
    """

    def __init__(
        self, folder: Path, runs: list[RunSummary], report: Report, excerpts: Excerpts
    ) -> None:
        super().__init__()
        self._excerpts = excerpts
        self._report = report
        self._folder = folder
        self._runs = runs[-_RUNS_SHOWN:]
        self._entry: Entry | None = None
        self._decisions: list[Decision] = []
        self._place = 0

    def compose(self) -> ComposeResult:
        yield Static(id="summary")
        yield TabRow(TABS, id="detail-tabs")
        yield Picture()
        yield Static(id="section")

    @property
    def place(self) -> Place | None:
        return self._entry.finding.places[self._place] if self._entry else None

    @property
    def patch(self) -> Patch | None:
        return self._excerpts.patch_for(self._entry.finding) if self._entry else None

    @property
    def _is_short(self) -> bool:
        return self.app.size.height < _TALL

    def on_resize(self) -> None:
        self._draw()

    def show(self, entry: Entry | None, decisions: list[Decision]) -> None:
        if not (entry and self._entry and entry.finding.places == self._entry.finding.places):
            self._place = 0
            self.scroll_home(animate=False)
        self._entry, self._decisions = entry, decisions
        self._draw()

    def turn_place(self, steps: int) -> None:
        if self._entry:
            self._place = (self._place + steps) % len(self._entry.finding.places)
            self._draw()

    def on_tab_row_changed(self, event: TabRow.Changed) -> None:
        event.stop()
        self._draw()

    def _draw(self) -> None:
        tabs, section = self.query_one(TabRow), self.query_one("#section", Static)
        tabs.display = section.display = self._entry is not None
        if not (self._entry and self.place):
            self.border_title = None
            self.query_one("#summary", Static).update("")
            self.query_one(Picture).show(None)
            return
        finding, place = self._entry.finding, self.place
        self.border_title = finding.id
        self.query_one("#summary", Static).update(_summary(self._entry))
        turns = len(place.debate) + len(finding.debate)
        tabs.counts = {"Places": len(finding.places)} | ({"Debate": turns} if turns else {})
        has_picture = tabs.current == "Evidence" and place.outline and terminal.graphics()
        path = self._folder / place.evidence[0] if has_picture else None
        self.query_one(Picture).show(path)
        draw = {
            "Evidence": self._evidence,
            "Places": self._places,
            "Debate": self._debate,
            "History": self._history,
        }
        section.update(look.lines(*draw[tabs.current](finding)))

    def _evidence(self, finding: Finding) -> list[Content | str]:
        place = finding.places[self._place]
        where = " · ".join(filter(None, (place.route, place.viewport, place.state)))
        where = where or place.where
        if len(finding.places) > 1:
            where += f" · place {self._place + 1} of {len(finding.places)} · . shows the next"
        code = self._code(place)
        snippet = [Content.styled(place.snippet, look.ACCENT)] if place.snippet else []
        heard = f"A screen reader announces: {place.announced}."
        parts: list[Content | str] = [
            Content.styled(where, look.MUTED),
            *([] if code else snippet),
            f"{place.steps} {place.detail}".strip(),
            *(_swatch(place.swatch) if place.swatch else []),
            *([Content.styled(heard, look.MUTED)] if place.announced else []),
            *([Content.styled(place.opinion, look.DOUBT)] if place.opinion else []),
        ]
        gap = [] if self._is_short else [""]
        if source := place.origin:
            sharing = dict(finding.origins)[source]
            facts = [source.declaration, source.label if source.is_guess else ""]
            facts += [f"{sharing} places share it" if sharing > 1 else "", "O opens it"]
            said = (f"  {' · '.join(filter(None, facts))}", look.MUTED)
            heading = Content.assemble((source.where, f"bold {look.ACCENT}"), said)
            # With few rows the code comes before the words, to stay above the fold.
            position = 1 if self._is_short else len(parts)
            parts[position:position] = [*gap, heading, *code]
        else:
            parts += code
        parts += [*gap, Content.assemble(("Fix  ", f"bold {look.GOOD}"), finding.fix)]
        if place.fix not in finding.fix and self._place and place.fix:
            parts.append(Content.assemble(("Here ", look.GOOD), place.fix))
        parts += ["", *(snippet if code else [])]
        callers = (other for other in place.callers if source and other.where != source.where)
        parts += (Content.styled(f"  {c.where} in {c.component}", look.MUTED) for c in callers)
        if place.output:
            parts.append(Content.styled(place.output, look.MUTED))
        return [*parts, Content.styled(finding.description, look.MUTED)]

    def _code(self, place: Place) -> list[Content]:
        """A patch has the same lines, so it takes their place."""
        if patch := self.patch:
            style = look.GOOD if patch.standing == "verified" else look.DOUBT
            heading = Content.assemble(("Patch", "bold"), (f"  {patch.standing}", style))
            return [heading + look.lines(*code_lines.diff(patch.diff))]
        around = 1 if self._is_short else 2
        if not (excerpt := place.origin and self._excerpts.at(place.origin, around)):
            return []
        rows = code_lines.numbered(excerpt, self.scrollable_content_region.width)
        if excerpt.is_stale:
            rows.append(Content.styled("! The file has changed since the review.", look.DOUBT))
        return rows

    def _places(self, finding: Finding) -> list[Content | str]:
        first = self._place - self._place % _PLACES_LISTED
        parts: list[Content | str] = []
        for index, place in enumerate(finding.places[first : first + _PLACES_LISTED], first):
            widths = ", ".join(viewport.partition("x")[0] for viewport in place.viewports)
            parts.append(
                Content.assemble(
                    ("▶" if index == self._place else " ", look.ACCENT),
                    look.HISTORY[place.history],
                    f" {place.route or place.where} ",
                    (f"at {widths} px\n" if widths else "\n", look.MUTED),
                    (f"   {place.selector or place.snippet}", look.ACCENT),
                )
            )
        if len(finding.places) > _PLACES_LISTED:
            shown = f"{first + 1} to {first + len(parts)} of {len(finding.places)}"
            parts.append(Content.styled(f"Places {shown}. The JSON report has all.", look.MUTED))
        return parts

    def _debate(self, finding: Finding) -> list[Content | str]:
        steps: tuple[tuple[str, str], ...] = (
            ("Merge", why_merged(finding)),
            ("Priority", why_priority(finding)),
            ("Order", why_ranked(finding)),
        )
        place = finding.places[self._place]
        steps = (
            *((remark.heading, remark.reason) for remark in place.debate + finding.debate),
            *steps,
        )
        if place.recheck and place.basis == "measured":
            steps = (("Re-evaluation", place.recheck), *steps)
        report = self._report
        how = "Deliberated by rule, with no model."
        if report.model:
            how = (
                f"Deliberated by rule, and in {count(report.rounds, 'round')} with {report.model}."
            )
        parts = [Content.assemble((f"{name}\n", "bold"), f"{text}\n") for name, text in steps]
        return [*parts, Content.styled(how, look.MUTED)]

    def _history(self, finding: Finding) -> list[Content | str]:
        names = {finding.id, *finding.aliases}
        marks = [
            ("● ", look.BAD) if names.intersection(run.finding_ids)
            else ("○ ", look.GOOD) if run.complete
            else ("? ", look.MUTED)
            for run in self._runs
        ]  # fmt: skip
        parts: list[Content | str] = [
            Content.assemble(("Runs, oldest first  ", "bold"), *marks),
            Content.styled("● seen  ○ not seen  ? incomplete run", look.MUTED),
        ]
        if first := next((run for run in self._runs if names.intersection(run.finding_ids)), None):
            commit = f" at {first.commit}" if first.commit else ""
            parts.append(f"Among these, first seen on {first.at.astimezone():%Y-%m-%d}{commit}.")
        parts += ["", Content.styled("Decisions", "bold")]
        own = [decision for decision in self._decisions if names.intersection(decision.findings)]
        return [*parts, *(map(_decision, own) if own else ["None in this session."])]


def _summary(entry: Entry) -> Content:
    finding = entry.finding
    sources = (
        f"{basis} by {', '.join(evals)}"
        for basis in ("measured", "judged")
        if (
            evals := dict.fromkeys(
                name.removesuffix("-judge") for own, name, _ in finding.sources if own == basis
            )
        )
    )
    facts = [
        finding.kind,
        *sources,
        *finding.agreements,
        *(f"WCAG {each}" for each in finding.wcag),
    ]
    priority, _, reason = why_priority(finding).partition(" ")
    is_fixed = entry.status == "resolved"
    parts = [
        Content.styled(finding.title, "bold"),
        Content.assemble((priority, look.priority(finding)[1]), f" {reason}"),
        Content.assemble(
            ("✓ re-checked and fixed", look.GOOD) if is_fixed else look.history(finding),
            (f" · {' · '.join([*facts, *finding.labels])}", look.MUTED),
        ),
    ]
    if entry.status == "withdrawn":
        parts[1:2] = [Content.assemble(("- Withdrawn: ", look.DOUBT), finding.withdrawal)]
    if any(judge == CALLER for *_, judge in finding.sources):
        parts.append(Content.styled(f"Submitted by {CALLER}, and checked by us.", look.MUTED))
    if entry.proposal and entry.status == "undecided":
        proposes = f"! {CALLER.capitalize()} would dismiss it: "
        parts.append(Content.assemble((proposes, look.DOUBT), entry.proposal))
    if finding.dismissal:
        parts.append(Content.assemble(("✗ Dismissed: ", look.BAD), finding.dismissal.reason))
    return look.lines(*parts)


def _swatch(swatch: Swatch) -> list[Content]:
    return [
        Content.assemble(
            (f"{name}  ", look.MUTED),
            (f" {shorten(one_line(swatch.text), 32)} ", f"{text} on {background}"),
            f" {shown_ratio(text, background)} ",
            mark,
        )
        for name, (text, background), mark in (
            ("now", swatch.now, ("✗", look.BAD)),
            ("fix", swatch.fixed, ("✓", look.GOOD)),
        )
    ]


def _decision(decision: Decision) -> Content:
    what: str = decision.kind
    if decision.edit:
        what += " " + ", ".join(decision.edit.model_dump(exclude_none=True))
    if reason := decision.dismissals[0].reason if decision.dismissals else decision.reason:
        what += f": {reason}"
    return Content.assemble((f"{decision.at.astimezone():%H:%M} {decision.by}  ", look.MUTED), what)
