"""A copy of the project, as it is now or at a commit, which can be patched and served."""

from __future__ import annotations

import asyncio
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from agentic_evals.evals.code_quality import prettier
from agentic_evals.evals.files import Files
from agentic_evals.fixes.repository import Repository
from agentic_evals.model.errors import Problem
from agentic_evals.model.patches import Patch, spliced
from agentic_evals.model.stable import digest
from agentic_evals.project import git
from agentic_evals.project.root import Project
from agentic_evals.project.sources import source_files
from agentic_evals.project.texts import Texts, encoded_as
from agentic_evals.store.database import locked
from agentic_evals.store.home import app_folder, home

_CACHES = frozenset(
    {".git", ".cache", ".vite", ".vite-temp", ".tmp", ".next", ".turbo", ".parcel-cache"}
    | {".angular", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox"}
)
_INSTALLED = re.compile(r"(^|/)(node_modules/?|vendor/|\.env[^/]*|[^/]+\.(db|sqlite3?))$")
_LARGEST_FILE = 200_000_000
"""A larger file is data, and no part of a front end."""


def state_of(folder: Path, repository: Repository | None) -> str:
    """It changes when a file of the project does, or the last commit."""
    top = repository.top if repository else folder
    facts = [repository.head if repository else ""]
    for name in sorted({*_own_files(top), *(str(p) for p in folder.glob(".evals/*.json"))}):
        with suppress(OSError):
            if not Path(name).name.startswith("agentic-evals-"):
                status = (top / name).stat()
                facts.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return digest(*facts)


class Tree:
    def __init__(self, original: Path, project: Project) -> None:
        self.project = project
        """The same app, in the copy's folder."""
        self.texts = Texts(project.folder)
        """Each file as it was reviewed, once it has been read."""
        self.kept_formatted: set[str] = set()
        """The files that Prettier goes over whenever they are patched."""
        self._original = original
        self._saved: dict[str, bytes] = {}

    def path_of(self, original: str) -> Path | None:
        """None for what lies outside the project."""
        path = Path(original).resolve()
        is_inside = path.is_relative_to(self._original)
        return self.project.folder / path.relative_to(self._original) if is_inside else None

    def lay(self, patches: Sequence[Patch]) -> dict[str, str]:
        """Make it hold these patches and no others. Returns what Prettier wrote."""
        self._restore()
        self._save(name for patch in patches for name in patch.files)
        splices = [splice for patch in patches for splice in patch.splices]
        for name in {splice.file for splice in splices}:
            text = self.texts.get(name)
            assert text
            content = spliced(text.content, (splice for splice in splices if splice.file == name))
            (self.project.folder / name).write_bytes(encoded_as(self._saved[name], content))
        formats = {name for patch in patches for name in patch.formats}
        if formats := formats | self.kept_formatted.intersection(splice.file for splice in splices):
            prettier.apply_fixes(Files(self.project), formats)
        written = (self.texts.read(self.project.folder / name) for name in formats)
        return {each.name: each.content for each in written if each}

    @contextmanager
    def altering(self, names: Iterable[str]) -> Iterator[None]:
        self._save(names)
        try:
            yield
        finally:
            self._restore()

    def _save(self, names: Iterable[str]) -> None:
        for name in names:
            text = self.texts.get(name)
            if not (text and text.name == name):
                raise Problem(f"{name} is not one of the project's own files.")
            self._saved.setdefault(name, (self.project.folder / name).read_bytes())

    def _restore(self) -> None:
        while self._saved:
            name, data = self._saved.popitem()
            (self.project.folder / name).write_bytes(data)


@contextmanager
def copied(
    project: Project, folder: Path, repository: Repository | None, whole: Collection[Path]
) -> Iterator[Tree]:
    """Of the folders in `whole`, what git ignores comes too, such as installed dependencies."""

    def fill(top: Path, copying: _Copying, _: Path) -> None:
        for path in (*(top / name for name in _own_files(top)), folder / ".evals", *whole):
            copying.entry(path)

    with _tree(project, folder, repository, "worktree", fill) as tree:
        yield tree


@contextmanager
def checked_out(project: Project, repository: Repository, is_served: bool) -> Iterator[Tree]:
    """As it is in the repository's head, with today's .evals and what is installed today.

    Nothing else that git ignores comes along, since a build of today's code would pass for its own.
    """

    def fill(top: Path, copying: _Copying, copy: Path) -> None:
        repository.check_out(copy)
        shutil.rmtree(copy / repository.prefix / ".evals", ignore_errors=True)
        copying.entry(project.folder / ".evals")
        for name in git.ignored(top) if is_served else ():
            if _INSTALLED.search(name) or (top / name / "pyvenv.cfg").exists():
                copying.entry(top / name)

    with _tree(project, project.folder, repository, "checkout", fill) as tree:
        yield tree


async def uninterrupted(work: Callable[[], Tree]) -> Tree:
    """A copy that is cancelled half way must end before it can be cleared away."""
    task = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


@contextmanager
def _tree(
    project: Project,
    folder: Path,
    repository: Repository | None,
    name: str,
    fill: Callable[[Path, _Copying, Path], None],
) -> Iterator[Tree]:
    top, place = repository.top if repository else folder, app_folder(project.app) / name
    with locked(place, seconds=0):
        # What a killed process left is cleared away too.
        _remove(place, repository)
        copy = place.resolve() / (top.name or "project")
        try:
            try:
                copy.mkdir(parents=True)
                if repository:
                    repository.add_worktree(copy)
                fill(top, _Copying(top, copy), copy)
            except OSError as error:
                message = f"The project could not be copied to {place}: {error}"
                raise Problem(
                    message, "Check its permissions, and that the disk has room."
                ) from None
            inner = copy / folder.relative_to(top)
            yield Tree(folder, replace(project, folder=inner, is_named=True, copy_of=project))
        finally:
            _remove(place, repository)


def _own_files(top: Path) -> list[str]:
    return git.files(top) or source_files(top)


def _remove(place: Path, repository: Repository | None) -> None:
    copies = list(place.glob("*"))
    shutil.rmtree(place, ignore_errors=True)
    if repository:
        for copy in copies:
            repository.forget_worktree(copy)


class _Copying:
    def __init__(self, top: Path, copy: Path) -> None:
        self._top = top
        self._copy = copy
        self._home = home().resolve()

    def entry(self, path: Path) -> None:
        target = self._copy / path.relative_to(self._top)
        if path.name in _CACHES or path.is_relative_to(self._home) or self._is_behind_link(target):
            return
        # A dev command may write among its dependencies, so even those behind a link are copied.
        leads_out = path.is_symlink() and not path.resolve().is_relative_to(self._top)
        if leads_out and path.is_dir() and "node_modules" in path.relative_to(self._top).parts:
            if not os.path.lexists(target):
                shutil.copytree(
                    path, target, symlinks=True, ignore=shutil.ignore_patterns(*_CACHES)
                )
            return
        if path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            target.mkdir(parents=True, exist_ok=True)
            for each in path.iterdir() if os.access(path, os.R_OK | os.X_OK) else ():
                self.entry(each)
        elif os.path.lexists(path) and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            if path.is_symlink() or path.is_dir():
                # A link must lead to the copy of what is ours, as one to a workspace does.
                real = path.resolve()
                is_ours = real.is_relative_to(self._top) and path.is_symlink()
                target.symlink_to(self._copy / real.relative_to(self._top) if is_ours else real)
            elif path.is_file():
                _copy_file(path, target)

    def _is_behind_link(self, target: Path) -> bool:
        """To write there would be to write in the user's own folders."""
        folder = Path(os.path.realpath(target.parent))
        return target != self._copy and not folder.is_relative_to(self._copy)


def _copy_file(path: Path, target: Path) -> None:
    """One that cannot be read, such as a container's data, cannot be served either."""
    if path.stat().st_size <= _LARGEST_FILE and os.access(path, os.R_OK):
        shutil.copyfile(path, target)
        target.chmod(path.stat().st_mode | 0o600)
