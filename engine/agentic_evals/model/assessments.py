"""A text's scores against a rubric, and the rounds of improving one. Their fields are public."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from agentic_evals.model.rubrics import CriterionScore
from agentic_evals.model.spending import Estimate, Spend
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, Prose

LONGEST_TEXT = 100_000
MAX_CHECKS = 50
MAX_ROUNDS = 10
MAX_SAMPLES = 9

Stop = Literal[
    "threshold",
    "max_rounds",
    "no_improvement",
    "cost_cap",
    "model_failed",
    "no_model",
    "dry_run",
    "needs_confirm",
]


class Check(Frozen, extra="forbid"):
    name: Annotated[str | None, Field(max_length=200)] = None
    pattern: Annotated[str, Field(min_length=1, max_length=1000)]
    flags: Annotated[str, Field(max_length=8)] = "i"


class Checked(Frozen):
    model_config = ConfigDict(serialize_by_alias=True)

    name: Line
    passes: bool = Field(serialization_alias="pass")
    note: Line | None = None


class Marked(CriterionScore):
    spread: float | None = None
    """Over repeated samples, from the lowest score to the highest."""


class Assessment(Frozen):
    rubric: Line
    overall: float | None
    criteria: tuple[Marked, ...]
    checks: tuple[Checked, ...]
    summary: Line
    unscored: Line | None = None
    """Why there is no score, and what to do about it."""
    samples: int | None = None
    spread: float | None = None
    notes: tuple[Line, ...] = ()
    model: Line | None = None
    spend: Spend | None = None

    def reaches(self, threshold: float) -> bool:
        is_checked = all(check.passes for check in self.checks)
        return is_checked and self.overall is not None and self.overall >= threshold


class Best(Frozen):
    round: int
    artifact: Prose
    overall: float
    summary: Line


class Round(Best):
    criteria: tuple[Marked, ...]
    checks: tuple[Checked, ...]


class Iteration(Frozen):
    brief: Prose
    threshold: float
    rounds: tuple[Round, ...]
    best: Best | None
    reached_bar: bool
    stopped: Stop
    reason: Line
    """Why it stopped, in words."""
    unjudged: Prose | None = None
    """A last draft that was paid for, and that could not be scored."""
    estimate: Estimate | None = None
    spend: Spend | None = None
