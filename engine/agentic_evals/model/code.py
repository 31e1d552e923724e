"""What of a project is code, and so runs only once its user has trusted it."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal

from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, some_of

Kind = Literal["plugin", "command", "config", "program", "spending", "server", "login", "flow"]

_TRUST_REMEDY = "A person must read it, and then run agentic-evals trust or pass --trust."


class Code(Frozen):
    kind: Kind
    shown: Line
    digest: str
    """It changes whenever the code does."""

    @classmethod
    def of(cls, kind: Kind, shown: str, *contents: bytes) -> "Code":
        parts = [kind, shown, *(hashlib.sha256(content).hexdigest() for content in contents)]
        digest = hashlib.sha256(json.dumps(parts).encode()).hexdigest()
        return cls(kind=kind, shown=shown, digest=digest)


def not_trusted(shown: Iterable[str]) -> str:
    return f"Not trusted: {some_of(shown)}. {_TRUST_REMEDY}"
