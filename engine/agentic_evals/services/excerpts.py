"""The code that a finding points at, and the patch that has been written for it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from agentic_evals.model.findings import Finding, Source
from agentic_evals.model.patches import Patch
from agentic_evals.model.text import printable
from agentic_evals.project.texts import Text, Texts
from agentic_evals.services.wizard import Wizard
from agentic_evals.sources.finder import source_folder

_LEAD_IN = 60
"""The lines before an excerpt from which a highlighter can tell what it lies within."""
_MAX_MARKED = 4
_LONGEST_LINE = 240
_BEFORE_COLUMN = 40


@dataclass(frozen=True)
class Excerpt:
    file: str
    lead_in: tuple[str, ...]
    first: int
    """The number of its first line."""
    lines: tuple[str, ...]
    marked: range
    is_stale: bool
    """The file has changed since the review, so the line may have moved."""


class Excerpts:
    """From the files as they are now, and only from the project's own."""

    def __init__(self, wizard: Wizard) -> None:
        self._wizard = wizard
        self._folder = source_folder(wizard.plan, wizard.project)

    def at(self, source: Source, around: int) -> Excerpt | None:
        text, saved = self._read(source.file)
        if not text or text.offset(source.line - 1) >= len(text.content):
            return None
        marked = range(source.line, source.line + min(source.lines, _MAX_MARKED))
        first = max(1, source.line - around)
        start = max(1, first - _LEAD_IN)
        written = text.content[text.offset(start - 1) : text.offset(marked[-1] + around)]
        lines = tuple(
            _readable(line, source.column if number == source.line else 1)
            for number, line in enumerate(written.removesuffix("\n").split("\n"), start)
        )
        lead_in, shown = lines[: first - start], lines[first - start :]
        return Excerpt(source.file, lead_in, first, shown, marked, self._is_stale(saved))

    def patch_for(self, finding: Finding) -> Patch | None:
        """From the session's last check of fixes, if it still applies."""
        patch = self._patches.get(finding.id)
        for splice in patch.splices if patch else ():
            text, saved = self._read(splice.file)
            if not text or text.content[splice.start : splice.end] != splice.old:
                return None
            # What only inserts has no old text to be missed.
            if not splice.old and self._is_stale(saved):
                return None
        return patch

    def _is_stale(self, saved: float) -> bool:
        return saved > self._wizard.report.at.timestamp() and not self._wizard.plan.options.demo

    @cached_property
    def _patches(self) -> dict[str, Patch]:
        wizard = self._wizard
        # Most sessions have none, and what makes fixes is slow to import.
        proposal = wizard.fixes.store.proposal() if (wizard.folder / "fixes").is_dir() else None
        patches = proposal.patches if proposal else ()
        return {patch.finding_id: patch for patch in patches if patch.diff and patch.can_go_in}

    def _read(self, name: str) -> tuple[Text | None, float]:
        """With when it was saved."""
        if not self._folder:
            return None, 0
        try:
            saved = (self._folder / name).stat().st_mtime
        except (OSError, ValueError):
            return None, 0
        return _text(self._folder, name, saved), saved


@lru_cache(maxsize=16)
def _text(folder: Path, name: str, _saved: float) -> Text | None:
    return Texts(folder).get(name)


def _readable(line: str, column: int) -> str:
    """Of a minified line, the part around a column."""
    if len(line) > _LONGEST_LINE:
        start = max(0, column - 1 - _BEFORE_COLUMN)
        end = start + _LONGEST_LINE
        line = ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
    return printable(line.rstrip().expandtabs(2))
