"""What the three readers share: lines that know their place, labels, and plain wording."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import without_ansi
from agentic_evals.project import jsonc, user_files

MAX_QUESTIONS = 2000
RULE = re.compile(r"\s*([-*_=])(\s*\1){2,}\s*")

SET = re.compile(
    r"\s*(?:#+\s*[*_]*(set\s+(?:\d+\b|[a-z]\s*[:.–—-]).*?)"
    r"|[*_]*(set\s+\d+(?:(?:\s*:|\s+[–—-]\s).{0,80}?)?))[\s*_#]*",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"\s*(?P<mark>#{1,6}\s*)?[*_]*(?:question|q)\s*#?\s*(?P<number>\d{1,6})\b(?P<rest>.*)",
    re.IGNORECASE,
)

_OF_AN_EXPORT = re.compile(r"(?m)^\[image\d+\]: <data:.*$|[ \t]*\{#[^{}\s]*\}[ \t]*$")
"""What Google Docs adds to Markdown."""
_FENCE = re.compile(r"(?:\s*|.*:[*_]*\s+)(`{3,}|~{3,})([^`]*)")
_LABEL = re.compile(
    r"\s*(?:(?P<bullet>[-*+•>])\s+|(?P<number>\d{1,6})\\?[.)]\s+)?(?P<mark>#+\s+)?(?P<open>[*_]{0,3})"
    r"(?P<name>expected[ _-]+answer|question|answer|sources?|id)"
    r"(?:\s*[:：]\s*(?P=open)|(?P=open)\s*[:：]|(?(mark)(?P=open)\s*$|(?!))|(?P<whole>\s*[:：]))"
    r"\s*(?P<rest>.*)",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"(`+).+?\1|\\([!-/:-@\[-`{-~])", re.DOTALL)


class Line(NamedTuple):
    text: str
    where: str
    in_code: bool


class Label(NamedTuple):
    name: str
    rest: str
    is_marked: bool
    """In bold, or as a heading."""
    is_listed: bool
    number: int | None

    def is_word_within(self, own: "Label") -> bool:
        """Whether it is a part of the answer that `own` opened, as in a list of properties."""
        return self.is_listed > own.is_listed


@dataclass
class Entry:
    """Of any of the files."""

    where: str
    number: int | None = None
    set: str = ""
    fields: dict[str, list[str]] = field(default_factory=dict)

    def text(self, name: str) -> str:
        lines = list(self.fields.get(name, ()))
        while lines and (not lines[-1].strip() or RULE.fullmatch(lines[-1])):
            lines.pop()
        return "\n".join(lines).strip()


def lines_of(path: Path, remedy: str) -> list[Line]:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.", remedy)
    text = unicodedata.normalize(
        "NFC", without_ansi(user_files.read_text(path).replace("\r\n", "\n").replace("\r", "\n"))
    )
    jsonc.refuse_conflicts(text, path)
    text = _OF_AN_EXPORT.sub("", text)
    text = re.sub(
        r"(?s)\A---\n(?:\w[^\n]*:[^\n]*\n)+---\n", lambda m: "\n" * m[0].count("\n"), text
    )
    texts = [
        each.rstrip() for each in text.replace("\u00a0", " ").replace("\u200b", "").split("\n")
    ]
    in_code, opening = [False] * len(texts), None
    for index, found in enumerate(map(_FENCE.fullmatch, texts)):
        if found and not opening:
            opening = (index, found[1])
        elif found and opening and found[1].startswith(opening[1]) and not found[2]:
            # A fence that is never closed hides nothing.
            in_code[opening[0] + 1 : index + 1] = [True] * (index - opening[0])
            opening = None
    return [Line(each, f"{path}:{n + 1}", in_code[n]) for n, each in enumerate(texts)]


def label_of(text: str) -> Label | None:
    if not (found := _LABEL.fullmatch(text)):
        return None
    name = "expected" if found["name"][0] in "eE" else found["name"].lower().removesuffix("s")
    # The bold may run on to the end of the line.
    rest = found["rest"].removesuffix(found["open"]) if found["whole"] else found["rest"]
    number = int(found["number"]) if found["number"] else None
    return Label(name, rest, bool(found["open"] or found["mark"]), bool(found["bullet"]), number)


def next_text(lines: list[Line], index: int) -> str:
    return next((lines[n].text for n in range(index + 1, len(lines)) if lines[n].text), "")


def titled(rest: str) -> str:
    """The question that follows its number in a heading, if that is a question and no topic."""
    text = rest.strip(" *_:.#)–—-")
    return text if text.endswith(("?", "？")) else ""


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[2] or found[0], text)


def wording(text: str) -> str:
    """Equal for two writings of one question."""
    return " ".join(re.findall(r"[^\W_]+|[<>=+%]", unicodedata.normalize("NFKC", text).casefold()))
