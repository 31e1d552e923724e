"""A stretch of one of the project's files."""

from __future__ import annotations

from dataclasses import dataclass

from agentic_evals.model.findings import Source, SourceKind
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.texts import Text


@dataclass(frozen=True)
class Spot:
    text: Text
    start: int
    end: int
    how: SourceKind
    is_guess: bool = False
    tag: Tag | None = None
    """The tag that it is, or whose class it is."""

    @classmethod
    def of(cls, tag: Tag, how: SourceKind, is_guess: bool = False) -> Spot:
        return cls(tag.text, tag.start, tag.end, how, is_guess, tag)

    @property
    def content(self) -> str:
        return self.text.content[self.start : self.end]

    def source(self, declaration: str = "") -> Source:
        line, column = self.text.position(self.start)
        return Source(
            file=self.text.name,
            line=line + 1,
            column=column + 1,
            how=self.how,
            is_guess=self.is_guess,
            declaration=declaration,
            lines=self.content.count("\n") + 1,
            component=self.tag.component if self.tag else "",
        )
