"""What git knows about a project. Everything here works without git, by answering None."""

import getpass
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

# Covers https://user:token@host/path.git, ssh://git@host:22/path and git@host:path.
_REMOTE = re.compile(
    r"(?:\w+://(?:[^/]*@)?(?P<host>[^/:]+)(?::\d+)?/|(?:[^@/]+@)?(?P<scp>[^/:]{2,}):(?!//)/?)"
    r"(?P<path>.+?)(?:\.git)?/?"
)


class Remote(NamedTuple):
    host: str
    path: str


def remote(folder: Path) -> Remote | None:
    names = (_git(folder, "remote") or "").split()
    if not names:
        return None
    name = "origin" if "origin" in names else names[0]
    # The user's config may rewrite it to a mirror on disk.
    asked = (("remote", "get-url", name), ("config", f"remote.{name}.url"))
    found = next(
        filter(None, (_REMOTE.fullmatch(_git(folder, *each) or "") for each in asked)), None
    )
    return Remote((found["host"] or found["scp"]).lower(), found["path"]) if found else None


def path_in_repository(folder: Path) -> str:
    return (_git(folder, "rev-parse", "--show-prefix") or "").rstrip("/")


def commit(folder: Path) -> str | None:
    return _git(folder, "rev-parse", "--short", "HEAD")


def full_hash(folder: Path, short: str) -> str | None:
    return _git(
        folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{short}^{{commit}}"
    )


def is_as_in(folder: Path, commit_hash: str, name: str) -> bool:
    """Whether a file has the content that it has in a commit."""
    stored = _git(folder, "cat-file", "blob", f"{commit_hash}:./{name}", strips=False)
    try:
        return stored == (folder / name).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return False


def branch(folder: Path) -> str | None:
    """None outside a repository. GitHub Actions says which branch a detached HEAD is of."""
    reference = _git(folder, "symbolic-ref", "--quiet", "HEAD")
    if not reference and _git(folder, "rev-parse", "HEAD") == os.environ.get("GITHUB_SHA", ""):
        reference = os.environ.get("GITHUB_REF")
    if reference:
        return reference.removeprefix("refs/heads/")
    is_in_git = any((path / ".git").exists() for path in (folder, *folder.parents))
    return "an unknown branch" if is_in_git else os.environ.get("GITHUB_HEAD_REF") or None


def files(folder: Path) -> list[str]:
    """What it tracks or would track."""
    listed = _git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return list(dict.fromkeys(filter(None, (listed or "").split("\0"))))


def user(folder: Path) -> str:
    try:
        return _git(folder, "config", "user.name") or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def _git(folder: Path, *arguments: str, strips: bool = True) -> str | None:
    try:
        done = subprocess.run(
            # A repository's own config can name a program for git to run.
            ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=5,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return (done.stdout.strip() if strips else done.stdout) or None
