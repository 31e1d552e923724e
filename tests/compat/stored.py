"""What the first release stored. These files never change: every later version must open them."""

import shutil
from pathlib import Path

from agentic_evals.store.home import app_folder
from tests.support.server import page

FOLDER = Path(__file__).with_name("format_1")
PAGE = page(
    '<button></button><p style="color: #aaa">Faint</p><img src="data:," width="40">'
    '<input><a href="/" tabindex="2">Home</a>'
)
"""The page that was reviewed."""


def restore(project):
    """Returns the app's folder."""
    shutil.copytree(FOLDER / "evals", project / ".evals", dirs_exist_ok=True)
    return shutil.copytree(FOLDER / "app", app_folder("stored-shop"))
