"""The key: an expected answer for each question, perhaps in sets and under headings."""

import re
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.project.answer_files.lines import (
    RULE,
    Entry,
    Label,
    Line,
    label_of,
    lines_of,
    next_text,
    unescaped,
)

_SET = re.compile(
    r"\s*(?:#+\s*[*_]*|[*_]{2})\s*(set\s+(?:\d+|[a-z](?=\s*[:.–—-]))\b.*?)[\s*_#]*", re.IGNORECASE
)
_PLAIN_SET = re.compile(r"(set\s+\d+\s*[:.–—-].{1,80})", re.IGNORECASE)
_HEADING = re.compile(r"\s*(?:[-*+]\s+|\d+\\?[.)]\s+)?(#{1,6})\s.*")
_NUMBERED = re.compile(
    r"[\s#*_]*(?:(?:question|q)\s*#?(\d+)\b|(\d+)\\?[.)](?:\s|$))", re.IGNORECASE
)
_ORDER = ("id", "question", "expected")


def read_key(path: Path) -> list[Entry]:
    reader, lines = _Reader(), lines_of(path, "Name the key with --key.")
    for index, line in enumerate(lines):
        reader.take(line, label_of(next_text(lines, index)) if line.text else None)
    entries = [each for each in reader.entries if each.fields]
    if not any("expected" in each.fields for each in entries):
        raise BadInput(f"{path} has no expected answers.", 'Begin each with "Expected Answer:".')
    for each in entries:
        if not each.text("expected"):
            remedy = 'Give it a line that begins "Expected Answer:".'
            raise BadInput(f"The entry at {each.where} has no expected answer.", remedy)
        each.fields = {name: [unescaped(each.text(name))] for name in each.fields}
    return entries


class _Reader:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._set = ""
        self._field: str | None = None
        self._level = 2
        """A heading of this level or higher ends an answer, and a lower one is a part of it."""
        self._has_plain_headings = False

    def take(self, line: Line, following: Label | None) -> None:
        label = None if line.in_code else label_of(line.text)
        if label and label.name in _ORDER:
            self._label(label, line)
        elif label and label.name == "source":
            self._field = None
        elif (line.in_code or not self._structure(line, following)) and self._field:
            self.entries[-1].fields[self._field].append(line.text)

    def _label(self, label: Label, line: Line) -> None:
        fields = self.entries[-1].fields if self.entries else None
        if fields is None or label.name in fields or "expected" in fields:
            if label.name == "id" and fields and "id" not in fields and self._is_trailing_id():
                self._field = None
                return
            self.entries.append(Entry(line.where, label.number, self._set))
        self._field = label.name
        self.entries[-1].fields[label.name] = [label.rest]

    def _is_trailing_id(self) -> bool:
        """An entry that began with a heading is ended by the next heading, and not by an ID."""
        return self.entries[-1].number is not None

    def _structure(self, line: Line, following: Label | None) -> bool:
        """Whether the line is a heading, and so no part of any field."""
        text = line.text
        is_in_answer = self._field == "expected"
        if named := _SET.fullmatch(text) or _PLAIN_SET.fullmatch(text):
            self._set, self._field = unescaped(re.sub(r"\*+", "", named[1])), None
            return True
        heading, numbered = _HEADING.fullmatch(text), _NUMBERED.match(text)
        opens = following and following.name in _ORDER and not RULE.fullmatch(text)
        # A list within an answer is numbered too, so that alone counts only where it did before.
        is_plain = numbered and (not self._field or (is_in_answer and self._has_plain_headings))
        if opens and (heading or is_plain):
            number = int(numbered[1] or numbered[2]) if numbered else None
            self.entries.append(Entry(line.where, number, self._set))
            self._level = len(heading[1]) if heading else self._level
            self._has_plain_headings, self._field = not heading, None
            return True
        if heading and len(heading[1]) <= self._level:
            self._field = None
            if numbered:
                self.entries.append(Entry(line.where, int(numbered[1] or numbered[2]), self._set))
            return True
        return False
