"""Where stored state lives."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import platformdirs


def home() -> Path:
    named = os.environ.get("AGENTIC_EVALS_HOME")
    if named:
        return Path(named).expanduser().absolute()
    folder = platformdirs.user_data_path("agentic-evals", appauthor=False)
    # Evidence can show private pages. A failure is reported when something is first stored.
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def app_folder(app: str) -> Path:
    return home() / "apps" / _file_name(app)


def references_folder(app: str) -> Path:
    """For the reviews of earlier commits that --since made. They are no part of history."""
    return app_folder(app) / "references"


def new_capture(app: str) -> Path:
    """A folder for evidence that belongs to no session."""
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    return app_folder(app) / "captures" / name


def project_file(folder: Path) -> Path:
    """For what is known of one checkout, whatever app it says that it is."""
    return home() / "projects" / f"{_file_name(str(folder))}.json"


def login_file(app: str, origin: str) -> Path:
    return home() / "logins" / f"{_file_name(f'{app} {origin}')}.json"


def lock_for(name: str) -> Path:
    """A path to lock on, for something that lies outside the store."""
    return home() / "locks" / _file_name(name)


def _file_name(name: str) -> str:
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower())[-32:].strip("-")
    return f"{readable}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:10]}".lstrip("-")
