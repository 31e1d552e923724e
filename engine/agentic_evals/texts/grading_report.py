"""A grading as its results file, and as public JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from agentic_evals.model.answers import Grade, Grading, Pair, Tally
from agentic_evals.model.text import one_line
from agentic_evals.reports.json_report import SCHEMA


def comparison(pairs: Sequence[Pair]) -> str:
    rows = [
        {
            "question_num": pair.number,
            "question": pair.question,
            "mcp_answer": pair.answer,
            "expected_answer": pair.expected,
        }
        for pair in pairs
    ]
    return json.dumps(rows, indent=2, ensure_ascii=False) + "\n"


def headline(grading: Grading) -> list[str]:
    whole, scale = grading.whole, grading.scale
    average = "none" if whole.average is None else f"{whole.average:.2f}/{scale.top}"
    scored = (f", of the {whole.total - whole.unscored} that were scored") if whole.unscored else ""
    passed = f"{whole.passed}/{whole.total}"
    lines = [
        f"Average score: {average}{scored}",
        f"Pass rate: {whole.pass_rate:g}% ({passed} at {scale.threshold:g} or more)",
    ]
    lines += ([f"Unscored: {whole.unscored}, which do not pass"]) if whole.unscored else []
    if grading.least_pass_rate is not None:
        lines.append(f"Gate of {grading.least_pass_rate:g}%: {grading.gate}")
    return lines


def breakdown(grading: Grading) -> Iterator[tuple[str, list[str]]]:
    """Headings with their lines."""
    top = grading.scale.top
    yield "By band", [f"{band}: {number}" for band, number in grading.by_band.items()]
    if grading.sets:
        yield "By set", [_of_set(tally) for tally in grading.sets]
    critical = [f"{_name(grade)} ({_score(grade, top)})" for grade in grading.critical]
    yield "Critical failures", critical or ["None"]
    if any(grade.previous is not None for grade in grading.grades):
        changes = [
            f"{word}: {_name(grade)} ({grade.previous:g} → {grade.score:g})"
            for word, grades in (("Worse", grading.worse), ("Better", grading.better))
            for grade in grades
        ]
        yield "Since the last grading", [*changes, _trend(grading)]
    if grading.warnings:
        yield "Warnings", list(grading.warnings)


def _trend(grading: Grading) -> str:
    better, worse = len(grading.better), len(grading.worse)
    if not (better or worse):
        return "No score has changed"
    verdict = "within the noise" if grading.is_within_noise else "beyond the noise"
    return f"{better} better and {worse} worse, which is {verdict}"


def results(grading: Grading) -> str:
    each_question = [
        f"{_name(grade)}\n    Score: {_score(grade, grading.scale.top)}"
        f"\n    Reason: {grade.reason}\n    Verdict: {grade.verdict.upper()}"
        + "".join(f"\n    Call: {call}" for call in grade.calls)
        for grade in grading.grades
    ]
    blocks = ["\n".join([*headline(grading), f"Judge: {grading.judge}"])]
    for heading, lines in (*breakdown(grading), ("Each question", each_question)):
        blocks.append("\n".join([heading, *(f"  {line}" for line in lines)]))
    return "\n\n".join(blocks) + "\n"


def json_grading(grading: Grading) -> dict[str, Any]:
    def numbers(grades: list[Grade]) -> list[int]:
        return [grade.question_num for grade in grades]

    return {
        "schema": SCHEMA,
        "gate": grading.gate,
        **grading.whole.model_dump(exclude={"name"}),
        "scale": grading.scale.top,
        "threshold": grading.scale.threshold,
        "judge": grading.judge,
        "bands": grading.by_band,
        "sets": [tally.model_dump() for tally in grading.sets],
        "critical": numbers(grading.critical),
        "better": numbers(grading.better),
        "worse": numbers(grading.worse),
        "within_noise": grading.is_within_noise,
        "warnings": list(grading.warnings),
        "files": list(grading.files),
        "spend": grading.spend and grading.spend.model_dump(),
        "questions": [grade.model_dump() for grade in grading.grades],
    }


def _name(grade: Grade) -> str:
    return f"Q{grade.question_num}: {one_line(grade.question)}"


def _score(grade: Grade, top: int) -> str:
    return "none" if grade.score is None else f"{grade.score:g}/{top}"


def _of_set(tally: Tally) -> str:
    average = "" if tally.average is None else f"average {tally.average:.2f}, "
    return f"{tally.name}: {average}{tally.passed}/{tally.total} pass"
