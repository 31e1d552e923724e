"""The comments in an issue's body, by which it is kept true with no stored history."""

import base64
import re
import zlib
from dataclasses import dataclass
from datetime import datetime

from agentic_evals.model.baseline import Accepted
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import Frozen

LONGEST_BODY = 65_536
MAX_KEYS = 1000
_LONGEST_RECORD = 24_000
_MAX_BYTES_UNPACKED = 5_000_000
_BEGIN = "<!-- agentic-evals:begin -->"
_MARKER = re.compile(r"^<!-- agentic-evals:1 ([\w -]+?)(?: \| ([\w+/=]+))? -->", re.MULTILINE)


class Check(Frozen):
    """What must come out clean on one page, or in one file, for an issue to be closed."""

    site: str
    entry: Accepted


class Record(Frozen):
    app: str
    """The packages of one repository share its tracker, and their routes."""
    at: datetime
    findings: tuple[str, ...]
    places: str
    """A digest of all their ids, of which the keys may hold only some."""
    priority: str
    title: str = ""
    text: str = ""
    """Digests of what we wrote. What no longer has them is a person's, and is never replaced."""
    was_closed: bool = False
    """By us. If it is open all the same, a person disagrees."""
    checks: tuple[Check, ...] = ()
    """None if no measurement can close it."""


@dataclass(frozen=True)
class Body:
    before: str
    text: str
    after: str
    keys: tuple[str, ...]
    record: Record | None

    @property
    def is_ours(self) -> bool:
        return bool(self.record and self.record.text == fingerprint(self.text))

    def __str__(self) -> str:
        return f"{self.before}{_BEGIN}\n\n{self.text}\n\n{self._marker}{self.after}"

    @property
    def room(self) -> int:
        """For its text."""
        return LONGEST_BODY - len(str(self)) + len(self.text)

    @property
    def _marker(self) -> str:
        record = f" | {_packed(self.record)}" if self.record else ""
        return f"<!-- agentic-evals:1 {' '.join(self.keys[:MAX_KEYS])}{record} -->"


def parse(body: str) -> Body | None:
    """Only the last marker counts, since text quoted from a page comes before ours."""
    body = body.replace("\r\n", "\n")
    if not (markers := list(_MARKER.finditer(body))):
        return None
    marker = markers[-1]
    before, begin, text = body[: marker.start()].partition(_BEGIN)
    before, text = (before, text) if begin else ("", before)
    keys = tuple(marker[1].split())
    return Body(before, text.strip("\n"), body[marker.end() :], keys, _unpacked(marker[2] or ""))


def fingerprint(text: str) -> str:
    return digest(*text.split())


def _packed(record: Record) -> str:
    data = zlib.compress(record.model_dump_json(exclude_defaults=True).encode(), 9)
    if len(data) > _LONGEST_RECORD and record.checks:
        return _packed(record.model_copy(update={"checks": ()}))
    return base64.b64encode(data).decode()


def _unpacked(text: str) -> Record | None:
    try:
        data = base64.b64decode(text)
        return Record.model_validate_json(
            zlib.decompressobj().decompress(data, _MAX_BYTES_UNPACKED)
        )
    except (ValueError, zlib.error):
        return None
