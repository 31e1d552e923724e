"""Deleting old pictures, which are nearly all of what is stored. Findings and decisions stay."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

SESSIONS_KEPT = 10
DAYS_KEPT = 14


def prune(app_folder: Path) -> None:
    """A session keeps its evidence while it is among the latest, or has been used lately."""
    sessions = sorted(app_folder.glob("sessions/*/session.json"))[:-SESSIONS_KEPT]
    old = [
        path.parent / name for path in sessions if _is_old(path) for name in ("evidence", "verify")
    ]
    for folder in (*old, *filter(_is_old, app_folder.glob("captures/*"))):
        shutil.rmtree(folder, ignore_errors=True)


def _is_old(path: Path) -> bool:
    with suppress(OSError):
        return time.time() - path.stat().st_mtime > DAYS_KEPT * 24 * 3600
    return False
