"""Questions with their answers and their key, and the grades that those earn."""

from functools import cached_property
from math import comb
from statistics import fmean
from typing import Literal

from agentic_evals.model.spending import Spend
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, Prose

QUESTIONS = "EVALUATION_SET_1.md"
ANSWERS = "EVALUATION_SET_1_OUTPUT.md"
KEY = "EVALUATION_SET_1_ANSWER_KEY.md"
BANDS = (
    (10, 10, "the same meaning"),
    (8, 9, "minor differences"),
    (6, 7, "the key ideas"),
    (4, 5, "large gaps"),
    (2, 3, "little that is right"),
    (0, 1, "wrong"),
)
"""Out of 10."""

_CRITICAL = 3
_SIGNIFICANCE = 0.05


class Pair(Frozen):
    number: int
    question: Prose
    answer: Prose
    """Empty if there is none."""
    expected: Prose
    set: Line = ""
    calls: tuple[Line, ...] = ()
    """Those that the server's tools received, if `collect` made them."""


class Scale(Frozen):
    top: int = 10
    threshold: float = 6

    def out_of_ten(self, score: float) -> float:
        return score * 10 / self.top

    def band_of(self, score: float) -> str:
        return next(words for low, _, words in BANDS if self.out_of_ten(score) >= low)

    @property
    def bands(self) -> dict[str, str]:
        """For each that the scale has, its whole scores, such as 8-9."""
        spans: dict[str, list[int]] = {}
        for score in range(self.top, -1, -1):
            spans.setdefault(self.band_of(score), []).append(score)
        return {w: f"{s[-1]}-{s[0]}" if len(s) > 1 else str(s[0]) for w, s in spans.items()}


class Grade(Frozen):
    question_num: int
    question: Prose
    set: Line
    score: float | None = None
    reason: Line
    verdict: Literal["pass", "fail", "unscored"]
    previous: float | None = None
    """Its score at the last grading, on this scale."""
    calls: tuple[Line, ...] = ()

    @property
    def change(self) -> float:
        return 0 if self.score is None or self.previous is None else self.score - self.previous


class Tally(Frozen):
    name: Line
    total: int
    passed: int
    unscored: int
    average: float | None = None
    """Of those that were scored."""
    pass_rate: float
    """In per cent, of all of them."""

    @classmethod
    def of(cls, name: str, grades: list[Grade]) -> "Tally":
        scores = [grade.score for grade in grades if grade.score is not None]
        passed = sum(grade.verdict == "pass" for grade in grades)
        return cls(
            name=name,
            total=len(grades),
            passed=passed,
            unscored=len(grades) - len(scores),
            average=round(fmean(scores), 2) if scores else None,
            pass_rate=round(100 * passed / len(grades), 1),
        )


class Grading(Frozen):
    scale: Scale
    grades: tuple[Grade, ...]
    judge: Line | None = None
    least_pass_rate: float | None = None
    warnings: tuple[Line, ...] = ()
    files: tuple[str, ...] = ()
    spend: Spend | None = None

    @cached_property
    def whole(self) -> Tally:
        return Tally.of("All", list(self.grades))

    @property
    def sets(self) -> list[Tally]:
        names = dict.fromkeys(grade.set for grade in self.grades)
        tallies = (
            Tally.of(n or "In no set", [g for g in self.grades if g.set == n]) for n in names
        )
        return list(tallies) if any(names) else []

    @property
    def by_band(self) -> dict[str, int]:
        bands = [self.scale.band_of(g.score) for g in self.grades if g.score is not None]
        return {f"{span} ({words})": bands.count(words) for words, span in self.scale.bands.items()}

    @property
    def critical(self) -> list[Grade]:
        return [
            grade
            for grade in self.grades
            if grade.score is not None and self.scale.out_of_ten(grade.score) <= _CRITICAL
        ]

    @property
    def better(self) -> list[Grade]:
        return [grade for grade in self.grades if grade.change > 0]

    @property
    def worse(self) -> list[Grade]:
        return [grade for grade in self.grades if grade.change < 0]

    @property
    def is_within_noise(self) -> bool | None:
        """By a two-sided sign test of the scores that rose and fell. None with none to compare."""
        if all(grade.previous is None or grade.score is None for grade in self.grades):
            return None
        fewer, more = sorted((len(self.better), len(self.worse)))
        as_lopsided = 2 * sum(comb(fewer + more, number) for number in range(fewer + 1))
        return bool(as_lopsided / 2 ** (fewer + more) >= _SIGNIFICANCE)

    @property
    def gate(self) -> Literal["passing", "failing", "incomplete"]:
        if self.whole.unscored or not self.judge:
            return "incomplete"
        is_below = 100 * self.whole.passed < (self.least_pass_rate or 0) * self.whole.total
        return "failing" if is_below else "passing"


class LastScores(Frozen):
    """What is remembered of gradings: by question, its latest score out of 10."""

    scores: dict[str, float] = {}
