"""Reading and editing .evals/audit.json, which holds what people answered."""

from collections.abc import Mapping
from pathlib import Path

from agentic_evals.model.audit import Answer, Answers
from agentic_evals.project.entry_files import EntryFile

_MEGABYTES = 10


def read(path: Path) -> Answers:
    """Of two answers to one question, as a merge may leave, a no stands."""
    file = EntryFile.at(path, "answers", _MEGABYTES)
    answers = file.entries(Answer)
    return {each.question: each for each in sorted(answers, key=lambda each: each.answer == "no")}


def change(path: Path, answers: Mapping[str, Answer | None]) -> None:
    """By question. None takes an answer back."""
    file = EntryFile.at(path, "answers", _MEGABYTES)
    old = [index for index, each in enumerate(file.entries(Answer)) if each.question in answers]
    file.change(
        old,
        [each.model_dump(mode="json", exclude_defaults=True) for each in answers.values() if each],
    )
