"""Putting text from a page into Markdown so that it stays text: no markup, mention or reference."""

import re

# Words of these shapes mean nothing to Markdown or to GitHub. All others go in a code span.
_HARMLESS = re.compile(r"""["'(“‘]*(?:[^\W_]|[.,;:'’%/…-](?=[^\W_]))*["')”’.,;:!?%…]*""")
_AUTOLINKED = re.compile(r"(?i)\bGH-\d|\bwww\.|:\w+:|\b[0-9a-f]{7,40}\b|\b(mailto|xmpp):")
_QUOTED_OR_OUR_CODE = re.compile(r'(?<!\S)(?:"[^"]*"|`([^`\s][^`]*)`(?=[.,;:]?(?:\s|$)))')
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def literal(text: str) -> str:
    lines = [_LIST_NUMBER.sub(r"\1\\\2", _literal_line(line)) for line in text.split("\n")]
    return "\n\n".join(filter(None, lines))


def prose(text: str) -> str:
    """Likewise for a title or a fix, in which we put a class or a declaration between backticks."""
    parts = split_at_code(text)
    if len(parts) == 1 or "\n" in text:
        return literal(text)
    written = literal(parts[0])
    for name, following in zip(parts[1::2], parts[2::2], strict=True):
        stop = following[:1] if following[:1] in (".", ",", ";", ":") else ""
        rest = _literal_line(following[len(stop) :])
        written += f" {code(name)}{stop} {rest}".rstrip()
    return written.strip()


def split_at_code(text: str) -> list[str]:
    """Words and our code by turns, with words at both ends. What is in quotes is the page's."""
    parts, start = [], 0
    for found in _QUOTED_OR_OUR_CODE.finditer(text):
        if found[1]:
            parts += [text[start : found.start()], found[1]]
            start = found.end()
    return [*parts, text[start:]]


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
    for word in re.findall(r"""\S*<[a-z][^<>]*>\S*|[\w-]+="[^"<>]*"\S*|\S+""", line):
        before, core, after = _unwrapped(word)
        pieces.append(word if _is_harmless(word) else f"{before}{code(core)}{after}")
    return " ".join(pieces)


def _unwrapped(word: str) -> tuple[str, str, str]:
    """Without the sentence's own brackets, quotes and stops around it."""
    start, end = 0, len(word)
    while end - start > 1:
        core = word[start:end]
        is_wrapped = len(core) > 2 and core[0] + core[-1] in ("()", '""')
        if core[-1] in ".,;:" or _is_unpaired(core[-1], core, closes=True):
            end -= 1
        elif _is_unpaired(core[0], core, closes=False):
            start += 1
        elif is_wrapped and not re.search(r'[()"]', core[1:-1]):
            start, end = start + 1, end - 1
        else:
            break
    return word[:start], word[start:end], word[end:]


def _is_unpaired(mark: str, text: str, closes: bool) -> bool:
    if mark == '"':
        return text.count(mark) % 2 == 1
    own, other = ")(" if closes else "()"
    return mark == own and text.count(own) > text.count(other)


def _is_harmless(word: str) -> bool:
    return bool(_HARMLESS.fullmatch(word)) and not _AUTOLINKED.search(word)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall(r"`+", text)), default=0)
