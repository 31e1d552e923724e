"""Reading and editing .evals/dismissed.json, leaving the user's comments and layout alone."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.project import jsonc, user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.jsonc_places import Step, members, with_members
from agentic_evals.project.settings_file import SettingsFile

FORMAT = 1
_EMPTY = f'{{\n  "format": {FORMAT},\n  "dismissed": []\n}}\n'
_KEYS = {"format", "dismissed"}
_FINDING_ID = re.compile(r"(?:F-)?([0-9a-f]{4,12})", re.IGNORECASE)


def read(path: Path) -> list[Dismissal]:
    return _entries(user_files.read_text(path), path)


def change(path: Path, add: Collection[Dismissal], remove: Collection[Dismissal]) -> None:
    """Add and remove entries. Doing the same again changes nothing."""
    original = user_files.read_text(path)
    present = _entries(original, path)
    text = original if jsonc.plain(original).strip() else original + _EMPTY
    for index in reversed(range(len(present))):
        if present[index] in remove:
            text = _without(text, index)
    if missing := [entry for entry in add if entry not in present]:
        written = [entry.model_dump(exclude_defaults=True) for entry in missing]
        text = with_members(text, _list_in(text), written)
    if text != original and (original or missing):
        write_atomically(path, text.encode())


def _entries(text: str, path: Path) -> list[Dismissal]:
    file = SettingsFile(path, text)
    if (data := file.data) is None:
        return []
    if isinstance(data, dict):
        for key in data.keys() - _KEYS:
            raise file.unknown([key], "key", key, _KEYS)
        if data.get("format", FORMAT) != FORMAT:
            raise BadInput(
                f"{path} is in format {json.dumps(data['format'])}; this version reads {FORMAT}.",
                "Upgrade agentic-evals, or correct the number.",
            )
        data = data.get("dismissed")
    if not isinstance(data, list):
        raise BadInput(f"{path} has no list of entries.", 'Write {"dismissed": [ … ]}.')
    at = _list_in(text)
    return [_entry(file, (*at, index)) for index in range(len(data))]


def _entry(file: SettingsFile, at: tuple[Step, ...]) -> Dismissal:
    entry = file.read(Dismissal, at)
    if not entry.reason:
        raise BadInput(f'{file.where(*at)} has an empty "reason".', "Say why it is dismissed.")
    if bool(entry.finding) == bool(entry.rule):
        raise BadInput(
            f'{file.where(*at)} needs either "finding" or "rule".', "Give exactly one of them."
        )
    if entry.rule:
        return entry.model_copy(update={"rule": entry.rule.lower()})
    found = _FINDING_ID.fullmatch(entry.finding or "")
    if not found:
        raise BadInput(
            f'{file.where(*at)} has "{entry.finding}" as its finding.',
            "Give an id such as F-7c2e91b04ad3, or at least its first four digits.",
        )
    return entry.model_copy(update={"finding": f"F-{found[1].lower()}"})


def _list_in(text: str) -> tuple[Step, ...]:
    return () if jsonc.plain(text).lstrip().startswith("[") else ("dismissed",)


def _without(text: str, index: int) -> str:
    entries, _, closing = members(text, _list_in(text))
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
