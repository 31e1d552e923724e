"""The findings, one to a row. Only the rows in sight are drawn, however many there are."""

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from agentic_evals.model.findings import SECTION_HEADINGS, SECTIONS, Section
from agentic_evals.services.findings import Entry
from agentic_evals_tui import look


class FindingList(ScrollView, can_focus=True):
    COMPONENT_CLASSES = {"finding-list--cursor"}
    BINDINGS = [
        Binding("down,j", "move(1)", show=False, priority=True),
        Binding("up,k", "move(-1)", show=False, priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("home,g", "page(-1000000)", show=False, priority=True),
        Binding("end,G", "page(1000000)", show=False, priority=True),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.marked: set[str] = set()
        self.cursor = 0
        self._empty_text = ""
        self._lines: list[int | Section] = []
        """The index of an entry, or the section that begins there."""

    @property
    def current(self) -> Entry | None:
        return self.entries[self.cursor] if self.entries else None

    def show(self, entries: list[Entry], empty_text: str, follow: str | None = None) -> None:
        """Replace the rows. The cursor goes to the finding named, or stays with its own."""
        follow = follow or (self.current.finding.id if self.current else None)
        self.entries, self._empty_text = entries, empty_text
        self._lines = []
        last: Section = "findings"
        for index, entry in enumerate(entries):
            # What a save has brought is listed last, under whichever heading stands there.
            if SECTIONS.index(entry.finding.section) > SECTIONS.index(last):
                self._lines.append(last := entry.finding.section)
            self._lines.append(index)
        self.virtual_size = Size(0, len(self._lines))
        same = (i for i, entry in enumerate(entries) if entry.finding.id == follow)
        self.move_to(next(same, self.cursor))

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.entries) - 1))
        self._keep_in_sight()
        self.call_after_refresh(self._keep_in_sight)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.move_to(self.cursor + pages * max(1, self.size.height - 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := self._index_at(offset.y + self.scroll_offset.y)) is not None:
            self.move_to(index)

    def render_line(self, y: int) -> Strip:
        line, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        index = self._index_at(line)
        style = self.visual_style
        if index is not None:
            content = self._row(index, width)
            if index == self.cursor:
                style = self.get_visual_style("finding-list--cursor")
        elif line < len(self._lines) and isinstance(section := self._lines[line], str):
            heading = f" {SECTION_HEADINGS[section]} "
            content = Content.styled(heading.ljust(width - 1, "─"), look.MUTED)
        elif not self.entries and line == 0:
            content = Content.styled(f" {self._empty_text}", look.MUTED)
        else:
            return Strip.blank(width, self.rich_style)
        content = content.truncate(width, ellipsis=True, pad=True)
        return Visual.to_strips(self, content, width, 1, style, apply_selection=False, pad=True)[0]

    def _keep_in_sight(self) -> None:
        line = self._lines.index(self.cursor, self.cursor) if self.entries else 0
        region = Region(0, max(0, line - 1), 1, 3)
        self.scroll_to_region(region, animate=False, immediate=True, force=True)

    def _index_at(self, line: int) -> int | None:
        shown = self._lines[line] if line < len(self._lines) else None
        return shown if isinstance(shown, int) else None

    def _row(self, index: int, width: int) -> Content:
        entry = self.entries[index]
        finding = entry.finding
        is_unsure = finding.verdict == "unsure" and entry.status == "undecided"
        status = ("?", look.DOUBT) if is_unsure else look.STATUS[entry.status]
        if entry.proposal and entry.status == "undecided":
            status = ("!", look.DOUBT)
        left = Content.assemble(
            ("▶" if index == self.cursor else " ", look.ACCENT),
            ("●" if finding.id in self.marked else " ", look.DOUBT),
            status,
            " ",
            look.priority(finding),
            " ",
            "" if entry.status in ("resolved", "withdrawn") else look.HISTORY[finding.history],
            " ",
            ("Fixed: " if entry.status == "resolved" else "", look.GOOD),
            (finding.title, f"strike {look.MUTED}" if entry.status == "dismissed" else ""),
        )
        return look.spread(left, Content.styled(f"{len(finding.places):>2} ", look.MUTED), width)
