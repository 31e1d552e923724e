"""Which files differ from a commit."""

import hashlib
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.stable import digest
from agentic_evals.project import git
from agentic_evals.project.code_version import is_code, is_our_report
from agentic_evals.project.root import Project
from agentic_evals.project.syntax.modules import COMPONENT

_FETCH = "In CI, check out with fetch-depth: 0, and name it as origin/main."
_DECISIONS = ("audit.json", "baseline.json", "dismissed.json")
_REPORT_STARTS = (
    b"# Review of ",
    b"# Accessibility conformance report for ",
    b"Review of ",
    b'{\n  "schema": 1',
    b'{\n  "$schema"',
)


class ChangedFile(NamedTuple):
    name: str
    """From the project's folder."""
    before: str | None
    """None if it is new. Only that of a script, a component or a CSS module is read."""
    after: str | None
    """None if it is deleted."""


def branch_point(project: Project, revision: str) -> str:
    """Where the branch left a revision, so that later commits there are not held against it."""
    if not git.commit(project.folder):
        raise BadInput(
            f"--since needs a git repository with a commit, and {project.folder} is in none.",
            "Drop --since, or use a baseline with --new-only.",
        )
    if not (commit := git.full_hash(project.folder, revision)):
        raise BadInput(f"git knows no commit {revision}.", f"Check its name. {_FETCH}")
    if not (base := git.merge_base(project.folder, commit)):
        raise BadInput(f"This branch and {revision} have no commit in common here.", _FETCH)
    return base


def changed_since(project: Project, commit: str) -> list[ChangedFile]:
    """Whether they are committed or not."""
    folder = project.folder
    if (names := _names(folder, commit)) is None:
        raise Problem("git could not list the changed files.", "Check that git status works.")
    return [
        ChangedFile(name, _in_commit(folder, commit, name), content_of(folder, name))
        for name in names
    ]


def content_of(folder: Path, name: str) -> str | None:
    with suppress(OSError):
        path = folder / name
        if _is_analysed(name):
            return path.read_text(encoding="utf-8", errors="replace")
        return "" if path.exists() else None
    return None


def stamp_of(project: Project, commit: str) -> str:
    """Equal for the runs of one commit with one config, by one version of agentic-evals."""
    settings = hashlib.sha256()
    for path in sorted((project.folder / ".evals").rglob("*")):
        if path.is_file() and path.name not in _DECISIONS and path.suffix != ".pyc":
            with suppress(OSError):
                settings.update(path.name.encode(errors="replace") + path.read_bytes())
    return digest(commit, settings.hexdigest(), version("agentic-evals"))


def present_stamp(project: Project) -> str:
    """Nothing unless the project's files are those of its last commit."""
    commit = git.full_hash(project.folder, "HEAD") if project.is_marked else None
    return stamp_of(project, commit) if commit and _names(project.folder, commit) == [] else ""


def is_output(folder: Path, name: str) -> bool:
    """Whether a file that git does not track is a report or a log, and no part of the app."""
    with suppress(OSError), (folder / name).open("rb") as file:
        start = file.read(2000)
        is_report = start.startswith(_REPORT_STARTS) or b"<title>UI review of " in start
        return is_report or is_our_report(name, start) or ("/" not in name and not is_code(name))
    return False


def _names(folder: Path, commit: str) -> list[str] | None:
    tracked, others = git.differing(folder, commit), git.untracked(folder)
    if tracked is None or others is None:
        return None
    prefix = git.path_in_repository(folder) or "."

    def own(names: list[str]) -> Iterator[str]:
        """Both sides are reviewed with today's .evals, so a change there is none."""
        relative = (posixpath.relpath(name, prefix) for name in names)
        return (name for name in relative if ".evals" not in name.split("/"))

    return sorted({*own(tracked), *(name for name in own(others) if not is_output(folder, name))})


def _in_commit(folder: Path, commit: str, name: str) -> str | None:
    content = git.content_in(folder, commit, name)
    return content if content is None or _is_analysed(name) else ""


def _is_analysed(name: str) -> bool:
    return bool(COMPONENT.search(name)) or ".module." in name
