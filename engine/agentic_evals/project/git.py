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


_SLOW = 60
"""The seconds for what looks at every file."""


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


def base_branch(folder: Path) -> str | None:
    """The one that a branch is usually merged into."""
    default = _git(folder, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    return default or next((name for name in ("main", "master") if full_hash(folder, name)), None)


def merge_base(folder: Path, commit_hash: str) -> str | None:
    return _git(folder, "merge-base", commit_hash, "HEAD")


def differing(folder: Path, commit_hash: str) -> list[str] | None:
    """The tracked files of the whole repository that are not as in a commit, from its top."""
    flags = ("--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff")
    listed = _git(folder, "diff", *flags, commit_hash, "--", strips=False, seconds=_SLOW)
    return None if listed is None else list(filter(None, listed.split("\0")))


def untracked(folder: Path) -> list[str] | None:
    """Those of the whole repository that it would track, from its top."""
    flags = ("-z", "--others", "--exclude-standard", "--full-name")
    listed = _git(folder, "ls-files", *flags, ":/", strips=False, seconds=_SLOW)
    return None if listed is None else list(filter(None, listed.split("\0")))


def ignored(folder: Path) -> list[str]:
    """A folder that is ignored whole stands for all that it holds."""
    flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return list(filter(None, (_git(folder, "ls-files", *flags, seconds=_SLOW) or "").split("\0")))


def content_in(folder: Path, commit_hash: str, name: str) -> str | None:
    return _git(folder, "cat-file", "blob", f"{commit_hash}:./{name}", strips=False)


def is_as_in(folder: Path, commit_hash: str, name: str) -> bool:
    """Whether a file has the content that it has in a commit."""
    stored = content_in(folder, commit_hash, name)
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


def _git(folder: Path, *arguments: str, strips: bool = True, seconds: float = 5) -> str | None:
    try:
        done = subprocess.run(
            # A repository's own config can name a program for git to run.
            ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return (done.stdout.strip() or None) if strips else done.stdout
