"""A file in .evals/ that is a list of entries. Edits leave the user's comments and layout alone."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from agentic_evals.model.errors import BadInput
from agentic_evals.project import jsonc, user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.jsonc_places import Step, members, with_members
from agentic_evals.project.settings_file import Read, SettingsFile

FORMAT = 1


@dataclass(frozen=True)
class EntryFile:
    file: SettingsFile
    key: str
    """Of the list, unless the file is only that."""

    @classmethod
    def at(cls, path: Path, key: str, megabytes: int = user_files.SETTINGS) -> Self:
        return cls(SettingsFile.at(path, megabytes), key)

    def entries(self, model: type[Read]) -> list[Read]:
        file, keys = self.file, {"format", self.key}
        if (data := file.data) is None:
            return []
        if isinstance(data, dict):
            for key in data.keys() - keys:
                raise file.unknown([key], "key", key, keys)
            if (written := data.get("format", FORMAT)) != FORMAT:
                raise BadInput(
                    f"{file.path} is in format {json.dumps(written)}; this version reads {FORMAT}.",
                    "Upgrade agentic-evals, or correct the number.",
                )
            data = data.get(self.key)
        if not isinstance(data, list):
            raise BadInput(
                f"{file.path} has no list of entries.", f'Write {{"{self.key}": [ … ]}}.'
            )
        return [file.read(model, (*self._list, index)) for index in range(len(data))]

    def where(self, index: int) -> str:
        return self.file.where(*self._list, index)

    def change(self, remove: Sequence[int], add: list[Any]) -> None:
        text = original = self.file.text
        if not jsonc.plain(original).strip():
            text += f'{{\n  "format": {FORMAT},\n  "{self.key}": []\n}}\n'
        for index in sorted(remove, reverse=True):
            text = _without(text, self._list, index)
        if add:
            text = with_members(text, self._list, add)
        if text != original and (original or add):
            write_atomically(self.file.path, text.encode())

    @property
    def _list(self) -> tuple[Step, ...]:
        return () if isinstance(self.file.data, list) else (self.key,)


def _without(text: str, at: tuple[Step, ...], index: int) -> str:
    entries, _, closing = members(text, at)
    spans = [(entry.start, entry.end) for entry in entries]
    start, end = spans[index]
    code = jsonc.without_comments(text)
    is_last = index == len(spans) - 1
    comma = code.find(",", end, closing if is_last else spans[index + 1][0])
    if comma < 0 and index > 0:
        comma = code.find(",", spans[index - 1][1], start)
    # The line break before the entry goes too, unless it is what ends a comment.
    before = len(text[:start].rstrip())
    if code[before - 1] == text[before - 1] or re.match(r",?\r?\n", text[end:]):
        start = before
    cuts = [(start, end)] if comma < 0 else [(start, end), (comma, comma + 1)]
    for first, last in sorted(cuts, reverse=True):
        text = text[:first] + text[last:]
    return text
