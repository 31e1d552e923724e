"""Putting a text to any program that reads stdin and answers on stdout."""

import asyncio
import re
import threading
from pathlib import Path
from typing import NamedTuple

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.text import shorten, without_ansi
from agentic_evals.processes.running import run

_NOT_FOUND = (126, 127, 9009)


class Said(NamedTuple):
    output: str
    errors: str
    """The end of its stderr."""


async def put_to(command: str, text: str, seconds: float) -> Said:
    stop, given = threading.Event(), f"{text}\n".encode(errors="replace")
    try:
        ended = await asyncio.to_thread(
            run, command, Path.cwd(), seconds, stop, keeps_stdout=True, given=given
        )
    except TimeoutError:
        raise Problem(f"It did not answer within {seconds:g} s.", "Raise --timeout.") from None
    finally:
        stop.set()
    output, errors = as_shown(ended.data.decode(errors="replace")), "\n".join(ended.tail)
    if ended.code:
        kind = BadInput if ended.code in _NOT_FOUND else Problem
        said = shorten(" ".join((errors or output).split()), 300)
        raise kind(f"The command ended with code {ended.code}. {said}", "Try it by hand.")
    return Said(output, errors)


def as_shown(output: str) -> str:
    """What a terminal would be left with, after colours and spinners."""
    lines = without_ansi(output).replace("\r\n", "\n").split("\n")
    shown = "\n".join(line.rstrip("\r").rpartition("\r")[2].rstrip() for line in lines)
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", shown).strip()
