"""A patch as a diff: one to read, and one that `git apply` and `patch` take."""

from collections.abc import Iterator, Mapping
from difflib import unified_diff
from itertools import islice

from agentic_evals.model.patches import Patch, Splice, spliced
from agentic_evals.model.text import shorten
from agentic_evals.project.texts import Text, Texts

_LONGEST_LINE = 240
_AROUND = 60
_MAX_LINES = 400


def to_read(patch: Patch, texts: Texts, formatted: Mapping[str, str]) -> str:
    lines: list[str] = []
    for text in filter(None, map(texts.get, patch.files)):
        own = [splice for splice in patch.splices if splice.file == text.name]
        in_long_lines = [splice for splice in own if len(_line_of(text, splice)) > _LONGEST_LINE]
        new = spliced(text.content, (splice for splice in own if splice not in in_long_lines))
        new = formatted.get(text.name, new) if patch.formats else new
        changes = unified_diff(text.content.split("\n"), new.split("\n"), n=1, lineterm="")
        lines += [f"--- {text.name}", *islice(changes, 2, _MAX_LINES + 3)]
        lines += [line for splice in in_long_lines for line in _within_a_line(text, splice)]
    more = ([f"… and more: this shows {_MAX_LINES} lines."]) if len(lines) > _MAX_LINES else []
    return "\n".join(
        [*(shorten(each.rstrip(), _LONGEST_LINE) for each in lines[:_MAX_LINES]), *more]
    )


def to_apply(name: str, old: bytes, new: bytes) -> bytes:
    def lines(data: bytes) -> list[str]:
        *whole, last = data.decode("latin-1").split("\n")
        unended = [f"{last}\n\\ No newline at end of file\n"] if last else []
        return [f"{each}\n" for each in whole] + unended

    # The tab tells `patch` where a name with spaces ends.
    before, after = (f"{side}/{name}\t".encode().decode("latin-1") for side in "ab")
    return "".join(unified_diff(lines(old), lines(new), before, after)).encode("latin-1")


def _line_of(text: Text, splice: Splice) -> str:
    line, _ = text.position(splice.start)
    return text.content[text.offset(line) : text.offset(line + 1)]


def _within_a_line(text: Text, splice: Splice) -> Iterator[str]:
    line, column = text.position(splice.start)
    before = text.content[splice.start - min(column, _AROUND) : splice.start]
    after = text.content[splice.end : splice.end + _AROUND // 3].partition("\n")[0]
    yield f"@@ line {line + 1}, column {column + 1} @@"
    for sign, middle in (("-", splice.old), ("+", splice.new)):
        yield f"{sign}…{before}{' '.join(middle.splitlines())}{after}…"
