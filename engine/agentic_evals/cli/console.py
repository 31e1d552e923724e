"""Consoles that take every string literally."""

import io
import sys
from typing import IO

from rich.console import Console

_WIDTH_WITHOUT_TERMINAL = 120


def console(file: IO[str] | None = None) -> Console:
    file = file or sys.stdout
    if isinstance(file, io.TextIOWrapper):
        # A pipe on Windows, or an ASCII locale, cannot encode all that a page says.
        file.reconfigure(errors="backslashreplace")
    return Console(
        file=file,
        markup=False,
        emoji=False,
        highlight=False,
        soft_wrap=not file.isatty(),
        width=None if file.isatty() else _WIDTH_WITHOUT_TERMINAL,
    )
