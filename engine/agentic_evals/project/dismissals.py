"""Reading and editing .evals/dismissed.json, leaving the user's comments and layout alone."""

import json
import re
import textwrap
from collections.abc import Collection
from pathlib import Path
from typing import Any

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.project import jsonc
from agentic_evals.project.files import write_atomically
from agentic_evals.project.validation import check_keys, validated

FORMAT = 1
_EMPTY = f'{{\n  "format": {FORMAT},\n  "dismissed": []\n}}\n'
_LIST_START = re.compile(r'\A\s*\[|"dismissed"\s*:\s*\[')
_SPACE = re.compile(r"[\s,]*")
_FINDING_ID = re.compile(r"(?:F-)?([0-9a-f]{4,12})", re.IGNORECASE)


def read(path: Path) -> list[Dismissal]:
    return _entries(jsonc.read_text(path), path)


def change(path: Path, add: Collection[Dismissal], remove: Collection[Dismissal]) -> None:
    """Add and remove entries. Doing the same again changes nothing."""
    original = jsonc.read_text(path)
    present = _entries(original, path)
    text = original if jsonc.plain(original).strip() else original + _EMPTY
    for index in reversed(range(len(present))):
        if present[index] in remove:
            text = _without(text, index)
    if missing := [entry for entry in add if entry not in present]:
        text = _with(text, missing, newline="\r\n" if "\r\n" in original else "\n")
    if text != original and (original or missing):
        write_atomically(path, text.encode())


def _entries(text: str, path: Path) -> list[Dismissal]:
    data = jsonc.parse(text, path)
    if data is None:
        return []
    if not isinstance(data, list):
        check_keys(data, ("format", "dismissed"), str(path))
        if data.get("format", FORMAT) != FORMAT:
            raise BadInput(
                f"{path} is in format {json.dumps(data['format'])}; this version reads {FORMAT}.",
                "Upgrade agentic-evals, or correct the number.",
            )
        data = data.get("dismissed")
    if not isinstance(data, list):
        raise BadInput(f"{path} has no list of entries.", 'Write {"dismissed": [ … ]}.')
    return [_entry(item, f"Entry {number} of {path}") for number, item in enumerate(data, 1)]


def _entry(item: Any, where: str) -> Dismissal:
    entry = validated(Dismissal, item, where)
    if not entry.reason:
        raise BadInput(f'{where} has an empty "reason".', "Say why it is dismissed.")
    if bool(entry.finding) == bool(entry.rule):
        raise BadInput(f'{where} needs either "finding" or "rule".', "Give exactly one of them.")
    if entry.rule:
        return entry.model_copy(update={"rule": entry.rule.lower()})
    found = _FINDING_ID.fullmatch(entry.finding or "")
    if not found:
        raise BadInput(
            f'{where} has "{entry.finding}" as its finding.',
            "Give an id such as F-7c2e91b04ad3, or at least its first four digits.",
        )
    return entry.model_copy(update={"finding": f"F-{found[1].lower()}"})


def _layout(text: str) -> tuple[list[tuple[int, int]], int, int]:
    """The offsets of each entry, of the list's inside, and of its closing bracket."""
    strict = jsonc.plain(text)
    opening = _LIST_START.search(strict)
    assert opening, "the text was validated"
    spans: list[tuple[int, int]] = []
    offset = opening.end()
    while True:
        space = _SPACE.match(strict, offset)
        offset = space.end() if space else offset
        if strict[offset] == "]":
            return spans, opening.end(), offset
        _, end = json.JSONDecoder().raw_decode(strict, offset)
        spans.append((offset, end))
        offset = end


def _without(text: str, index: int) -> str:
    spans, _, closing = _layout(text)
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


def _with(text: str, entries: list[Dismissal], newline: str) -> str:
    spans, inside, closing = _layout(text)
    written = [
        json.dumps(entry.model_dump(exclude_defaults=True), indent=2, ensure_ascii=False)
        for entry in entries
    ]
    added = "\n" + textwrap.indent(",\n".join(written), "    ") + "\n  "
    last = spans[-1][1] if spans else inside
    needs_comma = spans and "," not in jsonc.without_comments(text)[last:closing]
    head = text[:last] + ("," if needs_comma else "") + text[last:closing].rstrip()
    return head + added.replace("\n", newline) + text[closing:]
