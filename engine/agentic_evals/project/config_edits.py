"""Saving a setting in .evals/config.json, with the user's comments and layout left as they are."""

import json
from collections.abc import Sequence
from typing import Any

from agentic_evals.model.errors import BadInput
from agentic_evals.project import jsonc
from agentic_evals.project.config import Config
from agentic_evals.project.files import write_atomically
from agentic_evals.project.jsonc_places import members, with_members
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import SettingsFile

Value = float | str | list[str] | None


def save_setting(project: Project, path: Sequence[str], value: Value) -> None:
    """A list is added to the one that is there, and any other value replaces the old one."""
    if not project.holds(project.config_file):
        raise BadInput(
            f"{project.config_file} is not within a project, so nothing was saved.",
            "Start agentic-evals in the project's folder.",
        )
    file = SettingsFile.at(project.config_file)
    file.read(Config)
    text = file.text
    if not jsonc.plain(text).strip():
        text += "{}\n" if text.endswith("\n") or not text else "\n{}\n"
    edited = SettingsFile(file.path, _with_setting(text, file.data or {}, path, value))
    edited.read(Config)
    start = file.path.read_bytes()[:4] if file.text else b""
    write_atomically(file.path, edited.text.encode(json.detect_encoding(start)))


def _with_setting(text: str, data: Any, path: Sequence[str], value: Any) -> str:
    for depth, key in enumerate(path):
        if key not in data:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return with_members(text, path[:depth], {key: value})
        data = data[key]
    old = next(member for member in members(text, path[:-1])[0] if member.step == path[-1])
    if isinstance(value, list):
        listed = data if isinstance(data, list) else [data]
        if not (new := [item for item in value if item not in listed]):
            return text
        written = text[old.value : old.end]
        if "\n" in written or written != jsonc.without_comments(written):
            return with_members(text, path, new)
        value = [*listed, *new]
    return text[: old.value] + json.dumps(value, ensure_ascii=False) + text[old.end :]
