"""Reading what users write, in whichever of Unicode's encodings they saved it."""

import json
from pathlib import Path
from typing import BinaryIO

from agentic_evals.model.errors import BadInput

SETTINGS = 1
TEXTS = 10
RECORDS = 100
"""The most megabytes of a file of settings, of a text or a list, and of what a program wrote."""


def decoded(data: bytes, errors: str = "strict") -> str:
    return data.decode(json.detect_encoding(data), errors)


def read_text(path: Path, megabytes: int = TEXTS) -> str:
    """A file's text, or nothing if there is no such file."""
    try:
        with path.open("rb") as stream:
            return text_of(stream, str(path), megabytes)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.", "Check its rights.") from None


def text_of(stream: BinaryIO, name: str, megabytes: int = TEXTS) -> str:
    if len(data := stream.read(megabytes * 1_000_000 + 1)) > megabytes * 1_000_000:
        raise BadInput(f"{name} is larger than {megabytes} MB.", "Check that it is the right one.")
    try:
        return decoded(data)
    except UnicodeDecodeError as error:
        raise BadInput(f"{name} is not UTF-8 (byte {error.start}).", "Save it as UTF-8.") from None
