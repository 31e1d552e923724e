"""Pairing each question with its answer and its key: by number, else by position."""

from itertools import pairwise
from pathlib import Path

from agentic_evals.model.answers import Pair
from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import count, one_line, shorten
from agentic_evals.texts.answer_files.answers import read_answers
from agentic_evals.texts.answer_files.key import read_key
from agentic_evals.texts.answer_files.lines import Entry, wording
from agentic_evals.texts.answer_files.questions import read_questions

_Joined = dict[int, Entry]


def read_pairs(questions: Path, answers: Path, key: Path) -> tuple[list[Pair], list[str]]:
    """With warnings."""
    asked = {each.number or 0: each for each in read_questions(questions)}
    given, expected = (
        _answers(asked, read_answers(answers), answers),
        _key(asked, read_key(key), key),
    )
    pairs, warnings = [], []
    for number, question in asked.items():
        answer, entry = given.get(number), expected[number]
        for other in (each for each in (answer, entry) if each and _differs(each, question)):
            warnings.append(
                f"Question {number} is worded otherwise at {other.where}: {_said(other)}"
            )
        pairs.append(
            Pair(
                number=number,
                question=question.text("question"),
                answer=answer.text("answer") if answer else "",
                expected=entry.text("expected"),
                set=entry.set,
                calls=tuple(answer.fields.get("calls", ())) if answer else (),
            )
        )
    return pairs, warnings


def _answers(asked: _Joined, entries: list[Entry], path: Path) -> _Joined:
    numbers = {wording(entry.text("question")): number for number, entry in asked.items()}
    worded = {numbers.get(wording(entry.text("question")), 0): entry for entry in entries}
    # With some missing, the rest may have been counted off anew, so their wording tells best.
    if len(worded) == len(entries) < len(asked) == len(numbers) and 0 not in worded:
        return worded
    if numbered := _by_number(entries):
        for number in sorted(numbered.keys() - asked.keys()):
            raise BadInput(
                f"{numbered[number].where} answers question {number}, which does not exist.",
                "Check that the answers are to these questions.",
            )
        return numbered
    if len({entry.number for entry in entries}) > 1:
        for one, other in (pair for pair in pairwise(entries) if pair[0].number == pair[1].number):
            raise BadInput(f"{one.where} and {other.where} have one number.", "Keep one of them.")
    if len(entries) == len(asked):
        return dict(zip(asked, entries, strict=True))
    raise _mismatch(asked, entries, f"{path} has {count(len(entries), 'answer')}")


def _key(asked: _Joined, entries: list[Entry], path: Path) -> _Joined:
    numbered = _by_number(entries)
    if numbered.keys() == asked.keys():
        return numbered
    if len(entries) == len(asked) and (numbered.keys().isdisjoint(asked) or 0 in numbered):
        return dict(zip(asked, entries, strict=True))
    for number in sorted(asked.keys() - numbered.keys() if numbered else ()):
        raise BadInput(
            f"{path} has no entry for question {number}, which is at {asked[number].where}.",
            "Add one, or correct the numbers.",
        )
    raise _mismatch(asked, entries, f"{path} has {count(len(entries), 'expected answer')}")


def _by_number(entries: list[Entry]) -> _Joined:
    """Empty unless each has a number of its own."""
    numbered = {entry.number: entry for entry in entries if entry.number is not None}
    return numbered if len(numbered) == len(entries) else {}


def _mismatch(asked: _Joined, entries: list[Entry], has: str) -> BadInput:
    questions = list(asked.values())
    differing = (pair for pair in zip(questions, entries, strict=False) if _differs(*pair[::-1]))
    if first := next(differing, None):
        place = f"They part at {first[0].where} and {first[1].where}."
    else:
        longer = max(questions, entries, key=len)
        place = (
            f"The first with no partner is at {longer[min(len(questions), len(entries))].where}."
        )
    message = f"{has}, for {count(len(asked), 'question')}. {place}"
    return BadInput(message, "Add what is missing there, or remove what is extra.")


def _differs(entry: Entry, question: Entry) -> bool:
    own = wording(entry.text("question"))
    return bool(own) and own != wording(question.text("question"))


def _said(entry: Entry) -> str:
    return f'"{shorten(one_line(entry.text("question")), 100)}"'
