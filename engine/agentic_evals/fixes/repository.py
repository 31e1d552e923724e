"""The user's git repository. Nothing here touches their files, their index or their branch."""

from __future__ import annotations

import base64
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.model.errors import Problem
from agentic_evals.model.text import one_line, shorten
from agentic_evals.project import git

_SECONDS = 180
# A repository's hooks and its monitor are programs that nobody has trusted.
_NO_PROGRAMS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_NOBODY = {"NAME": "agentic-evals", "EMAIL": "agentic-evals@localhost"}
_OF_A_HOOK = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")


class GitFailed(Problem):
    pass


@dataclass(frozen=True)
class Repository:
    top: Path
    prefix: str
    """The project's folder within it, with its last slash."""
    head: str

    @classmethod
    def around(cls, folder: Path) -> Repository | None:
        """None without git, without a commit, and for a folder that git ignores."""
        with suppress(GitFailed):
            asked = ("--show-toplevel", "--show-prefix", "HEAD")
            top, prefix, head = os.fsdecode(_git(folder, "rev-parse", *asked)).split("\n")[:3]
            return cls(Path(top).resolve(), prefix, head) if git.files(folder) else None
        return None

    @property
    def remote(self) -> str | None:
        names = self._said("remote").split()
        return "origin" if "origin" in names else next(iter(names), None)

    def add_worktree(self, path: Path) -> None:
        """With an index, and no file yet."""
        self._said("worktree", "add", "--force", "--detach", "--no-checkout", str(path), self.head)
        _git(path, "read-tree", self.head)

    def check_out(self, worktree: Path) -> None:
        _git(worktree, "checkout-index", "--all")

    def forget_worktree(self, path: Path) -> None:
        with suppress(GitFailed):
            self._said("worktree", "remove", "--force", str(path))

    def committed(self, name: str) -> bytes | None:
        """A file of the project, as the last commit has it."""
        with suppress(GitFailed):
            return _git(self.top, "cat-file", "blob", f"{self.head}:{self.prefix}{name}")
        return None

    def has_branch(self, name: str) -> bool:
        return self._holds("show-ref", "--verify", f"refs/heads/{name}")

    def messages_on(self, branch: str) -> list[str] | None:
        """Of the commits that a branch adds to the last one. None if it starts elsewhere."""
        if not self.is_within(reference := f"refs/heads/{branch}"):
            return None
        return self._said("log", "-z", "--format=%B", f"{self.head}..{reference}").split("\0")[:-1]

    def make_branch(self, name: str, commits: Sequence[tuple[str, Mapping[str, bytes]]]) -> None:
        """Each commit is a message, and the files that it changes."""
        parent, is_known = self.head, self._holds("var", "GIT_COMMITTER_IDENT")
        roles = () if is_known else ("AUTHOR", "COMMITTER")
        who = {f"GIT_{role}_{part}": value for role in roles for part, value in _NOBODY.items()}
        with tempfile.TemporaryDirectory() as scratch:
            variables = who | {"GIT_INDEX_FILE": str(Path(scratch, "index"))}

            def run(*arguments: str, given: bytes = b"") -> str:
                return _git(self.top, *arguments, given=given, variables=variables).decode().strip()

            run("read-tree", parent)
            for message, files in commits:
                for file, data in files.items():
                    path = self.prefix + file
                    mode = run("--literal-pathspecs", "ls-files", "--stage", "--", path).split()[0]
                    blob = run("hash-object", "-w", "--no-filters", "--stdin", given=data)
                    run("update-index", "--cacheinfo", f"{mode},{blob},{path}")
                parent = run("commit-tree", run("write-tree"), "-p", parent, given=message.encode())
        self._said("update-ref", f"refs/heads/{name}", parent, "")

    def is_pushed(self, base: str) -> bool:
        """Whether the last commit is on a branch of the remote, as far as is known here."""
        return self.is_within(f"refs/remotes/{self.remote}/{base}")

    def is_within(self, commit: str) -> bool:
        return self._holds("merge-base", "--is-ancestor", self.head, commit)

    def remote_tip(self, branch: str, login: tuple[str, str]) -> str | None:
        said = self._remotely(login, "ls-remote", "--", self.remote or "", f"refs/heads/{branch}")
        return next(iter(said.split()), None)

    def push(self, branch: str, login: tuple[str, str]) -> None:
        reference = f"refs/heads/{branch}"
        flags = ("--no-follow-tags", "--no-recurse-submodules", "--")
        self._remotely(login, "push", *flags, self.remote or "", f"{reference}:{reference}")

    def _remotely(self, login: tuple[str, str], *arguments: str) -> str:
        """With git's own credentials, else with a token, which goes only to its own host."""
        try:
            return self._said(*arguments)
        except GitFailed:
            host, token = login
            secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            variables = {
                "GIT_CONFIG_COUNT": "1",
                "GIT_CONFIG_KEY_0": f"http.https://{host}/.extraheader",
                "GIT_CONFIG_VALUE_0": f"Authorization: Basic {secret}",
            }
            return _git(self.top, *arguments, variables=variables).decode(errors="replace")

    def _said(self, *arguments: str) -> str:
        return _git(self.top, *arguments).decode(errors="replace").strip()

    def _holds(self, *arguments: str) -> bool:
        with suppress(GitFailed):
            self._said(*arguments)
            return True
        return False


def _git(
    folder: Path, *arguments: str, given: bytes = b"", variables: Mapping[str, str] = {}
) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    try:
        done = subprocess.run(
            ["git", *_NO_PROGRAMS, "-C", str(folder), *arguments],
            input=given,
            capture_output=True,
            timeout=_SECONDS,
            env={**inherited, "GIT_TERMINAL_PROMPT": "0", **variables},
            # With no terminal, ssh fails rather than asking for a passphrase over our screen.
            start_new_session=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise GitFailed(f"git {arguments[0]} failed ({type(error).__name__}).") from None
    if done.returncode:
        said = shorten(one_line(done.stderr.decode(errors="replace")), 300)
        raise GitFailed(f"git {arguments[0]} failed: {said}", "Check that it works by hand.")
    return done.stdout
