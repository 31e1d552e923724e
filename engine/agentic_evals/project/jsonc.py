"""JSON and Markdown as people save them: with a byte-order mark, comments and trailing commas."""

import json
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import shorten
from agentic_evals.project.user_files import read_text

# What is never closed runs to the end of its line or of the text, so that nothing is scanned twice.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_HTML_COMMENT = re.compile(r"(<!--.*?-->)|<!--.*", re.DOTALL)
_CONFLICT = re.compile(r"^(<{7}|>{7})( |\r?$)", re.MULTILINE)


def read_prose(path: Path) -> str:
    """A Markdown file's text, with plain line ends and spaces, and its comments blanked out."""
    text = unicodedata.normalize("NFC", read_text(path)).replace("\u00a0", " ")
    text = "\n".join(line.rstrip() for line in text.splitlines())
    refuse_conflicts(text, path)
    return _HTML_COMMENT.sub(
        lambda found: "\n" * found[0].count("\n") if found[1] else found[0], text
    ).rstrip()


def without_comments(text: str) -> str:
    """Blank out the comments, keeping every other character at its offset."""
    return _COMMENT.sub(_blank, text)


def plain(text: str) -> str:
    """Blank out all that strict JSON forbids, keeping every other character at its offset."""
    return _TRAILING_COMMA.sub(_blank, without_comments(text))


def parse(text: str, path: Path) -> Any:
    """The value in a file's text, or None if it holds no value."""
    refuse_conflicts(text, path)

    def refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, times in Counter(key for key, _ in pairs).most_common(1):
            if times > 1:
                message = f'{path} has "{shorten(key, 80)}" twice in one object.'
                raise BadInput(message, "Keep one of them.")
        return dict(pairs)

    strict = plain(text)
    try:
        return json.loads(strict, object_pairs_hook=refuse_repeats) if strict.strip() else None
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path}:{error.lineno}:{error.colno} is not valid JSON: {error.msg}.",
            "Correct it there.",
        ) from None
    except (ValueError, RecursionError):
        raise BadInput(f"{path} has a number or a nesting too large.", "Correct it.") from None


def refuse_conflicts(text: str, path: Path) -> None:
    if conflict := _CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise BadInput(f"{path}:{line} has a merge conflict.", "Resolve it, and run again.")


def _blank(found: re.Match[str]) -> str:
    return found[0] if found[1] is None else re.sub(r"[^\r\n]", " ", found[0])
