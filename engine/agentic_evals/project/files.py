"""Writing a file so that a kill or a full disk leaves either the old one or the new one."""

import os
import shutil
import uuid
from collections.abc import Iterable
from functools import partial
from itertools import chain, count
from pathlib import Path

from agentic_evals.model.errors import Problem

_USUAL_MODE = 0o666


def write_atomically(path: Path, data: bytes | Iterable[bytes], mode: int = _USUAL_MODE) -> None:
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(temporary, "wb", opener=partial(os.open, mode=mode)) as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists() and mode == _USUAL_MODE:
                shutil.copymode(path, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise Problem(
            f"{path} could not be written: {error.strerror}.",
            "Check that the folder is writable and the disk has room.",
        ) from None


def unused_file(folder: Path, stem: str, suffix: str) -> Path:
    """The first of stem, stem-2, stem-3 and so on that does not exist."""
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(path for name in stems if not (path := folder / f"{name}{suffix}").exists())
