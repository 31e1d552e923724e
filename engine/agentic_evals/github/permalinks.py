"""Links to lines of the project as they were at the reviewed commit."""

import posixpath
from functools import cache
from pathlib import Path
from urllib.parse import quote

from agentic_evals.model.findings import Source
from agentic_evals.project import git


class Permalinks:
    def __init__(self, folder: Path, commit: str | None) -> None:
        self._folder = folder
        self._remote = git.remote(folder)
        self._commit = git.full_hash(folder, commit) if commit and self._remote else None
        self._prefix = git.path_in_repository(folder) if self._commit else ""
        self._is_as_committed = cache(self._is_unchanged)

    def __call__(self, source: Source) -> str | None:
        """None if the commit's file may have other lines than were reviewed."""
        if not (self._remote and self._commit and self._is_as_committed(source.file)):
            return None
        path = quote(
            posixpath.join(self._remote.path, "blob", self._commit, self._prefix, source.file)
        )
        return f"https://{quote(self._remote.host)}/{path}#L{source.line}"

    def _is_unchanged(self, name: str) -> bool:
        return bool(self._commit) and git.is_as_in(self._folder, self._commit or "", name)
