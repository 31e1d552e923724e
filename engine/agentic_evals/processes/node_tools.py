"""Finding a Node tool: the project's own, or the pinned one in the user's cache."""

import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from agentic_evals.model.errors import Problem
from agentic_evals.model.text import shorten
from agentic_evals.processes.running import run
from agentic_evals.project.node_tooling import manifest
from agentic_evals.store.database import locked

TOOLS = {
    "lighthouse": "Lighthouse",
    "eslint": "ESLint",
    "stylelint": "Stylelint",
    "prettier": "Prettier",
}
SHIPPED = Path(__file__).with_name("node")
GET_NODE = "Install Node.js 20.19 or newer, with npm."

_INSTALL_SECONDS = 900


@dataclass(frozen=True)
class Tool:
    package: Path
    is_pinned: bool

    @property
    def version(self) -> str:
        return str(manifest(self.package).get("version", "unknown"))

    def command(self, *arguments: str) -> list[str]:
        """Its script is given to Node directly, so that no shell reads the arguments."""
        scripts = manifest(self.package).get("bin")
        script = scripts.get(self.package.name) if isinstance(scripts, dict) else scripts
        return [node() or "node", str(self.package / str(script)), *arguments]


def node() -> str | None:
    return shutil.which("node")


def cache() -> Path:
    """Named for what it holds, so that a release with other versions gets a folder of its own."""
    named = os.environ.get("AGENTIC_EVALS_TOOLS")
    root = Path(named) if named else platformdirs.user_cache_path("agentic-evals", appauthor=False)
    contents = b"".join(path.read_bytes() for path in sorted(SHIPPED.iterdir()))
    return root.expanduser().absolute() / f"tools-{hashlib.sha256(contents).hexdigest()[:10]}"


def pinned(name: str) -> Tool | None:
    package = cache() / "node_modules" / name
    return Tool(package, is_pinned=True) if package.is_dir() else None


def installed(name: str, folder: Path, project_folder: Path) -> Tool | None:
    for path in upwards(folder, project_folder):
        if (path / "node_modules" / name / "package.json").is_file():
            return Tool(path / "node_modules" / name, is_pinned=False)
    return None


def upwards(folder: Path, project_folder: Path) -> Iterator[Path]:
    """Up to the top of the repository, of which the project may be one package."""
    tops = (path for path in (project_folder, *project_folder.parents) if (path / ".git").exists())
    top = next(tops, project_folder)
    return (path for path in (folder, *folder.parents) if path.is_relative_to(top))


def how_to_get(name: str) -> str:
    get_node = "" if node() else f"{GET_NODE} "
    return f"{TOOLS[name]} is not installed. {get_node}Run agentic-evals doctor --install."


def install() -> None:
    """The folder appears whole or not at all, and no package's install script is run."""
    if not (node() and (npm := shutil.which("npm"))):
        raise Problem("Node.js and npm were not both found.", GET_NODE)
    folder = cache()
    with (
        locked(folder, _INSTALL_SECONDS),
        tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        if folder.exists():
            return
        staged = shutil.copytree(SHIPPED, Path(scratch, "tools"))
        command = [
            npm,
            "ci",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--engine-strict=false",
        ]
        try:
            ended = run(command, staged, _INSTALL_SECONDS, threading.Event())
        except TimeoutError:
            raise Problem(f"npm took more than {_INSTALL_SECONDS} s.", "Try again.") from None
        if ended.code:
            said = shorten(" ".join(line for line in ended.tail if "error" in line), 400)
            raise Problem(f"npm failed: {said}", "Check that it can reach its registry.")
        staged.rename(folder)
