"""Rows of facts that fit the room they have, by shortening the lists among them."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.widget import Widget

from agentic_evals_tui import look

_LABEL_WIDTH = 11
_MORE = Content.styled("… i shows all", look.ACCENT)


class Fact(NamedTuple):
    label: str
    values: Sequence[Content]
    may_be_cut: bool = False


class Briefing(Widget):
    def __init__(self, facts: Sequence[Fact]) -> None:
        super().__init__(id="briefing")
        self._facts = facts

    def is_cut(self, label: str) -> bool:
        rows = zip(self._facts, self._fitted(), strict=True)
        return any(fact.label == label and lines != self._wrapped(fact) for fact, lines in rows)

    def render(self) -> Content:
        blocks = [
            look.lines(*(_labelled("" if n else fact.label, line) for n, line in enumerate(lines)))
            for fact, lines in zip(self._facts, self._fitted(), strict=True)
        ]
        spaced = Content("\n\n").join(blocks)
        return spaced if spaced.plain.count("\n") < self.size.height else look.lines(*blocks)

    @property
    def _room(self) -> int:
        return max(20, self.size.width - _LABEL_WIDTH)

    def _wrapped(self, fact: Fact) -> list[Content]:
        lines = []
        for value in fact.values:
            end = 0
            for line in textwrap.wrap(value.plain, self._room, break_on_hyphens=False):
                start = max(end, value.plain.find(line, end))
                lines.append(value[start : (end := start + len(line))])
        return lines

    def _fitted(self) -> list[list[Content]]:
        whole = [self._wrapped(fact) for fact in self._facts]
        heights = [len(lines) for lines in whole]
        lists = [index for index, fact in enumerate(self._facts) if fact.may_be_cut]
        while lists and sum(heights) > self.size.height:
            if heights[longest := max(lists, key=heights.__getitem__)] <= 1:
                break
            heights[longest] -= 1
        room = self._room - _MORE.cell_length
        return [
            lines
            if height == len(lines)
            else [*lines[: height - 1], lines[height - 1].truncate(room) + _MORE]
            for lines, height in zip(whole, heights, strict=True)
        ]


def _labelled(label: str, line: Content) -> Content:
    return Content.assemble((f"{label:<{_LABEL_WIDTH}}", look.MUTED), line)
