"""A value in a file of its own, for what is too large for a database."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from agentic_evals.model.terms import Frozen
from agentic_evals.project.files import write_atomically
from agentic_evals.store.database import FORMAT, check_format, understood

Stored = TypeVar("Stored", bound=Frozen)


def encoded(value: Frozen) -> bytes:
    """Each part becomes plain data only as its turn comes, which keeps a large report small."""
    content = {"format": FORMAT, "data": value}
    return json.dumps(content, default=_plain, separators=(",", ":")).encode()


def write(path: Path, value: Frozen) -> None:
    write_atomically(path, encoded(value))


def read(path: Path, model: type[Stored]) -> Stored | None:
    if not path.exists():
        return None
    with understood(path):
        content = json.loads(path.read_bytes())
        check_format(content.get("format") if isinstance(content, dict) else None, path)
        return model.model_validate(content.get("data"))


def _plain(value: object) -> Any:
    if isinstance(value, BaseModel):
        return {name: getattr(value, name) for name in type(value).__pydantic_fields__}
    return sorted(value) if isinstance(value, frozenset | set) else to_jsonable_python(value)
