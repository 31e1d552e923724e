"""Text that is safe to store and print, whatever a page put in it."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator

from agentic_evals.model.secrets import without_tokens

# Terminal controls, line separators, overrides of reading direction, and unpaired surrogates.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)

# Where a backslash undoes ##[error], ##vso[…], ##teamcity[…] and ::error::.
_LOG_COMMAND = re.compile(
    r"(?:(?<=##)|(?<=##vso)|(?<=##teamcity))(?=\[)|(?<!\S)(?=::[A-Za-z][\w-]*(?: [^\n]{0,500}?)?::)"
)
_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][0-B]|[78=>])")


def printable(text: str) -> str:
    """Spell out control characters, and escape a CI runner's commands, so that none is obeyed."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    return _LOG_COMMAND.sub(r"\\", text) if "##" in text or "::" in text else text


@lru_cache(maxsize=4096)  # So that the places of a large run share their texts.
def one_line(text: str) -> str:
    line = without_tokens(printable(re.sub(r"[ \t\r\n]+", " ", text)).strip())
    return text if line == text else line


def without_ansi(text: str) -> str:
    return _ANSI.sub("", text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    ending = "es" if noun.endswith(("x", "ch")) else "s"
    return f"{number} {noun}" if number == 1 else f"{number} {noun}{ending}"


def some_of(names: Iterable[str], limit: int = 3) -> str:
    """The first few distinct names, and how many more there are."""
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - limit} more" if len(distinct) > limit else ""
    return ", ".join(distinct[:limit]) + more


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a misspelt name."""
    valid = sorted(choices)
    by_lower = {name.lower(): name for name in valid}
    if nearest := difflib.get_close_matches(word.lower(), by_lower, n=1):
        return f"Did you mean {by_lower[nearest[0]]}?"
    return f"Choose from: {some_of(valid, 60)}."


Line = Annotated[str, BeforeValidator(lambda text: one_line(text) if type(text) is str else text)]
Prose = Annotated[str, BeforeValidator(lambda text: printable(text) if type(text) is str else text)]
