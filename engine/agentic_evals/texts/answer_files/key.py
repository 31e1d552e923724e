"""The key: an expected answer for each question, perhaps in sets and under headings."""

import re
from pathlib import Path
from typing import NamedTuple

from agentic_evals.model.errors import BadInput
from agentic_evals.texts.answer_files.lines import (
    QUESTION,
    RULE,
    SET,
    Entry,
    Label,
    Line,
    label_of,
    lines_of,
    titled,
    unescaped,
)

_LEVEL = re.compile(r" {0,3}(?:[-*+]\s+|\d+\\?[.)]\s+)?(#{1,6})\s")
_NUMBER = re.compile(r"[\s#*_]*(\d{1,6})\\?[.)](?:\s|$)")
_BOLD = re.compile(r"(?:\d+\\?[.)]\s+)?(\*\*|__)[^*]+\1")
_FIELDS = ("id", "question", "expected")
_LINES_TO_A_LABEL = 12


class _Shape(NamedTuple):
    """How a line is marked. A key's entries are all headed alike, unlike its answers' lists."""

    level: int
    is_bold: bool
    is_numbered: bool
    is_listed: bool


def read_key(path: Path) -> list[Entry]:
    reader = _Reader(lines_of(path, "Name the key with --key."))
    entries = [each for each in reader.read() if each.fields]
    if not any("expected" in each.fields for each in entries):
        raise BadInput(f"{path} has no expected answers.", 'Begin each with "Expected Answer:".')
    for entry in entries:
        if not entry.text("expected"):
            remedy = 'Give it a line that begins "Expected Answer:".'
            raise BadInput(f"The entry at {entry.where} has no expected answer.", remedy)
        entry.fields = {name: [unescaped(entry.text(name))] for name in entry.fields}
    return entries


class _Reader:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._entries: list[Entry] = []
        self._set = ""
        self._open: Label | None = None
        """Of the field that lines are being added to."""
        self._usual: _Shape | None = None

    def read(self) -> list[Entry]:
        for index, line in enumerate(self._lines):
            if label := self._label_at(index):
                self._take(label, line)
            elif (line.in_code or not self._is_structure(index)) and self._open:
                self._entries[-1].fields[self._open.name].append(line.text)
        return self._entries

    def _label_at(self, index: int) -> Label | None:
        line = self._lines[index]
        label = None if line.in_code else label_of(line.text)
        is_word = label and self._open and label.is_word_within(self._open)
        return label if label and label.name != "answer" and not is_word else None

    def _take(self, label: Label, line: Line) -> None:
        last = self._entries[-1] if self._entries else None
        is_whole = not last or "expected" in last.fields
        # Under a heading, an ID may come last.
        is_trailing = last and self._usual and is_whole and label.name == "id"
        if label.name == "source" or (is_trailing and last and "id" not in last.fields):
            self._open = None
            return
        if (
            is_whole
            or (last and label.name == "id" and "id" in last.fields)
            or self._repeats(label)
        ):
            self._entries.append(Entry(line.where, label.number, self._set))
        self._open, self._entries[-1].fields[label.name] = label, [label.rest]

    def _repeats(self, label: Label) -> bool:
        return bool(self._open and self._open.name == label.name)

    def _is_structure(self, index: int) -> bool:
        """Whether the line is a heading, and so no part of any field."""
        text, where, _ = self._lines[index]
        if named := SET.fullmatch(text):
            self._set, self._open = unescaped(re.sub(r"\*+", "", named[1] or named[2])), None
            return True
        if not any(shape := _shape_of(text)):
            return False
        asked, numbered = QUESTION.fullmatch(text), _NUMBER.match(text)
        if self._opens_an_entry(index, shape):
            number = asked["number"] if asked else numbered[1] if numbered else None
            self._entries.append(Entry(where, int(number) if number else None, self._set))
            if question := titled(asked["rest"]) if asked else "":
                self._entries[-1].fields["question"] = [question]
            self._usual, self._open = shape, None
            return True
        following = self._following(index)[:1]
        is_title = any(self._opens_an_entry(n, _shape_of(self._lines[n].text)) for n in following)
        if shape.level and (is_title or (shape == self._usual and shape.is_numbered)):
            self._open = None
            return True
        return False

    def _opens_an_entry(self, index: int, shape: _Shape) -> bool:
        distance = self._distance_to_a_label(index, shape)
        is_heading = shape.level or shape.is_bold or QUESTION.fullmatch(self._lines[index].text)
        if distance is None or not any(shape) or (self._open and self._open.name != "expected"):
            return False
        if is_heading:
            return (
                distance == 0 or shape == self._usual or (not self._entries and shape.is_numbered)
            )
        return distance == 0 and (shape == self._usual or not self._open)

    def _distance_to_a_label(self, index: int, shape: _Shape) -> int | None:
        """In lines of text, unless another line like this one comes first."""
        for distance, number in enumerate(self._following(index)):
            if (label := self._label_at(number)) and label.name in _FIELDS:
                return distance
            if _shape_of(self._lines[number].text) == shape:
                break
        return None

    def _following(self, index: int) -> list[int]:
        numbers = range(index + 1, min(len(self._lines), index + 1 + _LINES_TO_A_LABEL))
        return [number for number in numbers if self._lines[number].text]


def _shape_of(text: str) -> _Shape:
    level = _LEVEL.match(text)
    return _Shape(
        level=len(level[1]) if level else 0,
        is_bold=not level and bool(_BOLD.fullmatch(text)),
        is_numbered=bool(_NUMBER.match(text) or QUESTION.fullmatch(text)),
        is_listed=bool(re.match(r"[-*+]\s", text)) and not RULE.fullmatch(text),
    )
