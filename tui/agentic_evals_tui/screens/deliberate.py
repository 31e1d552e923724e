"""Deliberate: triage and edit the findings by keyboard."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input
from textual.worker import Worker

from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Edit
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import Priority
from agentic_evals.model.text import count
from agentic_evals.services.excerpts import Excerpts
from agentic_evals.services.findings import Entry, Standing, source_folder, titled_brief
from agentic_evals.services.gate import gate
from agentic_evals.services.sessions import comparable_runs
from agentic_evals_tui import desktop, edit_text, look
from agentic_evals_tui.finding_groups import GROUPINGS, Grouping, grouped
from agentic_evals_tui.finding_tabs import TABS, entries_by_tab
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.scores import scores
from agentic_evals_tui.screens.audit import AUDIT, AuditScreen
from agentic_evals_tui.screens.dialogs import DismissDialog, Reader
from agentic_evals_tui.screens.forms import FindingForm
from agentic_evals_tui.screens.picture_viewer import before_and_after, view_pictures, views_of
from agentic_evals_tui.screens.remedies import show_coverage
from agentic_evals_tui.screens.state_map import MapDialog
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.drawn import Drawn
from agentic_evals_tui.widgets.field import Field
from agentic_evals_tui.widgets.finding_detail import FindingDetail
from agentic_evals_tui.widgets.finding_list import FindingList
from agentic_evals_tui.widgets.tab_row import TabRow

if TYPE_CHECKING:
    from agentic_evals.services.show_me import ShowMe
    from agentic_evals.services.watch import Checked, Checking

_BROWSER_CLOSED = "The browser is closed. b opens it again."
_GATE_STYLES = {"passing": look.GOOD, "failing": look.BAD, "incomplete": look.DOUBT}


class DeliberateScreen(StepScreen):
    AUTO_FOCUS = "FindingList"
    BINDINGS = [
        key("a", "keep", "keep", "Keep the finding"),
        key("x", "dismiss_finding", "dismiss", "Dismiss it with a reason, for later runs too"),
        key("z", "later", "later", "Leave it for later"),
        key("0", "prioritise('P0')", "P0-P3", "Set the priority to P0", display="0-3"),
        *(
            key(n, f"prioritise('P{n}')", "", f"Set the priority to P{n}", show=False)
            for n in "123"
        ),
        key("e", "edit", "edit", "Edit its title, description, fix, severity, effort, labels"),
        key("E", "edit_outside", "", "Edit the same in $EDITOR", show=False),
        key("space", "mark", "", "Mark it, so that the next key acts on all marked", show=False),
        key("asterisk", "mark_group", "", "Mark all of its group, or unmark them", show=False),
        key("c", "group", "", "Group by page, component or criterion, or not at all", show=False),
        key("m", "merge", "", "Merge the marked findings", show=False),
        key("M", "split", "", "Split it: undo a merge, else by page, else by place", show=False),
        key("u", "undo", "undo", "Undo"),
        key("U", "redo", "", "Redo", show=False),
        key("slash", "filter", "filter", "Filter by words in the title, rule, page or selector"),
        key("right_square_bracket", "turn_tab(1)", "", "Next tab of findings", show=False),
        key("left_square_bracket", "turn_tab(-1)", "", "Previous tab of findings", show=False),
        key("l", "turn_detail(1)", "", "Next tab of the detail (→ too)", show=False),
        key("h", "turn_detail(-1)", "", "Previous tab of the detail (← too)", show=False),
        key("full_stop", "turn_place(1)", "", "Next place", show=False),
        key("comma", "turn_place(-1)", "", "Previous place", show=False),
        key("r", "recheck", "", "Re-check it now, in the browser", show=False),
        key("w", "watch", "", "Watch the files: check again what each save touches", show=False),
        key("b", "show_me", "", "Show it in a browser, which then follows the cursor", show=False),
        key("v", "view", "", "View the screenshots on the whole screen", show=False),
        key("o", "open_screenshot", "", "Open the screenshot", show=False),
        key("O", "open_source", "", "Open its source in $EDITOR", show=False),
        key("y", "copy", "", "Copy as Markdown", show=False),
        key("s", "scores", "", "Show the scores", show=False),
        key("i", "coverage", "", "Show what was and was not reviewed", show=False),
        key("A", "audit", "audit", AUDIT),
        key("p", "map", "", "Show the map of pages and states", show=False),
        *step_keys("Act", "Go on to Act", show_back=False),
        Binding("right", "turn_detail(1)", show=False),
        Binding("left", "turn_detail(-1)", show=False),
    ]
    HELP = (
        "✓ kept  ✗ dismissed  ~ later  · undecided  ? unsure  ● marked  ! an agent would dismiss "
        "it\n+ new  = seen before  ↺ back again. The number is how many places."
    )

    _standing: Standing | None = None
    """Of the findings, once files have been watched."""
    _watching: Worker[None] | None = None
    _grouping: Grouping = "rank"
    _window: tuple[ShowMe, Worker[None]] | None = None

    def body(self) -> ComposeResult:
        yield Drawn(self._status, id="status")
        yield TabRow(TABS, id="tabs")
        yield Field(placeholder="Filter: enter keeps it, esc clears it", id="filter", compact=True)
        with Horizontal(id="panes"):
            yield FindingList()
            yield FindingDetail(
                self.wizard.folder,
                comparable_runs(self.wizard),
                self.wizard.report,
                Excerpts(self.wizard),
            )

    def on_mount(self) -> None:
        # The collector would go through a large report now and then, and stall a key for that.
        gc.freeze()
        self._list = self.query_one(FindingList)
        self._detail = self.query_one(FindingDetail)
        self._filter = self.query_one(Input)
        self._list.border_title = "Findings"
        self._list.border_subtitle = "c group  + new  = seen before  ↺ back again"
        report = self.wizard.report
        if (
            report.baseline
            and report.baseline.since
            and any(map(report.baseline.has_new, report.findings))
        ):
            self.query_one("#tabs", TabRow).select("New")
        self._draw()
        self._to_undecided(start=0)
        self.set_focus(self._list)
        if gaps := report.gaps():
            self.say(f"! {gaps[0]} Press i for all that was not reviewed.", look.DOUBT)
        elif report.judge:
            withdrawn = count(len(report.withdrawn), "finding")
            self.say(
                f"s shows the scores. Withdrawn, and listed under Hidden: {withdrawn}.", look.MUTED
            )
        else:
            self.say(
                "Enter opens the evidence, and p the map. Every key is saved, and u undoes it.",
                look.MUTED,
            )

    async def action_next(self) -> None:
        with self.explaining():
            self.wizard.finish_triage()
            await self.host.show_step()

    async def action_enter(self) -> None:
        self._show_detail(not self._detail.has_focus)

    async def action_back(self) -> None:
        if self._detail.has_focus or self.has_class("-reading"):
            self._show_detail(False)
        elif self._filter.display:
            self._filter.value = ""
            self._close_filter()
        elif self._list.marked:
            self._list.marked.clear()
            self._list.refresh()
        else:
            await self.host.start_again()

    def action_keep(self) -> None:
        self._decide(self.wizard.decisions.keep, advance=True)

    def action_later(self) -> None:
        self._decide(self.wizard.decisions.later, advance=True)

    async def action_dismiss_finding(self) -> None:
        def dismiss(reason: str | None) -> None:
            if reason:
                self._decide(lambda ids: self.wizard.decisions.dismiss(ids, reason), advance=True)

        with self.explaining():
            ids = self._chosen()
            title = self.wizard.decisions.triage.find(ids[0]).finding.title
            subject = title if len(ids) == 1 else count(len(ids), "finding")
            await self.ask(DismissDialog(subject), dismiss)

    def action_prioritise(self, priority: Priority) -> None:
        self._decide(lambda ids: self.wizard.decisions.edit(ids, Edit(priority=priority)))

    async def action_edit(self) -> None:
        with self.explaining():
            await self.ask(FindingForm(self._open_entry().finding), self._edit)

    def action_edit_outside(self) -> None:
        with self.explaining():
            finding = self._open_entry().finding
            path = self.wizard.folder / f"{finding.id}-{digest(edit_text.to_text(finding))[:6]}.txt"
            self._edit(edit_text.in_editor(self.app, path, finding))

    def action_mark(self) -> None:
        with self.explaining():
            self._list.marked ^= {self._open_entry().finding.id}
            self._list.action_move(1)
            self._tell_marked()

    def action_mark_group(self) -> None:
        with self.explaining():
            self._open_entry()
            group, known = self._list.current_group, self.wizard.decisions.triage.entries
            entries = group.entries if group else []
            ids = {e.finding.id for e in entries if e.status != "resolved"} & known.keys()
            marked = self._list.marked
            self._list.marked = marked - ids if ids <= marked else marked | ids
            self._list.refresh()
            self._tell_marked()

    def action_group(self) -> None:
        self._grouping = GROUPINGS[(GROUPINGS.index(self._grouping) + 1) % len(GROUPINGS)]
        self._list.border_title = "Findings" + (
            "" if self._grouping == "rank" else f" by {self._grouping}"
        )
        self._draw()
        self.say(
            f"By {self._grouping}. * marks a whole group, and c groups another way.", look.MUTED
        )

    def action_merge(self) -> None:
        self._decide(self.wizard.decisions.merge)

    def action_split(self) -> None:
        self._decide(lambda _: self.wizard.decisions.split(self._open_entry().finding.id))

    def action_undo(self) -> None:
        with self.explaining():
            self.say(self.wizard.decisions.undo())
            self._draw(follow=self.wizard.decisions.triage.undone[-1].findings[0])

    def action_redo(self) -> None:
        with self.explaining():
            self.say(self.wizard.decisions.redo())
            self._draw(follow=self.wizard.decisions.triage.applied[-1].findings[0])

    def action_filter(self) -> None:
        self._show_detail(False)
        self._filter.display = True
        self.set_focus(self._filter)

    def action_turn_tab(self, steps: int) -> None:
        self.query_one("#tabs", TabRow).turn(steps)
        self._draw()

    def action_turn_detail(self, steps: int) -> None:
        self._detail.query_one(TabRow).turn(steps)

    def action_turn_place(self, steps: int) -> None:
        self._detail.turn_place(steps)
        self._point_browser()

    def action_recheck(self) -> None:
        with self.explaining():
            self.verify(self._chosen())

    def action_watch(self) -> None:
        if self._watching and not self._watching.is_finished:
            self._watching.cancel()
            self.say("No longer watching. w starts again.", look.MUTED)
        else:
            self._watching = self._follow_saves()

    @work
    async def _follow_saves(self) -> None:
        from agentic_evals.services.watch import Checking, follow, watch_of

        def show(event: Checking | Checked) -> None:
            gaps = () if isinstance(event, Checking) else event.gaps
            self.say(" ".join((event.summary, *gaps[:1])), look.DOUBT if gaps else "")
            current = self._list.current
            self._draw(follow=current.finding.id if current else None)

        with self.explaining():
            watch = await asyncio.to_thread(watch_of, self.wizard)
            self._standing = watch.standing
            self.say("Watching: save a file, and its findings are checked again. w stops.")
            await follow(watch, self.wizard, show)

    async def action_view(self) -> None:
        with self.explaining():
            entry, place = self._list.current, self._detail.place
            views = views_of(place, self.wizard.folder) if place else []
            if (patch := self._detail.patch) and patch.pictures:
                views.append(before_and_after(patch, self.wizard.folder))
            await view_pictures(self, entry.finding.title if entry else "", views)

    def action_show_me(self) -> None:
        from agentic_evals.services.show_me import ShowMe

        if self._window and not self._window[1].is_finished:
            self._window[1].cancel()
            self.say(_BROWSER_CLOSED, look.MUTED)
            return
        with self.explaining():
            if not (self._detail.place and self._detail.place.is_on_page):
                raise BadInput("This is on no page.", "Choose a finding that is.")
            show_me = ShowMe(self.wizard, self.host.pool)
            self._window = show_me, self._keep_showing(show_me)
            self._point_browser()

    @work
    async def _keep_showing(self, show_me: ShowMe) -> None:
        self.say("Opening a browser, which will follow the cursor. b closes it.", look.MUTED)
        with self.explaining():
            await show_me.run(
                lambda shown: self.say(shown.text, look.DOUBT if shown.falls_short else look.MUTED)
            )
            self.say(_BROWSER_CLOSED, look.MUTED)

    def action_open_screenshot(self) -> None:
        with self.explaining():
            if not (self._detail.place and self._detail.place.evidence):
                raise BadInput("There is no screenshot of this.")
            path = str(self.wizard.folder / self._detail.place.evidence[0])
            desktop.open_outside(path)
            self.say(f"Opened {path}")

    def action_open_source(self) -> None:
        with self.explaining():
            source = self._detail.place and self._detail.place.origin
            folder = source_folder(self.wizard.plan, self.wizard.project)
            if not (source and folder):
                raise BadInput("Its source was not found.", "Review it from within its project.")
            if failure := desktop.run_editor(self.app, folder / source.file, source):
                raise BadInput(failure, f"Set $EDITOR, or open {source.where} yourself.")
            self.say(f"After a change to {source.where}, r re-checks it. w does so on each save.")

    def action_copy(self) -> None:
        with self.explaining():
            findings = [self.wizard.decisions.triage.find(name).finding for name in self._chosen()]
            briefs = (titled_brief(finding, self.wizard.plan) for finding in findings)
            self.app.copy_to_clipboard("\n\n".join(briefs))
            self.say(f"Copied {count(len(findings), 'finding')} as Markdown.")

    async def action_scores(self) -> None:
        with self.explaining():
            report = self.wizard.report
            if not (report.scores or report.lighthouse):
                raise BadInput("No judge ran, so nothing was scored.", "Choose a model on Plan.")
            await self.app.push_screen(
                Reader(f"Scores by {report.judge or 'Lighthouse'}", scores(report))
            )

    async def action_coverage(self) -> None:
        await show_coverage(self)

    async def action_map(self) -> None:
        with self.explaining():
            if not self.wizard.report.pages:
                raise BadInput("Only files were checked, so there is no map.")
            await self.app.push_screen(MapDialog(self.wizard))

    async def action_audit(self) -> None:
        await self.app.push_screen(AuditScreen(), lambda _: self._draw())

    @on(Input.Changed)
    @on(TabRow.Changed)
    def _narrow_down(self) -> None:
        if not self._list.entries:
            self.say("")
        self._draw()

    @on(Input.Submitted)
    def _close_filter(self) -> None:
        self.set_focus(self._list)
        self._filter.display = bool(self._filter.value)

    @on(FindingList.Moved)
    def _show_current(self) -> None:
        self._detail.show(self._list.current, self.wizard.decisions.triage.applied)
        total = len(self._list.entries)
        hints = f"b show me  v view  {self._list.cursor + 1} of {total}"
        self._detail.border_subtitle = hints if total else None
        self._point_browser()

    def _tell_marked(self) -> None:
        self.say(f"{len(self._list.marked)} marked: a, x, z and 0-3 act on them, and m merges.")

    def _point_browser(self) -> None:
        if self._window:
            entry = self._list.current
            self._window[0].point_at(self._detail.place, entry.finding.title if entry else "")

    def _show_detail(self, is_shown: bool) -> None:
        self.set_class(is_shown, "-reading")
        self.set_focus(self._detail if is_shown else self._list)

    def _open_entry(self) -> Entry:
        entry = self._list.current
        if entry is None:
            raise BadInput("There is no finding here.", "] shows the next tab.")
        if entry.status in ("resolved", "withdrawn"):
            raise BadInput(f"This is {entry.status}, so there is nothing to decide.")
        if entry.finding.id not in self.wizard.decisions.triage.entries:
            raise BadInput("This came after the run.", "Fix it, or review again to triage it.")
        return entry

    def _chosen(self) -> list[str]:
        marked = [e.finding.id for e in self._list.entries if e.finding.id in self._list.marked]
        return marked or [self._open_entry().finding.id]

    def _edit(self, edit: Edit | None) -> None:
        if edit is not None and edit != Edit():
            self._decide(
                lambda _: self.wizard.decisions.edit([self._open_entry().finding.id], edit)
            )

    def _decide(self, decide: Callable[[list[str]], str], advance: bool = False) -> None:
        with self.explaining():
            ids = self._chosen()
            self.say(decide(ids))
            self._list.marked.clear()
            self._draw(follow=ids[0])
            if advance:
                self._to_undecided(start=self._list.cursor)

    def _to_undecided(self, start: int) -> None:
        entries = self._list.entries
        order = (*range(start, len(entries)), *range(start))
        self._list.move_to(next((i for i in order if entries[i].status == "undecided"), start))

    def _draw(self, follow: str | None = None) -> None:
        tabs, words = self.query_one("#tabs", TabRow), self._filter.value.lower().split()
        by_tab = entries_by_tab(self.wizard.decisions.triage, self.wizard.report, self._standing)
        tabs.counts = {name: len(entries) for name, entries in by_tab.items()}
        shown = [entry for entry in by_tab[tabs.current] if entry.matches(words)]
        # A row stays put when its priority changes, so that triage goes on from where it was.
        order = {entry.finding.id: index for index, entry in enumerate(self._list.entries)}
        known = self.wizard.decisions.triage.entries
        if follow and all(e.finding.id in order or e.finding.id not in known for e in shown):
            shown.sort(key=lambda entry: order.get(entry.finding.id, len(order)))
        empty = "Nothing matches the filter." if words else "Nothing in this tab."
        if tabs.current == "All" and not words:
            empty = "No findings. i shows what was checked."
        self._list.show(grouped(shown, self._grouping, known), empty, follow)
        self.query_one("#status").refresh()

    def _status(self, width: int) -> Content:
        triage, report = self.wizard.decisions.triage, self.wizard.report
        findings = triage.undismissed(report)
        if standing := self._standing:
            findings = [*(f for f in findings if f.id not in standing.fixed), *standing.added]
        result = gate(report, findings, self.wizard.plan.options.fail_on)
        total = self.query_one("#tabs", TabRow).counts.get("All", 0)
        total -= len(standing.added) if standing else 0
        decided = max(0, total - len(triage.with_status("undecided")))
        left = Content.assemble(
            (result.headline, f"bold {_GATE_STYLES[result.outcome]}"),
            (f" · {result.pages}", look.MUTED),
        )
        progress = look.bar(decided / total if total else 1, width // 8)
        right = Content.assemble(("decided ", look.MUTED), progress, f" {decided}/{total}")
        return look.spread(left, right, width)
