"""Writing a file so that a kill or a full disk leaves either the old one or the new one."""

import os
import shutil
import uuid
from pathlib import Path

from agentic_evals.model.errors import Problem


def write_atomically(path: Path, data: bytes) -> None:
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise Problem(
            f"{path} could not be written: {error.strerror}.",
            "Check that the folder is writable and the disk has room.",
        ) from None
