"""Reading and editing .evals/dismissed.json."""

import re
from collections.abc import Collection
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.project.entry_files import EntryFile

_FINDING_ID = re.compile(r"(?:F-)?([0-9a-f]{4,12})", re.IGNORECASE)


def read(path: Path) -> list[Dismissal]:
    return _entries(EntryFile.at(path, "dismissed"))


def change(path: Path, add: Collection[Dismissal], remove: Collection[Dismissal]) -> None:
    """Add and remove entries. Doing the same again changes nothing."""
    file = EntryFile.at(path, "dismissed")
    present = _entries(file)
    file.change(
        [index for index, entry in enumerate(present) if entry in remove],
        [entry.model_dump(exclude_defaults=True) for entry in add if entry not in present],
    )


def _entries(file: EntryFile) -> list[Dismissal]:
    return [_checked(entry, file, index) for index, entry in enumerate(file.entries(Dismissal))]


def _checked(entry: Dismissal, file: EntryFile, index: int) -> Dismissal:
    if not entry.reason:
        raise BadInput(f'{file.where(index)} has an empty "reason".', "Say why it is dismissed.")
    if bool(entry.finding) == bool(entry.rule):
        raise BadInput(
            f'{file.where(index)} needs either "finding" or "rule".', "Give exactly one of them."
        )
    if entry.rule:
        return entry.model_copy(update={"rule": entry.rule.lower()})
    found = _FINDING_ID.fullmatch(entry.finding or "")
    if not found:
        raise BadInput(
            f'{file.where(index)} has "{entry.finding}" as its finding.',
            "Give an id such as F-7c2e91b04ad3, or at least its first four digits.",
        )
    return entry.model_copy(update={"finding": f"F-{found[1].lower()}"})
