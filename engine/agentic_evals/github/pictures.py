"""Pictures for issues and comments. GitHub takes no attachment, so they go on a branch."""

import base64
import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from agentic_evals.model.errors import BadInput

if TYPE_CHECKING:
    from agentic_evals.github.connection import Connection

_MESSAGE = "Add pictures of a UI review [skip ci]"
_ATTEMPTS = 3


class Upload(NamedTuple):
    branch: str
    name: str
    """By its content, so its address is known beforehand and it is stored once."""
    file: Path

    @property
    def link(self) -> str:
        """From an issue or a pull request. It works in a private repository too."""
        return f"../blob/{quote(self.branch)}/{self.name}?raw=true"


def upload_of(file: Path, branch: str | None) -> Upload | None:
    with suppress(OSError):
        if branch:
            return Upload(branch, f"{hashlib.sha256(file.read_bytes()).hexdigest()[:20]}.png", file)
    return None


def upload(connection: "Connection", uploads: Iterable[Upload]) -> None:
    """In one commit, on a branch that has no history in common with the code."""
    from github import GithubException, InputGitTreeElement, UnknownObjectException

    from agentic_evals.github.connection import ReadOnly, within_limits

    files = {picture.name: picture for picture in uploads}
    if not files:
        return None
    repository, branch = connection.repository, next(iter(files.values())).branch

    def blob(picture: Upload) -> InputGitTreeElement:
        content = base64.b64encode(picture.file.read_bytes()).decode()
        made = within_limits(partial(repository.create_git_blob, content, "base64"))
        return InputGitTreeElement(picture.name, "100644", "blob", sha=made.sha)

    def commit() -> None:
        try:
            reference = repository.get_git_ref(f"heads/{branch}")
            tip = repository.get_git_commit(reference.object.sha)
        except UnknownObjectException:
            tree = repository.create_git_tree(list(map(blob, files.values())))
            first = repository.create_git_commit(_MESSAGE, tree, [])
            repository.create_git_ref(f"refs/heads/{branch}", first.sha)
            return
        if tip.message != _MESSAGE:
            raise BadInput(
                f"The branch {branch} holds more than pictures.",
                'Name a new one as "pictures.branch" in .evals/config.json.',
            )
        held = repository.get_git_tree(tip.tree.sha)
        if missing := files.keys() - {entry.path for entry in held.tree}:
            tree = repository.create_git_tree([blob(files[name]) for name in sorted(missing)], held)
            reference.edit(repository.create_git_commit(_MESSAGE, tree, [tip]).sha)

    try:
        with connection.explained():
            for attempt in range(1, _ATTEMPTS + 1):
                try:
                    return within_limits(commit)
                except GithubException as error:
                    # Another run has moved the branch meanwhile.
                    if error.status != 422 or attempt == _ATTEMPTS:
                        raise
    except ReadOnly:
        raise BadInput(
            f"The token may not push pictures to the branch {branch}.",
            'Grant it `contents: write`, or take "pictures" out of .evals/config.json.',
        ) from None
