"""A stretch of one of the project's files."""

from dataclasses import dataclass
from typing import Literal

from agentic_evals.model.findings import Source
from agentic_evals.project.texts import Text


@dataclass(frozen=True)
class Spot:
    text: Text
    start: int
    end: int
    how: Literal["style", "markup", "search"]
    is_guess: bool = False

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
        )
