"""A finding's editable fields as a text for $EDITOR, and back."""

import re
from pathlib import Path
from typing import Any

from textual.app import App

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding
from agentic_evals.model.session import Edit
from agentic_evals.model.terms import EFFORTS, SEVERITIES
from agentic_evals.model.text import suggest
from agentic_evals.project.files import write_atomically
from agentic_evals.project.user_files import read_text
from agentic_evals_tui import desktop

_FIELDS = ("title", "severity", "effort", "labels")
_CHOICES = {"severity": SEVERITIES, "effort": EFFORTS}
_SECTION = re.compile(r"^[ \t]*--- *(description|fix) *---[ \t]*$", re.MULTILINE | re.IGNORECASE)


def in_editor(app: App[Any], path: Path, finding: Finding) -> Edit:
    """The file stays until it has been understood, so that a slip loses no typing."""
    if not path.exists():
        write_atomically(path, to_text(finding).encode())
    failure = desktop.run_editor(app, path)
    text = read_text(path)
    if failure:
        if text == to_text(finding):
            path.unlink()
        raise BadInput(failure, "Set $EDITOR, or edit in place with e.")
    try:
        edit = from_text(text, finding)
    except BadInput as slip:
        raise BadInput(slip.message, f"{slip.remedy} E opens your text again.") from None
    path.unlink(missing_ok=True)
    return edit


def to_text(finding: Finding) -> str:
    return (
        f"title: {finding.title}\n"
        f"severity: {finding.severity}\n"
        f"effort: {finding.effort}\n"
        f"labels: {', '.join(finding.labels)}\n\n"
        f"--- description ---\n{finding.description}\n\n"
        f"--- fix ---\n{finding.fix}\n"
    )


def from_text(text: str, finding: Finding) -> Edit:
    head, *sections = _SECTION.split(text.replace("\r\n", "\n"))
    values = {name.lower(): body for name, body in zip(sections[::2], sections[1::2], strict=True)}
    for number, line in enumerate(head.split("\n"), 1):
        name, colon, value = line.partition(":")
        name = name.strip().lower()
        if colon and name in _FIELDS:
            values[name] = value
        elif line.strip():
            raise BadInput(f"Line {number} is not a field.", suggest(name, _FIELDS))
    return changes(values, finding)


def changes(typed: dict[str, str], finding: Finding) -> Edit:
    """The edit that holds only what differs from the finding."""
    values: dict[str, Any] = {name: value.strip() for name, value in typed.items()}
    if values.get("title") == "":
        raise BadInput("A finding needs a title.", "Type one.")
    for name in _CHOICES.keys() & values.keys():
        values[name] = values[name].lower()
        if values[name] not in _CHOICES[name]:
            raise BadInput(f'"{values[name]}" is no {name}.', suggest(values[name], _CHOICES[name]))
    if "labels" in values:
        values["labels"] = tuple(filter(None, map(str.strip, values["labels"].split(","))))
    return Edit(
        **{name: value for name, value in values.items() if value != getattr(finding, name)}
    )
