"""The answers: a section for each question."""

import re
from collections.abc import Sequence
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import printable
from agentic_evals.reports.markdown_escaping import code
from agentic_evals.texts.answer_files.lines import (
    QUESTION,
    SET,
    Entry,
    Label,
    Line,
    label_of,
    lines_of,
    next_text,
    titled,
)

_CALL = re.compile(r"\*\*Call:\*\* (`+)(.+)\1")


def read_answers(path: Path) -> list[Entry]:
    lines = lines_of(path, "Name the answers, or make them with agentic-evals answers collect.")
    headings = _headings(lines)
    entries: list[Entry] = []
    current, own = None, None
    for index, (text, where, in_code) in enumerate(lines):
        label = label_of(text)
        if label and own and current == "answer" and _is_only_a_word(label, own, in_code):
            label = None
        name = label.name if label else None
        if heading := headings.get(index):
            entries.append(Entry(where, int(heading["number"])))
            entries[-1].fields["question"], current = [titled(heading["rest"])], None
        elif label and name == "question" and (not headings or (entries and not current)):
            if not headings:
                entries.append(Entry(where, label.number))
            entries[-1].fields[current := "question"] = [label.rest]
        elif label and name == "answer" and entries and "answer" not in entries[-1].fields:
            entries[-1].fields[current := "answer"], own = [label.rest], label
        elif current == "answer" and (name == "source" or (_is_set(text) and not in_code)):
            current = "source"
        elif current == "source" and (call := _CALL.fullmatch(text)):
            entries[-1].fields.setdefault("calls", []).append(call[2].strip())
        elif current in ("question", "answer"):
            entries[-1].fields[current].append(text.removeprefix("\\") if _acts(text) else text)
    if not any("answer" in entry.fields for entry in entries):
        raise BadInput(
            f"{path} has no answers.",
            'Under each "## Question N", write "**Question:**" and then "**Answer:**".',
        )
    return entries


def section(number: int, question: str, answer: str, source: str, calls: Sequence[str] = ()) -> str:
    """A line that would be read as a heading or a label is escaped, and is read back as it was."""

    def escaped(text: str) -> str:
        return "\n".join("\\" * _acts(line) + line for line in printable(text).split("\n"))

    first, ending, rest = question.partition("\n")
    return (
        f"## Question {number}\n\n**Question:** {first}{ending}{escaped(rest)}\n\n"
        f"**Answer:**\n{escaped(answer)}\n\n**Source:** {source}\n"
    ) + "".join(f"\n**Call:** {code(call)}\n" for call in calls)


def _acts(line: str) -> bool:
    text = line.lstrip("\\").replace("\u200b", "").rstrip()
    is_marker = re.match(r"[<>]{7}", text)
    return bool(label_of(text) or QUESTION.fullmatch(text) or _is_set(text) or is_marker)


def _is_set(text: str) -> bool:
    return text.startswith("#") and bool(SET.fullmatch(text))


def _is_only_a_word(label: Label, own: Label, in_code: bool) -> bool:
    """Within an answer, a label that is less marked than the answer's own."""
    return label.is_word_within(own) or (not label.is_marked and (own.is_marked or in_code))


def _headings(lines: list[Line]) -> dict[int, re.Match[str]]:
    """One that a label follows counts anywhere, since an answer may leave a fence open."""
    found, level = dict[int, re.Match[str]](), None
    for index, line in enumerate(lines):
        if heading := QUESTION.fullmatch(line.text):
            label, mark = label_of(next_text(lines, index)), (heading["mark"] or "").strip()
            is_followed = label and label.name in (
                "question",
                *((["answer"]) if not line.in_code else []),
            )
            is_alike = mark == level or (not found and heading["rest"][:1] in ("", ":", "*", "."))
            if is_followed or (mark and is_alike and not line.in_code):
                found[index], level = heading, level or mark
    return found
