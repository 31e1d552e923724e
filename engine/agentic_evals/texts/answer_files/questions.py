"""The questions: the items of a list."""

import re
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.texts.answer_files.lines import MAX_QUESTIONS, RULE, Entry, lines_of, unescaped

_ITEM = re.compile(r"(\s*)(?:[-*+•]|(\d{1,6})\\?[.)])\s+(\S.*)")


def read_questions(path: Path) -> list[Entry]:
    """They keep their own numbers if those rise, and are counted off if not."""
    entries: list[Entry] = []
    depth, is_open, follows = None, False, False
    for text, where, in_code in lines_of(path, "Name the questions with --questions."):
        item = None if in_code or RULE.fullmatch(text) else _ITEM.fullmatch(text.expandtabs(4))
        if item and (depth is None or not is_open or len(item[1]) < depth + 2):
            number = int(item[2]) if item[2] else None
            entries.append(Entry(where, number, fields={"question": [item[3]]}))
            depth, is_open = len(item[1]), True
        elif not in_code and (text.lstrip().startswith(("#", "<!--")) or RULE.fullmatch(text)):
            is_open = False
        elif is_open and (follows or in_code or not text[:1].strip()):
            entries[-1].fields["question"].append(text.strip())
        else:
            is_open = False
        follows = bool(text)
    if not entries:
        raise BadInput(f"{path} has no questions.", 'Write each on a line that begins with "- ".')
    if len(entries) > MAX_QUESTIONS:
        raise BadInput(f"{path} has {len(entries)} questions.", f"Keep to {MAX_QUESTIONS}.")
    numbers = [each.number or 0 for each in entries]
    are_own = all(numbers) and numbers == sorted(set(numbers))
    for position, entry in enumerate(entries, 1):
        entry.number = entry.number if are_own else position
        entry.fields["question"] = [unescaped(entry.text("question"))]
    return entries
