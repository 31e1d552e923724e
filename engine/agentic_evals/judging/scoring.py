"""A rubric as a model reads it, and the scores that it must give back."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema, create_model

from agentic_evals.llm.replies import Words
from agentic_evals.model.rubrics import CriterionScore, Rubric, Score

_SCORE_SCHEMA = {
    "anyOf": [{"type": "integer", "minimum": 1, "maximum": 10}, {"type": "null"}],
    "description": "1 to 10, or null if the criterion does not apply",
}


class _Mark(BaseModel):
    """The reason comes before the number, so that the number follows from it."""

    evidence: Annotated[str, Words(240, "what you see that decides it, in one sentence")]
    fix: Annotated[str, Words(200, "the one change that would raise it most, or empty")] = ""
    score: Annotated[Score | None, WithJsonSchema(_SCORE_SCHEMA)]


def marks_shape(rubric: Rubric, mark: type[BaseModel] = _Mark) -> type[BaseModel]:
    fields: dict[str, Any] = {
        f"criterion_{index}": (mark, Field(alias=criterion.id))
        for index, criterion in enumerate(rubric.criteria)
    }
    return create_model("Marks", **fields)


def scores_of(marks: BaseModel, rubric: Rubric) -> tuple[CriterionScore, ...]:
    return tuple(
        CriterionScore(
            id=criterion.id, name=criterion.name, weight=criterion.weight, **mark.model_dump()
        )
        for criterion, (_, mark) in zip(rubric.criteria, marks, strict=True)
    )


def rubric_text(rubric: Rubric, prefix: str = "") -> str:
    sections = [f"# Rubric: {rubric.name}", rubric.brief]
    for criterion in rubric.criteria:
        facts = f"id {prefix}{criterion.id}, weight {criterion.weight:g}"
        sections.append(f"## {criterion.name} ({facts})\n{criterion.guide}")
    if rubric.anchors:
        sections.append(f"## A score of 9 or 10\n{rubric.anchors.high}")
        sections.append(f"## A score of 1 to 3\n{rubric.anchors.low}")
    for example in rubric.examples:
        heading = f"## An example that scores {example.score:g}"
        sections.append(f"{heading}\n{example.artifact}\n{example.note}".strip())
    if rubric.ignore:
        sections.append(f"## Do not report\n{rubric.ignore}")
    return "\n\n".join(filter(None, sections))
