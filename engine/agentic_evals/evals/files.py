"""The evidence of an eval that checks a project's files, and what such an eval needs to run."""

import os
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentic_evals.model.code import Code
from agentic_evals.model.errors import Problem
from agentic_evals.processes import running
from agentic_evals.project.root import Project
from agentic_evals.project.scan import Signals, scan
from agentic_evals.project.sources import source_files
from agentic_evals.project.user_files import decoded

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_SPECIAL = re.compile(r"(\*\*/|\*\*|\*|\?|\{[^{}]*\})")


@dataclass(frozen=True)
class Setup:
    """How an eval stands in one project."""

    why: str = ""
    """What in the project calls for it."""
    applies: bool = True
    code: tuple[Code, ...] = ()
    missing: str = ""
    """What it lacks, and how to get that."""
    broken: str = ""


class Unavailable(Problem):
    """An eval has nothing to work with, so it is skipped."""


class Files:
    def __init__(self, project: Project) -> None:
        self.folder = project.folder
        self._is_project = project.is_marked
        self._stop = threading.Event()

    def matching(self, *patterns: str) -> list[str]:
        """Paths from the folder. A pattern with no slash matches a name at any depth."""
        whole = (
            pattern.removeprefix("./") if "/" in pattern else f"**/{pattern}"
            for pattern in patterns
        )
        wanted = re.compile("|".join(map(_as_expression, whole)))
        return [name for name in self.names if wanted.fullmatch(name)]

    def read(self, name: str) -> str:
        return re.sub(r"\r\n?", "\n", decoded((self.folder / name).read_bytes(), "replace"))

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    @cached_property
    def names(self) -> list[str]:
        return source_files(self.folder) if self._is_project else []

    @cached_property
    def signals(self) -> Signals:
        return scan(self.folder) if self._is_project else Signals()

    def run(
        self,
        command: str | Sequence[str],
        folder: Path,
        seconds: float,
        search: Sequence[Path] = (),
        on_line: Callable[[str], None] = lambda _: None,
        keeps_stdout: bool = False,
    ) -> running.Ended:
        return running.run(
            command,
            folder,
            seconds,
            self._stop,
            search=search,
            on_line=on_line,
            keeps_stdout=keeps_stdout,
        )

    def stop(self) -> None:
        """End whatever program is running."""
        self._stop.set()


def _as_expression(pattern: str) -> str:
    def translated(part: str) -> str:
        if part.startswith("{") and part.endswith("}"):
            return f"(?:{'|'.join(_as_expression(each.strip()) for each in part[1:-1].split(','))})"
        return _WILDCARDS.get(part) or re.escape(part)

    return "".join(map(translated, _SPECIAL.split(pattern)))
