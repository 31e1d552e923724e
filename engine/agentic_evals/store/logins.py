"""The logins that a user has saved, which only that user can read."""

import json
from contextlib import suppress
from pathlib import Path

from agentic_evals.model.access import BrowserState
from agentic_evals.project.files import write_atomically
from agentic_evals.store.database import FORMAT, Damaged, check_format, understood
from agentic_evals.store.home import login_file


def save(app: str, origin: str, state: BrowserState) -> Path:
    """The file is also a storage state, as Playwright reads one."""
    path = login_file(app, origin)
    # In case the home folder was put within a repository.
    write_atomically(path.with_name(".gitignore"), b"*\n")
    path.parent.chmod(0o700)
    write_atomically(path, json.dumps({"format": FORMAT} | state.as_data()).encode(), 0o600)
    return path


def saved(app: str, origin: str) -> BrowserState | None:
    path = login_file(app, origin)
    with suppress(FileNotFoundError, NotADirectoryError, Damaged), understood(path):
        content = json.loads(path.read_bytes())
        check_format(content.get("format") if isinstance(content, dict) else None, path)
        return BrowserState.model_validate(content)
    return None


def forget(app: str, origin: str) -> bool:
    path = login_file(app, origin)
    existed = path.exists()
    path.unlink(missing_ok=True)
    return existed
