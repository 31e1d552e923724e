"""Handing something to the user's own programs: a viewer, a browser, an editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from agentic_evals.model.errors import Problem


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


def run_editor(path: Path) -> str | None:
    """Wait for the user's editor. Returns why it failed, if it did."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if os.name == "nt" else "vi")
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        code = subprocess.run(
            [shutil.which(words[0]) or words[0], *words[1:], str(path)]
        ).returncode
    except (OSError, ValueError, IndexError):
        return f"The editor {editor} could not be started."
    return f"The editor {editor} ended with code {code}." if code else None
