"""Source code and diffs as coloured lines."""

from functools import lru_cache
from pathlib import PurePosixPath

from textual.content import Content
from textual.highlight import HighlightTheme, highlight

from agentic_evals.services.excerpts import Excerpt
from agentic_evals_tui import look

_LANGUAGES = {
    "tsx": (".tsx", ".jsx", ".js", ".mjs", ".cjs"),
    "typescript": (".ts", ".mts", ".cts"),
    "html": (".html", ".htm", ".vue", ".svelte", ".astro"),
    "css": (".css",),
    "scss": (".scss", ".less"),
    "json": (".json",),
}
_DIFF_STYLES = {"+": look.GOOD, "-": look.BAD, "@": look.MUTED}
_MARKED = "on $primary 16%"
_NARROWEST = 20


class _Theme(HighlightTheme):
    # An excerpt begins in the middle of a file, so what a lexer cannot read is no error.
    STYLES = {
        token: style for token, style in HighlightTheme.STYLES.items() if "Error" not in token
    }


def numbered(excerpt: Excerpt, width: int) -> list[Content]:
    """A marked line is wrapped, and one that is only there for context is cut."""
    digits = len(str(excerpt.first + len(excerpt.lines)))
    room = max(_NARROWEST, width - digits - 3)
    indent = min((len(line) - len(line.lstrip()) for line in excerpt.lines if line), default=0)
    rows = []
    for number, line in enumerate(_highlighted(excerpt), excerpt.first):
        code = line[indent:]
        if number not in excerpt.marked:
            gutter = (f" {number:>{digits}}│ ", look.MUTED)
            rows.append(Content.assemble(gutter, code.truncate(room, ellipsis=True)))
            continue
        for index, part in enumerate(code.fold(room)):
            gutter = (f">{'' if index else number:>{digits}}│ ", f"bold {look.ACCENT}")
            row = Content.assemble(gutter, part.truncate(room, pad=True))
            rows.append(row.stylize_before(_MARKED))
    return rows


def diff(text: str) -> list[Content]:
    return [
        Content.styled(f"\n{line[4:]}", "bold")
        if line.startswith("--- ")
        else Content.styled(line, _DIFF_STYLES.get(line[:1], ""))
        for line in text.expandtabs(2).splitlines()
    ]


@lru_cache(maxsize=256)
def _highlighted(excerpt: Excerpt) -> list[Content]:
    suffix = PurePosixPath(excerpt.file).suffix.lower()
    language = next((name for name, own in _LANGUAGES.items() if suffix in own), "text")
    code = "\n".join((*excerpt.lead_in, *excerpt.lines)).replace("\ufeff", "")
    lines = highlight(code, language=language, theme=_Theme).split("\n", allow_blank=True)
    return lines[len(excerpt.lead_in) :]
