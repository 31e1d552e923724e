"""Handing something to the user's own programs: a viewer, a browser, an editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from agentic_evals.model.errors import Problem
from agentic_evals.model.findings import Source


def open_outside(target: str) -> None:
    """Open a file or a link without touching the terminal, which a text browser would take over."""
    if sys.platform == "win32":
        os.startfile(target)
        return
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    openers = ("wslview", "open" if sys.platform == "darwin" else "xdg-open")
    opener = next(filter(None, map(shutil.which, openers if has_screen else openers[:1])), None)
    if not opener:
        raise Problem("There is no desktop to open it on.", f"It is at {target}")
    quiet = subprocess.DEVNULL
    subprocess.Popen(
        [opener, target], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )


def run_editor(app: App[Any], path: Path, at: Source | None = None) -> str | None:
    """Wait for the user's editor. Returns why it failed, if it did."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if os.name == "nt" else "vi")
    try:
        program, *flags = (w.strip('"') for w in shlex.split(editor, posix=os.name != "nt"))
        command = [shutil.which(program) or program, *flags, *opening(program, path, at)]
    except ValueError:
        return f"The editor {editor} could not be started."
    try:
        with app.suspend():
            # An exception would leave the terminal suspended.
            code = _exit_code(command)
    except SuspendNotSupported:
        return "This terminal cannot hand over to an editor."
    if code is None:
        return f"The editor {editor} could not be started."
    return f"The editor {editor} ended with code {code}." if code else None


def opening(program: str, path: Path, at: Source | None) -> list[str]:
    """The arguments that take an editor to a line."""
    name = Path(program).stem.lower()
    if not at or name == "notepad":
        return [str(path)]
    if name in ("code", "code-insiders", "codium", "cursor", "windsurf"):
        return ["--goto", f"{path}:{at.line}:{at.column}"]
    if name in ("subl", "zed", "hx"):
        return [f"{path}:{at.line}:{at.column}"]
    if name in ("idea", "webstorm", "phpstorm", "pycharm", "mate", "kate"):
        return ["--line", str(at.line), str(path)]
    return [f"+{at.line}", str(path)]


def _exit_code(command: list[str]) -> int | None:
    try:
        return subprocess.run(command).returncode
    except OSError:
        return None
