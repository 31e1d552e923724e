"""Writing a new eval into a project, ready to run and turned on in its config."""

import json
import keyword
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any, TypeVar

from pydantic import ValidationError

from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.errors import BadInput
from agentic_evals.model.terms import AGENTS, Severity
from agentic_evals.model.text import one_line, suggest
from agentic_evals.project import jsonc
from agentic_evals.project.commands import Command
from agentic_evals.project.files import write_atomically
from agentic_evals.project.jsonc_places import with_members
from agentic_evals.project.library import Library
from agentic_evals.project.plugin_files import JudgedPlugin
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import Settings, SettingsFile, slug
from agentic_evals.services.init import own_file
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for

Checked = TypeVar("Checked", bound=Settings)

SAMPLE_PATTERN = r"\bTODO\b"
_OWN_TEXT = (
    'Array.from(element.childNodes, (node) => node instanceof Text ? node.data : " ").join("")'
)
_TAKEN = ("json", "measured", "re", "script")
_PLUGIN = Path(__file__).with_name("plugin.py.template")


@dataclass(frozen=True)
class Scaffolded:
    eval_id: str
    files: list[str]
    needs_trust: bool


@dataclass(frozen=True)
class NewCriterion:
    name: str
    guide: str
    weight: float = 1


def measured(
    project: Project,
    name: str,
    description: str,
    agent: str = "ux-heuristics",
    selector: str | None = None,
    pattern: str | None = None,
    severity: Severity = "serious",
) -> Scaffolded:
    """Its fault is a visible element that matches the selector, and whose text has the pattern."""
    eval_id = new_id(project, name)
    pattern = pattern or (None if selector else SAMPLE_PATTERN)
    checked(Command, name=eval_id, command="-", pattern=pattern)
    if agent not in AGENTS:
        raise BadInput(f"There is no agent {agent}.", suggest(agent, AGENTS))
    function = eval_id.replace("-", "_")
    summary = one_line(description) or f"{one_line(name)}."
    values = {
        "id": eval_id,
        "title": f"{one_line(name)} is not met",
        "summary": summary,
        "severity": severity,
        "agent": agent,
        "selector": selector or "body *",
    }
    text = Template(_PLUGIN.read_text(encoding="utf-8")).substitute(
        {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()},
        pattern=repr(pattern or ""),
        function=f"{function}_" if keyword.iskeyword(function) or function in _TAKEN else function,
        docstring=summary.replace("\\", "\\\\").replace('"', '\\"'),
        text="element.textContent" if selector else _OWN_TEXT,
    )
    return _write(project, eval_id, {f"plugins/deterministic/{function}.py": text}, True)


def command(project: Project, name: str, description: str, **settings: Any) -> Scaffolded:
    new = checked(Command, name=new_id(project, name), description=description, **settings)
    entry = new.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    return _write(project, new.name, {}, True, entry)


def judged(
    project: Project,
    name: str,
    description: str,
    criteria: Sequence[NewCriterion] = (),
    ignore: str = "",
    **settings: Any,
) -> Scaffolded:
    eval_id = new_id(project, name)
    if eval_id in Library(project.folder).rubric_ids:
        raise BadInput(f"There is a rubric {eval_id} already.", "Choose another name.")
    if not (criteria or description.strip()):
        raise BadInput("A judge needs to know what to look for.", "Give criteria or a description.")
    criteria = criteria or [NewCriterion(name, description)]
    ids = [slug(each.name) for each in criteria]
    if len(set(ids)) < len(ids) or not all(ids) or not all(_plain(c.guide) for c in criteria):
        raise BadInput("Each criterion needs a name of its own, and a description.")
    plugin = checked(JudgedPlugin, rubric=eval_id, description=description, **settings)
    blocks = [f"# {_plain(name)}", _plain(description), "## Criteria"]
    for criterion in criteria:
        blocks += [
            f"### {_plain(criterion.name)}",
            f"Weight: {max(0.01, round(criterion.weight, 2)):g}",
            _plain(criterion.guide),
        ]
    blocks += ["## Do not report", _plain(ignore)] if _plain(ignore) else []
    written = plugin.model_dump(mode="json", exclude={"name", "depth"})
    files = {
        f"rubrics/{eval_id}.md": "\n\n".join(filter(None, blocks)) + "\n",
        f"plugins/non-deterministic/{eval_id}.json": json.dumps(written, indent=2) + "\n",
    }
    return _write(project, eval_id, files, False)


def new_id(project: Project, name: str) -> str:
    eval_id = slug(name)
    if not eval_id[:1].isalpha() or not eval_id.replace("-", "_").isidentifier():
        raise BadInput(f'"{name}" cannot be the name of an eval.', "Begin it with a letter.")
    taken = Catalogue(project).get(eval_id)
    if eval_id in AGENTS or (taken and taken.source in ("builtin", "project")):
        raise BadInput(f"There is an eval or an agent {eval_id} already.", "Choose another name.")
    return eval_id


def checked(model: type[Checked], /, **fields: Any) -> Checked:
    try:
        given = {name: value for name, value in fields.items() if value is not None}
        return model.model_validate(given, by_name=True)
    except ValidationError as error:
        first = error.errors()[0]
        subject = f"The {first['loc'][0]} is" if first["loc"] else "The settings are"
        remedy = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{subject} wrong.", f"{remedy}.") from None


def _write(
    project: Project,
    eval_id: str,
    new_files: dict[str, str],
    needs_trust: bool,
    new_command: dict[str, Any] | None = None,
) -> Scaffolded:
    """The config comes last, since it must never name an eval that is not there."""
    texts = {own_file(project, name): text for name, text in new_files.items()}
    with locked(lock_for(str(project.config_file))):
        for path in filter(os.path.lexists, texts):
            raise BadInput(f"{path} exists already.", "Choose another name.")
        if new_command:
            texts[project.commands_file] = _added(project, "commands", "commands", [new_command])
        if eval_id not in project.config.evals:
            texts[project.config_file] = _added(project, "config", "evals", {eval_id: True})
        for path, text in texts.items():
            write_atomically(path, text.encode())
    names = [path.relative_to(project.folder).as_posix() for path in texts]
    return Scaffolded(eval_id, names, needs_trust)


def _added(project: Project, stem: str, key: str, new: list[Any] | dict[str, Any]) -> str:
    file = SettingsFile.at(own_file(project, f"{stem}.json"))
    if not project.holds(file.path):
        raise BadInput(f"{file.path} leads out of the project.", "Edit it by hand.")
    text = file.text if jsonc.plain(file.text).strip() else f"{file.text}{{}}\n"
    return (
        with_members(text, [key], new)
        if key in (file.data or {})
        else with_members(text, [], {key: new})
    )


def _plain(text: str) -> str:
    """On one line, and neither a heading nor a fence nor a comment."""
    return re.sub(r"^(#+ |#+$|```|~~~| )+", "", one_line(text.replace("<!--", "")))
