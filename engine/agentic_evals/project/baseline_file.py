"""Reading and writing .evals/baseline.json: a sorted line for each place, so that it merges."""

import json
from collections.abc import Iterable
from pathlib import Path

from agentic_evals.model.baseline import FORMAT, Accepted, Baseline
from agentic_evals.model.errors import BadInput
from agentic_evals.model.terms import Frozen, Level
from agentic_evals.project import user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.settings_file import SettingsFile


class _File(Frozen, extra="forbid"):
    format: int = 1
    accepted_in: int | None = None
    level: Level
    depth: int = 1
    rules_on: frozenset[str] = frozenset()
    checked: dict[str, tuple[str, ...]]
    places: tuple[Accepted, ...]


def read(path: Path) -> Baseline | None:
    if not path.exists():
        return None
    file = SettingsFile.at(path, user_files.RECORDS)
    if not file.data:
        raise BadInput(f"{path} is empty.", "Delete it, and run agentic-evals baseline accept.")
    if isinstance(file.data, dict) and file.data.get("format", 1) not in (1, FORMAT):
        raise BadInput(
            f"{path} is in format {json.dumps(file.data['format'])}; "
            f"this version reads 1 and {FORMAT}.",
            "Upgrade agentic-evals, or correct the number.",
        )
    content = file.read(_File)
    # A merge may have left a line twice.
    places = {(place.site, place.id): place for place in content.places}
    own = {"accepted_in": content.accepted_in or content.format, "places": tuple(places.values())}
    return Baseline(**dict(content) | own)


def write(path: Path, baseline: Baseline) -> None:
    checked = (
        f"{json.dumps(n)}: {json.dumps(sorted(r))}" for n, r in sorted(baseline.checked.items())
    )
    places = sorted(baseline.places, key=lambda entry: entry.order)
    lines = (json.dumps(place.model_dump(exclude_defaults=True)) for place in places)
    text = (
        f'{{\n  "format": {FORMAT},\n  "accepted_in": {baseline.accepted_in},\n'
        f'  "level": "{baseline.level}",\n  "depth": {baseline.depth},\n'
        f'  "rules_on": {json.dumps(sorted(baseline.rules_on))},\n'
        f'  "checked": {{{_indented(checked)}}},\n  "places": [{_indented(lines)}]\n}}\n'
    )
    write_atomically(path, text.encode())


def _indented(lines: Iterable[str]) -> str:
    text = ",\n    ".join(lines)
    return f"\n    {text}\n  " if text else ""
