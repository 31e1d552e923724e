"""Deleting old pictures, which are nearly all of what is stored. Findings and decisions stay."""

import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from agentic_evals.model.errors import Problem
from agentic_evals.model.stable import digest
from agentic_evals.project.files import write_atomically
from agentic_evals.store.sessions import SessionStore

SESSIONS_KEPT = 10
DAYS_KEPT = 14


def prune(app_folder: Path) -> None:
    """A session keeps its evidence while it is among the latest, or has been or may be of use."""
    sessions = sorted(app_folder.glob("sessions/*/session.json"))[:-SESSIONS_KEPT]
    old = [
        folder
        for path in filter(_is_old, sessions)
        for name in ("evidence", "verify")
        if (folder := path.parent / name).exists() and not _is_needed(app_folder, path.parent.name)
    ]
    old += filter(_is_old, sorted(app_folder.glob("references/sessions/*"))[:-SESSIONS_KEPT])
    for folder in (*old, *filter(_is_old, app_folder.glob("captures/*"))):
        shutil.rmtree(folder, ignore_errors=True)


def keep_for_issues(app_folder: Path, repository: str, run_ids: Collection[str]) -> None:
    """Record the runs that a repository's open issues name."""
    write_atomically(_named_in(app_folder, repository), "\n".join(sorted(run_ids)).encode())


def _named_in(app_folder: Path, repository: str) -> Path:
    return app_folder / "issues" / f"{digest(repository.lower())}.txt"


def _is_needed(app_folder: Path, session_id: str) -> bool:
    store = SessionStore(app_folder, session_id)
    try:
        session = store.read()
        is_begun = not session.headless or bool(store.decisions())
    except Problem:
        return True
    if session.has_run and session.step != "done" and is_begun and not session.closed:
        return True
    # If its tracker's open issues were never listed, any of them may name it.
    lists = (_named_in(app_folder, repository) for repository in session.previewed)
    return any(not path.exists() or session_id in path.read_text().split() for path in lists)


def _is_old(path: Path) -> bool:
    with suppress(OSError):
        return time.time() - path.stat().st_mtime > DAYS_KEPT * 24 * 3600
    return False
