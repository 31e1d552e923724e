"""Putting text from a page into Markdown so that it stays text: no markup, mention or reference."""

import re
from itertools import groupby

# Words of these shapes mean nothing to Markdown or to GitHub. All others go in a code span.
_HARMLESS = re.compile(r"""["'(“‘]*(?:[^\W_]|[.,;:'’%/…-](?=[^\W_]))*["')”’.,;:!?%…]*""")
_AUTOLINKED = re.compile(r"(?i)\bGH-\d|\bwww\.|:\w+:|\b[0-9a-f]{7,40}\b|\b(mailto|xmpp):")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def literal(text: str) -> str:
    lines = [_LIST_NUMBER.sub(r"\1\\\2", _literal_line(line)) for line in text.split("\n")]
    return "\n\n".join(filter(None, lines))


def code(text: str) -> str:
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text or ' '}{padding}{ticks}"


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _literal_line(line: str) -> str:
    pieces = []
    # A tag is kept whole, since it reads better as one span than as several.
    words = re.findall(r"\S*<[a-z][^<>]*>\S*|\S+", line)
    for is_harmless, run in groupby(words, _is_harmless):
        joined = " ".join(run)
        core = joined.rstrip(".,;") or joined
        pieces.append(joined if is_harmless else code(core) + joined[len(core) :])
    return " ".join(pieces)


def _is_harmless(word: str) -> bool:
    return bool(_HARMLESS.fullmatch(word)) and not _AUTOLINKED.search(word)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall(r"`+", text)), default=0)
