"""The findings, under their headings. Only the rows in sight are drawn, however many there are."""

import textwrap
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from agentic_evals.services.findings import Entry
from agentic_evals_tui import look
from agentic_evals_tui.finding_groups import Group

_MARKS_WIDTH = 9
"""Of the glyphs and the priority before a title."""
_MAX_TITLE_LINES = 3
_NARROWEST_TITLE = 16
_FIXED = "Fixed: "


class _Line(NamedTuple):
    row: int
    """The index of its entry."""
    part: int
    """Which line of the title it holds."""


class FindingList(ScrollView, can_focus=True):
    DEFAULT_CSS = "FindingList { scrollbar-gutter: stable; }"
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
        self._groups: list[Group] = []
        self._width = 0
        self._lines: list[_Line | Group] = []
        self._tops: list[int] = [0]
        """The first line of each entry, and then the end."""

    @property
    def current(self) -> Entry | None:
        return self.entries[self.cursor] if self.entries else None

    @property
    def current_group(self) -> Group | None:
        current = self.current
        return next((g for g in self._groups if any(e is current for e in g.entries)), None)

    def show(self, groups: list[Group], empty_text: str, follow: str | None = None) -> None:
        """Replace the rows. The cursor goes to the finding named, or stays with its own."""
        follow = follow or (self.current.finding.id if self.current else None)
        self._groups, self._empty_text = groups, empty_text
        self.entries = [entry for group in groups for entry in group.entries]
        self._lay_out()
        same = (i for i, entry in enumerate(self.entries) if entry.finding.id == follow)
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
        line = self._tops[self.cursor] + pages * max(1, self.size.height - 1)
        self.move_to(bisect_left(self._tops, line))

    def on_resize(self) -> None:
        if self.scrollable_content_region.width not in (0, self._width):
            self._width = self.scrollable_content_region.width
            self._lay_out()
            self.call_after_refresh(self._keep_in_sight)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and isinstance(line := self._line_at(offset.y), _Line):
            self.move_to(line.row)

    def render_line(self, y: int) -> Strip:
        line, width = self._line_at(y), self.scrollable_content_region.width
        style = self.visual_style
        if isinstance(line, _Line):
            content = self._row(line, width)
            if line.row == self.cursor:
                style = self.get_visual_style("finding-list--cursor")
        elif line:
            heading = f" {line.heading} ({len(line.entries)}) "
            content = Content.styled(heading.ljust(width - 1, "─"), look.MUTED)
        elif not self.entries and y == 0:
            content = Content.styled(f" {self._empty_text}", look.MUTED)
        else:
            return Strip.blank(width, self.rich_style)
        content = content.truncate(width, ellipsis=True, pad=True)
        return Visual.to_strips(self, content, width, 1, style, apply_selection=False, pad=True)[0]

    def _lay_out(self) -> None:
        self._lines, self._tops = [], []
        for group in self._groups:
            if group.heading:
                self._lines.append(group)
            for entry in group.entries:
                row = len(self._tops)
                self._tops.append(len(self._lines))
                for part in range(len(self._title(entry))):
                    self._lines.append(_Line(row, part))
        self._tops.append(len(self._lines))
        self.virtual_size = Size(0, len(self._lines))

    def _keep_in_sight(self) -> None:
        top, end = self._tops[self.cursor : self.cursor + 2] if self.entries else (0, 0)
        region = Region(0, max(0, top - 1), 1, end - top + 2)
        self.scroll_to_region(region, animate=False, immediate=True, force=True)

    def _line_at(self, y: int) -> _Line | Group | None:
        line = y + self.scroll_offset.y
        return self._lines[line] if line < len(self._lines) else None

    def _title(self, entry: Entry) -> tuple[str, ...]:
        """A finding that gets fixed keeps its number of lines, so that no row moves."""
        finding = entry.finding
        if not self._width:
            return (finding.title,)
        room = max(_NARROWEST_TITLE, self._width - _MARKS_WIDTH - len(_places(entry)) - 1)
        lines = _wrapped(finding.title, room, _MAX_TITLE_LINES)
        if entry.status == "resolved":
            return (*_wrapped(_FIXED + finding.title, room, len(lines)), "", "")[: len(lines)]
        return lines

    def _row(self, line: _Line, width: int) -> Content:
        entry = self.entries[line.row]
        finding = entry.finding
        style = f"strike {look.MUTED}" if entry.status == "dismissed" else ""
        title = Content.styled(self._title(entry)[line.part], style)
        if line.part:
            return Content.assemble(" " * _MARKS_WIDTH, title)
        is_unsure = finding.verdict == "unsure" and entry.status == "undecided"
        status = ("?", look.DOUBT) if is_unsure else look.STATUS[entry.status]
        if entry.proposal and entry.status == "undecided":
            status = ("!", look.DOUBT)
        left = Content.assemble(
            ("▶" if line.row == self.cursor else " ", look.ACCENT),
            ("●" if finding.id in self.marked else " ", look.DOUBT),
            status,
            " ",
            look.priority(finding),
            " ",
            " " if entry.status in ("resolved", "withdrawn") else look.HISTORY[finding.history],
            " ",
            title.stylize(look.GOOD, 0, len(_FIXED)) if entry.status == "resolved" else title,
        )
        return look.spread(left, Content.styled(_places(entry), look.MUTED), width)


def _places(entry: Entry) -> str:
    return f"{len(entry.finding.places):>2} "


@lru_cache(maxsize=20_000)
def _wrapped(title: str, room: int, most: int) -> tuple[str, ...]:
    """The last line holds all the rest."""
    if cell_len(title) <= room:
        return (title,)
    wrapped = textwrap.wrap(title, room, break_on_hyphens=False)
    lines = [part for line in wrapped for part in chop_cells(line, room)]
    return (*lines[: most - 1], " ".join(lines[most - 1 :]))[: max(1, len(lines))]
