"""How our own process takes memory, and gives it back."""

import atexit
import gc
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def tune() -> None:
    """For a command. A program that imports us keeps its own settings."""
    # With its usual settings, collecting garbage takes a tenth of the start, and most of the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # glibc gives each thread a heap of its own, and each would stay as large as its pictures.
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def give_back() -> None:
    """Python seldom looks at what has lived long, and glibc keeps the gaps in its heap."""
    gc.collect()
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(ImportError, AttributeError):
            import ctypes

            getattr(ctypes.CDLL(None), function)(*arguments)
