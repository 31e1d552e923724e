"""The project's own files that a config would load, as far as its text tells."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from agentic_evals.project.user_files import decoded

_QUOTED = re.compile(
    r"""["'`]([@\w.][\w.@/ -]*)["'`]|^\s*(?:-|extends:)\s+(\.[\w./-]+)\s*$""", re.M
)
_CODE = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_LOADED = (*_CODE, ".json", ".yaml", ".yml", "")
_MAX_FILES = 500
_LARGEST = 2_000_000


def imported_by(configs: Iterable[Path], project: Path) -> list[Path]:
    """Directly or not. Any quoted path counts, since plugins and parsers are named in many ways."""
    waiting = [config.resolve() for config in configs]
    given = set(waiting)
    for file in waiting:
        for path in _named_in(file, project.resolve()):
            if path not in waiting and len(waiting) < _MAX_FILES:
                waiting.append(path)
    return sorted(each for each in waiting if each not in given)


def _named_in(file: Path, project: Path) -> Iterator[Path]:
    with suppress(OSError):
        if file.name == "package.json" or file.stat().st_size > _LARGEST:
            return
        for found in _QUOTED.finditer(decoded(file.read_bytes(), "replace")):
            name = found[1] or found[2]
            paths = (
                _beside(file, name)
                if name.startswith(("./", "../"))
                else _package(file, name, project)
            )
            real = (path.resolve() for path in paths if path.is_file())
            yield from (path for path in real if _is_own(path, project) and _is_loaded(path, name))


def _beside(file: Path, name: str) -> list[Path]:
    ends = ("", *_CODE, ".json", *(f"/index{each}" for each in _CODE))
    stem = re.sub(r"\.[cm]?js$", "", name)
    return [file.parent / name, *(file.parent / f"{stem}{end}" for end in ends)]


def _package(file: Path, name: str, project: Path) -> Iterator[Path]:
    """One of a workspace's own, which is installed as a link."""
    package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
    for folder in (parent for parent in file.parents if parent.is_relative_to(project)):
        link = folder / "node_modules" / package
        if link.is_symlink() and _is_own(real := link.resolve(), project):
            yield from (
                path for part in (real, real / "src", real / "lib") for path in part.glob("*")
            )


def _is_own(path: Path, project: Path) -> bool:
    return path.is_relative_to(project) and "node_modules" not in path.relative_to(project).parts


def _is_loaded(path: Path, name: str) -> bool:
    """TypeScript's and npm's own settings are data, and change often."""
    is_settings = path.name == "package.json" or path.name.startswith(("tsconfig", "jsconfig"))
    return path.suffix in (_LOADED if name.startswith(".") else _CODE) and not is_settings
