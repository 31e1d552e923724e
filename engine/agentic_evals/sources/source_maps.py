"""Looking a position up in a source map."""

import json
import string
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

_DIGITS = {
    c: n for n, c in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")
}
_BROKEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Original(NamedTuple):
    source: str
    line: int
    column: int


_Lines = dict[int, list[tuple[int, Original]]]


def original(source_map: str, line: int, column: int) -> Original | None:
    """Lines and columns count from 0. None if the map is broken, or does not cover the position."""
    try:
        lines = _decoded(source_map)
    except _BROKEN:
        return None
    segments = lines.get(line, [])
    index = bisect_right(segments, column, key=lambda segment: segment[0])
    return segments[index - 1][1] if index else None


def sources_in(source_map: str) -> list[str]:
    """The files that it was made from. Nothing if it is broken."""
    try:
        content = json.loads(source_map.removeprefix(")]}'"))
        maps = [section["map"] for section in content.get("sections", ())] or [content]
        return [source for part in maps for source in _sources(part)]
    except _BROKEN:
        return []


def _sources(content: Any) -> list[str]:
    root = (content.get("sourceRoot") or "").rstrip("/")
    return [f"{root}/{each}" if root else str(each) for each in content["sources"]]


@lru_cache(maxsize=64)
def _decoded(source_map: str) -> _Lines:
    return _lines(json.loads(source_map.removeprefix(")]}'")))


def _joined(sections: list[Any]) -> _Lines:
    """An index map's sections each begin at an offset, whose column counts only on that line."""
    lines: _Lines = {}
    for section in sections:
        down, across = section["offset"]["line"], section["offset"]["column"]
        for number, segments in _lines(section["map"]).items():
            shift = 0 if number else across
            lines.setdefault(down + number, []).extend((at + shift, to) for at, to in segments)
    return lines


def _lines(content: Any) -> _Lines:
    if "sections" in content:
        return _joined(content["sections"])
    sources = _sources(content)
    lines, source, line, column = [], 0, 0, 0
    for group in content["mappings"].split(";"):
        segments, generated = [], 0
        for segment in filter(None, group.split(",")):
            steps = list(_numbers(segment))
            generated += steps[0]
            if len(steps) >= 4:
                source, line, column = source + steps[1], line + steps[2], column + steps[3]
                segments.append((generated, Original(sources[source], line, column)))
        lines.append(sorted(segments))
    return dict(enumerate(lines))


def _numbers(segment: str) -> Iterator[int]:
    """Each digit holds five bits, and a sixth that says more follow. The lowest is the sign."""
    value = shift = 0
    for digit in map(_DIGITS.__getitem__, segment):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0
