"""Finding a value in a JSON text, and adding one without touching the comments or the layout."""

import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from agentic_evals.project import jsonc

Step = str | int

_SPACE = re.compile(r"[\s,:]*")


class Member(NamedTuple):
    """An item of a list, or a key with its value, by its offsets."""

    step: Step
    start: int
    value: int
    end: int


def members(text: str, path: Sequence[Step]) -> tuple[list[Member], int, int]:
    """What the list or object at a path holds, and the offsets of its two brackets."""
    strict = jsonc.plain(text)
    opening = _skip(strict, 0)
    for step in path:
        opening = next(member.value for member in _inside(strict, opening) if member.step == step)
    found = _inside(strict, opening)
    return found, opening, _skip(strict, found[-1].end if found else opening + 1)


def place_of(text: str, path: Sequence[Step]) -> str:
    """LINE:COLUMN of as much of a path as there is."""
    strict = jsonc.plain(text)
    start = value = _skip(strict, 0)
    for step in path:
        member = next((each for each in _inside(strict, value) if each.step == step), None)
        if not member:
            break
        start, value = member.start, member.value
    line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
    return f"{line}:{column}"


def with_members(text: str, path: Sequence[Step], new: list[Any] | dict[str, Any]) -> str:
    """The text with more at the end of the list or the object at a path."""
    found, opening, closing = members(text, path)
    margin = "  " * len(path)
    lines = json.dumps(new, indent=2, ensure_ascii=False).split("\n")[1:-1]
    added = "\n" + textwrap.indent("\n".join(lines), margin) + f"\n{margin}"
    last = found[-1].end if found else opening + 1
    needs_comma = found and "," not in jsonc.without_comments(text)[last:closing]
    head = text[:last] + ("," if needs_comma else "") + text[last:closing].rstrip()
    return head + added.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[closing:]


def _inside(strict: str, opening: int) -> list[Member]:
    if strict[opening : opening + 1] not in ("[", "{"):
        return []
    found: list[Member] = []
    decode, start = json.JSONDecoder().raw_decode, _skip(strict, opening + 1)
    while strict[start] not in "]}":
        step, value = len(found), start
        if strict[opening] == "{":
            step, after = decode(strict, start)
            value = _skip(strict, after)
        found.append(Member(step, start, value, decode(strict, value)[1]))
        start = _skip(strict, found[-1].end)
    return found


def _skip(strict: str, offset: int) -> int:
    space = _SPACE.match(strict, offset)
    return space.end() if space else offset
