"""The files in .evals/plugins, as far as they can be read without running them."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from agentic_evals.model.terms import AGENTS, Agent, Viewports
from agentic_evals.model.text import Line
from agentic_evals.project.commands import DepthName
from agentic_evals.project.settings_file import ANY_CASE, ONE_OR_MANY, Id, Settings, slug, tidied

_NOT_PLUGINS = (".md", ".txt", ".pyc", ".bak", ".orig", ".swp")
_OTHER_NAMES = {"screenshot": "screenshots", "dom": "outline"}

Evidence = Annotated[
    Literal["screenshots", "outline"], tidied(lambda text: _OTHER_NAMES.get(slug(text), slug(text)))
]


class JudgedPlugin(Settings):
    rubric: Annotated[str, Field(min_length=1), ANY_CASE]
    """The name of a file in .evals/rubrics, or of a built-in rubric."""
    agent: Annotated[Agent, tidied(slug)] = "visual-design"
    """In whose pane it runs."""
    evidence: Annotated[tuple[Evidence, ...], ONE_OR_MANY] = ("screenshots", "outline")
    """What the judge is shown. It always gets the outline, whose elements its findings cite."""
    viewports: Annotated[Viewports, ANY_CASE] = "widest"
    name: Id | None = None
    """The id of its eval. Default: the name of this file."""
    description: Line = ""
    depth: DepthName = "full"
    """The least thorough review that runs it."""


class Declared(NamedTuple):
    """An eval of a Python plugin, as its source reads."""

    id: str
    agent: str = "code-quality"
    depth: str = "QUICK"
    summary: str = ""


def plugin_files(project_folder: Path) -> Iterator[Path]:
    folder = project_folder / ".evals" / "plugins"
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith((".", "_", "~")) for part in path.relative_to(folder).parts)
        if path.is_file() and not (is_hidden or path.name.lower().endswith((*_NOT_PLUGINS, "~"))):
            yield path


def declared_in(source: bytes) -> Iterator[Declared]:
    """Raises SyntaxError."""
    for node in ast.parse(source).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        for decorator in node.decorator_list:
            if isinstance(decorator, ast.Call) and "measured" in ast.unparse(decorator.func):
                given = {keyword.arg: ast.unparse(keyword.value) for keyword in decorator.keywords}
                agent = given.get("agent", "").strip("'")
                yield Declared(
                    id=slug(node.name),
                    agent=agent if agent in AGENTS else "code-quality",
                    depth=given.get("depth", "QUICK").rpartition(".")[2],
                    summary=(ast.get_docstring(node) or "").partition("\n")[0],
                )
