"""Rubrics, for pages and for texts alike, and the scores that they give."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Annotated

from pydantic import Field

from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, Prose

Score = Annotated[float, Field(ge=1, le=10, allow_inf_nan=False)]


class Criterion(Frozen, extra="forbid"):
    id: Annotated[str, Field(pattern=r"^[\w-]+$")]
    name: Annotated[Line, Field(min_length=1)]
    weight: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1
    guide: Annotated[Prose, Field(min_length=1)]


class Anchors(Frozen, extra="forbid"):
    high: Prose
    low: Prose


class Example(Frozen, extra="forbid"):
    score: Score
    artifact: Prose
    note: Prose = ""


class Rubric(Frozen, extra="forbid"):
    name: Annotated[Line, Field(min_length=1)]
    criteria: Annotated[tuple[Criterion, ...], Field(min_length=1)]
    anchors: Anchors | None = None
    examples: tuple[Example, ...] = ()
    brief: Prose = ""
    """Whose view the judge takes."""
    ignore: Prose = ""
    """What is not to be reported."""
    knowledge: tuple[Line, ...] = ()


class CriterionScore(Frozen):
    id: str
    name: Line
    weight: float
    score: Score | None
    """None where the criterion does not apply."""
    evidence: Line
    fix: Line

    @property
    def summary(self) -> str:
        score = "does not apply" if self.score is None else f"{self.score:g}"
        return f"{self.name}: {score}. {self.evidence}" + (f" Fix: {self.fix}" if self.fix else "")


class Scorecard(Frozen):
    """One rubric on one page. With no criteria it is unscored, for the reason given."""

    agent: str
    rubric: str
    name: Line
    url: Line
    criteria: tuple[CriterionScore, ...] = ()
    reason: Line | None = None

    @property
    def overall(self) -> float | None:
        return weighted_mean(self.criteria)


def weighted_mean(criteria: Iterable[CriterionScore]) -> float | None:
    """To one decimal, with a half rounded up."""
    scored = [(score.score, score.weight) for score in criteria if score.score is not None]
    return int(fmean(*zip(*scored, strict=True)) * 10 + 0.5 + 1e-9) / 10 if scored else None


def mean_scores(cards: Iterable[Scorecard]) -> dict[str, float | None]:
    """By rubric, over the pages that were scored."""
    by_rubric: dict[str, list[float]] = {}
    for card in cards:
        scores = by_rubric.setdefault(card.rubric, [])
        if card.overall is not None:
            scores.append(card.overall)
    return {name: round(fmean(each), 1) if each else None for name, each in by_rubric.items()}


def shown_score(score: float | None) -> str:
    return "unscored" if score is None else f"{score:.1f}"


def score_lines(cards: Sequence[Scorecard]) -> list[str]:
    """A line for each rubric: its mean, and its weakest criterion with the way to raise it."""
    lines = []
    for rubric, mean in mean_scores(cards).items():
        own = [card for card in cards if card.rubric == rubric]
        line = f"{own[0].name}: {shown_score(mean)}"
        scored = sum(card.overall is not None for card in own)
        if 0 < scored < len(own):
            line += f", on {scored} of {len(own)} pages"
        marks = [(score, card) for card in own for score in card.criteria if score.score]
        if marks:
            mark, card = min(marks, key=lambda pair: pair[0].score or 0)
            where = f" on {card.url}" if len(own) > 1 else ""
            line += f". Lowest is {mark.name}{where}, at {mark.score:g}: {mark.evidence}"
        lines.append(line)
    return lines
