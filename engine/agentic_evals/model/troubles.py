"""Spoiling an API's answer in the ways that real data does."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

LONG_TEXT = (
    "and Partners International Wholesale Trading and Distribution Company of the Northern "
    "and Western Highland Regions Limited"
)
"""Ordinary words, so that any layout which lets text wrap can hold them."""

_SETTINGS = re.compile(r"errors|roles?|permissions|scopes|features|flags|locales|languages", re.I)
_COUNTS = re.compile(r"(total|count|num)\w*|\w*(count|total)", re.IGNORECASE)
_CODES = re.compile(
    r"(^|_)(id|key|kind|type|typename|state|status|role|code|currency|colou?r|icon|slug|token"
    r"|cursor|locale|zone|unit|date|time|at|url|href|path|class)$"
)
_WORDS = re.compile(r"(?!\w+ \d{1,2}\b)[^\W\d_][^<>/@_{}]*")


def emptied(data: Any) -> Any:
    """With nothing in its outermost lists, and the counts beside those at zero."""
    if isinstance(data, list):
        return []
    if not isinstance(data, dict):
        return data
    inner = {key: v if _SETTINGS.fullmatch(key) else emptied(v) for key, v in data.items()}
    if inner == data:
        return data
    return {key: 0 if type(v) is int and _COUNTS.fullmatch(key) else v for key, v in inner.items()}


def lengthened(data: Any) -> Any:
    """With far longer names and sentences. What code is likely to compare stays as it is."""
    uses = Counter(texts_in(data))

    def changed(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: changed(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [changed(inner, key) for inner in value]
        if not (isinstance(value, str) and _WORDS.fullmatch(value)):
            return value
        is_name = value.istitle() and uses[value] == 1
        is_code = _CODES.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower())
        return f"{value} {LONG_TEXT}" if (" " in value or is_name) and not is_code else value

    return changed(data, "")


def texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from texts_in(inner)
