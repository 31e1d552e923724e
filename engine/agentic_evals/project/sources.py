"""A project's own source files: not what it installs, builds or ignores."""

import os
import re
from pathlib import Path

from agentic_evals.project import git

MAX_FILES = 20_000

_NOT_ITS_OWN = re.compile(
    r"(^|/)(node_modules|bower_components|vendor|dist|site-packages|\.[^/]+)/|\.min\.\w+$"
)
_USUALLY_IGNORED = ("build", "out", "coverage", "storybook-static", "venv", "__pycache__")


def source_files(folder: Path) -> list[str]:
    """By their paths from the folder, and one more than MAX_FILES at most."""
    names = git.files(folder) or _walked(folder)
    own = sorted(name for name in names if not _NOT_ITS_OWN.search(name))[: MAX_FILES + 1]
    # A link could lead out of the project, and a line of its target would be quoted in a report.
    return [name for name in own if (folder / name).is_file() and not (folder / name).is_symlink()]


def _walked(folder: Path) -> list[str]:
    found: list[str] = []
    for parent, folders, names in os.walk(folder):
        is_top = Path(parent) == folder or "package.json" in names
        own = (name for name in folders if not _NOT_ITS_OWN.search(f"{name}/"))
        folders[:] = sorted(name for name in own if not (is_top and name in _USUALLY_IGNORED))
        found += [Path(parent, name).relative_to(folder).as_posix() for name in names]
        if len(found) > MAX_FILES:
            break
    return found
