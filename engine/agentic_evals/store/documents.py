"""A value in a file of its own, for what is too large for a database."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.memory import OpenPlace, OpenPlaces
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.terms import Frozen
from agentic_evals.project.files import write_atomically
from agentic_evals.store.database import FORMAT, check_format, understood

Stored = TypeVar("Stored", bound=Frozen)

_BY_FIELDS = {tuple(each.name for each in fields(kind)): kind for kind in (Place, Sighting)}
_TAKEN = {"taken from its own line": True}


def encoded(value: Frozen) -> Iterator[bytes]:
    """In pieces, so that a large report is never in memory twice."""
    return (piece.encode() for piece in _pieces({"format": FORMAT, "data": value}))


def write(path: Path, value: Frozen) -> None:
    write_atomically(path, encoded(value))


def read(path: Path, model: type[Stored]) -> Stored | None:
    if not path.exists():
        return None
    with understood(path):
        content = _parsed(path)
        check_format(content.get("format") if isinstance(content, dict) else None, path)
        return model.model_validate(content.get("data"))


def _parsed(path: Path) -> Any:
    """A line at a time where that is a whole record, since the text is as large as the places."""
    records: deque[object] = deque()

    def without_record(line: str) -> str:
        if line.startswith('{"') and line.endswith("}\n"):
            with suppress(json.JSONDecodeError):
                records.append(json.loads(line, object_hook=_early))
                return json.dumps(_TAKEN)
        return line

    def made(data: dict[str, Any]) -> object:
        return records.popleft() if data == _TAKEN else _early(data)

    with path.open(encoding="utf-8") as file:
        return json.loads("".join(map(without_record, file)), object_hook=made)


def _early(data: dict[str, Any]) -> object:
    """Places are made as they are read, since as plain data they take twice the room."""
    if kind := _BY_FIELDS.get(tuple(data)):
        # What is wrong with it is told once the file's format is known.
        with suppress(ValueError):
            return kind(**data)
    return data


def _pieces(value: object) -> Iterator[str]:
    if isinstance(value, Report | Finding | PageResult | OpenPlaces):
        value = _plain(value)
    if isinstance(value, dict):
        for number, (name, each) in enumerate(value.items()):
            yield f"{',' if number else '{'}{json.dumps(name)}:"
            yield from _pieces(each)
        yield "}" if value else "{}"
    elif isinstance(value, tuple):
        for number, each in enumerate(value):
            yield "," if number else "["
            yield from _pieces(each)
        yield "]" if value else "[]"
    else:
        text = json.dumps(value, default=_plain, separators=(",", ":"))
        yield f"\n{text}\n" if isinstance(value, Place | Sighting | OpenPlace) else text


def _plain(value: object) -> Any:
    if names := getattr(type(value), "__pydantic_fields__", None):
        return {name: getattr(value, name) for name in names}
    return sorted(value) if isinstance(value, frozenset | set) else to_jsonable_python(value)
