"""The answers: a section for each question."""

import re
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.project.answer_files.lines import Entry, label_of, lines_of, next_text

_HEADING = re.compile(
    r"\s*(?P<mark>#{1,6}\s*)?(?P<bold>[*_]*)(?:question|q)\s*#?\s*(?P<number>\d+)\b(?P<rest>.*)",
    re.IGNORECASE,
)


def read_answers(path: Path) -> list[Entry]:
    lines = lines_of(path, "Name the answers, or make them with agentic-evals answers collect.")
    has_headings = any(
        _number(line.text, next_text(lines, n), line.in_code) for n, line in enumerate(lines)
    )
    entries: list[Entry] = []
    current, is_marked = None, False
    for index, (text, where, in_code) in enumerate(lines):
        label = label_of(text)
        # Within an answer, a label that is less marked than its own is only a word.
        if (
            label
            and current == "answer"
            and (is_marked > label.is_marked or in_code > label.is_marked)
        ):
            label = None
        name = label.name if label else None
        if number := _number(text, next_text(lines, index), in_code):
            entries.append(Entry(where, number))
            current = None
        elif label and name == "question" and (not has_headings or (entries and not current)):
            if not has_headings:
                entries.append(Entry(where, label.number))
            entries[-1].fields[current := "question"] = [label.rest]
        elif label and name == "answer" and entries and "answer" not in entries[-1].fields:
            entries[-1].fields[current := "answer"], is_marked = [label.rest], label.is_marked
        elif name == "source" and current == "answer":
            current = "source"
        elif current in ("question", "answer"):
            entries[-1].fields[current].append(text)
    if not any("answer" in each.fields for each in entries):
        raise BadInput(
            f"{path} has no answers.",
            'Under each "## Question N", write "**Question:**" and then "**Answer:**".',
        )
    return entries


def section(number: int, question: str, answer: str, source: str) -> str:
    """A line of the answer that would open another section is escaped."""
    answer = re.sub(r"(?im)^(?=\s*(#+\s*)?[*_]*(question|q)\s*#?\s*\d|[<>]{7})", r"\\", answer)
    return (
        f"## Question {number}\n\n**Question:** {question}\n\n**Answer:**\n{answer}\n\n"
        f"**Source:** {source}\n"
    )


def _number(text: str, following: str, in_code: bool) -> int | None:
    """A heading that a label follows counts anywhere, since an answer may leave a fence open."""
    if not (found := _HEADING.fullmatch(text)):
        return None
    label = label_of(following)
    is_bare = found["mark"] and not in_code and not found["rest"].strip(" *_:.#")
    is_followed = label and label.name in (("question",) if in_code else ("question", "answer"))
    return int(found["number"]) if is_bare or is_followed else None
