"""Waiting for the project's files to be saved."""

import asyncio
import posixpath
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from watchfiles import awatch

from agentic_evals.changes.changed_files import ChangedFile, content_of, is_output
from agentic_evals.model.errors import Problem
from agentic_evals.project.code_version import is_code
from agentic_evals.project.sources import source_files

_QUIET_MS = 30
"""An editor writes a file in several steps."""
_LONGEST_BURST_MS = 1000
_FIRST_LOOK_MS = 300


class Saves:
    def __init__(self, folder: Path, served: Collection[Path]) -> None:
        """In the `served` folders, what a build writes counts too."""
        self._folder = folder
        self._served = served
        self._contents = {name: content_of(folder, name) for name in source_files(folder)}

    async def each(self, since: datetime) -> AsyncIterator[list[ChangedFile]]:
        """It begins with what was saved between that moment and the start of watching."""
        outside = (path for path in self._served if not path.is_relative_to(self._folder))
        events = awatch(
            self._folder,
            *outside,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_FIRST_LOOK_MS,
            yield_on_timeout=True,
        )
        is_first = True
        try:
            async for changes in events:
                paths = [Path(path) for _, path in changes]
                if is_first:
                    is_first = False
                    paths += await asyncio.to_thread(self._saved_after, since)
                if paths and (files := await asyncio.to_thread(self._changed, paths)):
                    yield files
        except OSError as error:
            raise Problem(
                f"The project's files cannot be watched: {error}.",
                "Raise fs.inotify.max_user_watches, or set WATCHFILES_FORCE_POLLING=true.",
            ) from None

    def _saved_after(self, moment: datetime) -> list[Path]:
        saved = []
        for name, content in self._contents.items():
            with suppress(OSError):
                if (path := self._folder / name).stat().st_mtime > moment.timestamp():
                    saved.append(path)
                    # What it held at that moment is no longer known.
                    if content == content_of(self._folder, name):
                        self._contents[name] = ""
        return saved

    def _changed(self, paths: Iterable[Path]) -> list[ChangedFile]:
        own, files = set(source_files(self._folder)), []
        for path in sorted(set(paths)):
            name = posixpath.relpath(path.as_posix(), self._folder.as_posix())
            is_served = any(map(path.is_relative_to, self._served)) and path.name[0] != "."
            is_known = name in own or name in self._contents or (is_served and path.is_file())
            if is_known and self._counts(name):
                before, after = self._contents.get(name), content_of(self._folder, name)
                self._contents[name] = after
                files += (
                    [ChangedFile(name, before, after)] if before != after or after == "" else []
                )
        return files

    def _counts(self, name: str) -> bool:
        """Not what the app or a review writes as it runs, which would set off the next review."""
        return (is_code(name) or name.endswith(".json")) and not is_output(self._folder, name)
