"""Finding out whether the terminal draws pictures, and by which protocol."""

import os
import re
import select
import struct
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from agentic_evals.model.errors import BadInput

if sys.platform != "win32":
    import fcntl
    import termios
    import tty

VARIABLE = "AGENTIC_EVALS_PICTURES"

_PATIENCE_SECONDS = 1
_ASK_NAME_AND_CELL = "\x1b[>0q\x1b[16t"
_ASK_SIXEL_LIMITS = "\x1b[?1;1;0S\x1b[?2;1;0S"
_ASK_FEATURES = "\x1b[c"
_ERASE_LINE = "\r\x1b[K"
_FEATURES = re.compile(r"\x1b\[\?([\d;]*)c")
_NAME = re.compile(r"\x1bP>\|([A-Za-z]+)")
_CELL = re.compile(r"\x1b\[6;([1-9]\d*);([1-9]\d*)t")
_COLOURS = re.compile(r"\x1b\[\?1;0;([1-9]\d*)S")
_LARGEST = re.compile(r"\x1b\[\?2;0;([1-9]\d*);([1-9]\d*)S")
_SIXEL_FEATURE = "4"
_KITTY_TERMINALS = ("kitty", "ghostty")


@dataclass(frozen=True)
class Graphics:
    protocol: Literal["kitty", "sixel"]
    cell: tuple[int, int] = (10, 20)
    """Its width and height in pixels."""
    colours: int = 256
    largest: tuple[int, int] = (10_000, 10_000)
    """Of a picture, in pixels."""


_found: Graphics | None = None


def graphics() -> Graphics | None:
    """What `detect` found, with the cells as they are now, since a font can be zoomed."""
    return replace(_found, cell=_cell_size() or _found.cell) if _found else None


def detect() -> None:
    """Call this before Textual starts, which would take the terminal's answers for keys."""
    global _found
    chosen = os.environ.get(VARIABLE) or "auto"
    if chosen not in ("auto", "kitty", "sixel", "off"):
        raise BadInput(f"{VARIABLE} is {chosen}.", "Set it to kitty, sixel or off, or unset it.")
    _found = None if chosen == "off" else _asked(chosen)


def _asked(chosen: str) -> Graphics | None:
    answer = _ask(_ASK_NAME_AND_CELL)
    named, features = _NAME.search(answer), _FEATURES.search(answer)
    name = named[1].lower() if named else ""
    if not answer:
        name = os.environ.get("TERM", "").removeprefix("xterm-")
    # tmux claims Sixel whether or not the terminal around it has that.
    has_sixel = features and _SIXEL_FEATURE in features[1].split(";")[1:] and name != "tmux"
    if chosen == "kitty" or (chosen == "auto" and name in _KITTY_TERMINALS):
        found = Graphics("kitty")
    elif chosen == "sixel" or has_sixel:
        found = Graphics("sixel")
        limits = _ask(_ASK_SIXEL_LIMITS) if answer else ""
        if colours := _COLOURS.search(limits):
            found = replace(found, colours=min(found.colours, int(colours[1])))
        if largest := _LARGEST.search(limits):
            found = replace(found, largest=(int(largest[1]), int(largest[2])))
    else:
        return None
    cell = _CELL.search(answer)
    return replace(found, cell=(int(cell[2]), int(cell[1]))) if cell else found


def _ask(question: str) -> str:
    """Nothing is asked while keys are waiting, since reading the answer would use them up."""
    if sys.platform == "win32" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return ""
    if os.environ.get("TERM") == "dumb":
        return ""
    keyboard, answer = sys.stdin.fileno(), ""
    mode = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        if select.select([keyboard], [], [], 0)[0]:
            return ""
        # Every terminal names its features, so that answer ends the wait for the others.
        sys.stdout.write(question + _ASK_FEATURES + _ERASE_LINE)
        sys.stdout.flush()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not _FEATURES.search(answer) and (left := deadline - time.monotonic()) > 0:
            if select.select([keyboard], [], [], left)[0]:
                answer += os.read(keyboard, 1).decode("latin-1")
        return answer
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, mode)


def _cell_size() -> tuple[int, int] | None:
    if sys.platform != "win32" and sys.__stdout__:
        with suppress(OSError):
            size = fcntl.ioctl(sys.__stdout__, termios.TIOCGWINSZ, bytes(8))
            rows, columns, width, height = struct.unpack("4H", size)
            if 0 < columns <= width and 0 < rows <= height:
                return width // columns, height // rows
    return None
