"""Giving a project its .evals/ folder. Nothing that is there is ever overwritten."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import suggest
from agentic_evals.project.commands import Commands
from agentic_evals.project.config import Config
from agentic_evals.project.files import write_atomically
from agentic_evals.project.flow_files import Flow
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import Settings
from agentic_evals.project.shipped import documents, shipped

_STARTER = Path(__file__).parents[1] / "starter"
_EXAMPLES = "*example*"


def write_starter(project: Project, copies: Sequence[str] = ()) -> dict[str, bool]:
    """For each file, by its path from the project, whether it was created."""
    contents = _copies(copies) or _starter(project)
    paths = {own_file(project, name): data for name, data in contents.items()}
    created = {}
    for path, data in paths.items():
        is_new = created[path.relative_to(project.folder).as_posix()] = not os.path.lexists(path)
        if is_new:
            write_atomically(path, data)
    return created


def own_file(project: Project, name: str) -> Path:
    path = project.folder / ".evals" / name
    if not project.holds(path.parent):
        raise BadInput(f"{path.parent} is not within a project.", "Name the project's folder.")
    return path


def schema_of(model: type[Settings]) -> dict[str, Any]:
    schema = model.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string"}
    # The last two are VS Code's.
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | schema | {"allowComments": True, "allowTrailingCommas": True}


def _starter(project: Project) -> dict[str, bytes]:
    """Examples that were deleted after an earlier init do not come back."""
    is_again = (project.folder / ".evals" / "plugins" / "README.md").exists()
    files = (path for path in sorted(_STARTER.rglob("*")) if path.is_file())
    contents = {
        path.relative_to(_STARTER).as_posix(): path.read_bytes()
        for path in files
        if path.suffix != ".pyc" and not (is_again and path.match(_EXAMPLES))
    }
    for name, model in (("config", Config), ("commands", Commands), ("flow", Flow)):
        contents[f"{name}.schema.json"] = json.dumps(schema_of(model), indent=2).encode() + b"\n"
    return contents


def _copies(names: Sequence[str]) -> dict[str, bytes]:
    sources = {
        f"{folder}/{name}.md".replace("knowledge/deliberation", "deliberation"): (name, path)
        for folder in ("rubrics", "knowledge")
        for name, path in documents(shipped(folder), ".md").items()
    }
    contents: dict[str, bytes] = {}
    for wanted in (name.strip().lower().removesuffix(".md") for name in names):
        found = [own for own in sources if wanted == "all" or f"/{own}".endswith(f"/{wanted}.md")]
        if not found:
            known = ["all", *(name for name, _ in sources.values())]
            raise BadInput(f"There is no built-in {wanted}.", suggest(wanted, known))
        contents |= {own: sources[own][1].read_bytes() for own in found}
    return contents
