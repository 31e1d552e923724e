"""Exit codes, and the one place where an error becomes a message on stderr."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NoReturn


class Exit(IntEnum):
    CLEAN = 0
    VIOLATION = 1
    BAD_USAGE = 2
    INCOMPLETE = 3


def leave(code: Exit) -> NoReturn:
    raise SystemExit(int(code))


def tell(text: str) -> None:
    from agentic_evals.model.text import printable

    print(printable(text), file=sys.stderr)


@contextmanager
def errors_explained() -> Iterator[None]:
    from agentic_evals.model.errors import BadInput, Problem

    try:
        yield
        sys.stdout.flush()
    except Problem as problem:
        tell(f"Error: {problem.message}\n{problem.remedy}".strip())
        leave(Exit.BAD_USAGE if isinstance(problem, BadInput) else Exit.INCOMPLETE)
    except KeyboardInterrupt:
        tell("Interrupted.")
        leave(Exit.INCOMPLETE)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        leave(Exit.INCOMPLETE)
    except Exception as error:
        tell(unexpected(error))
        leave(Exit.INCOMPLETE)


def unexpected(error: BaseException) -> str:
    """Keep the traceback in a file, and say where."""
    import tempfile

    from agentic_evals.model.errors import summarise

    message = f"Error: agentic-evals failed unexpectedly ({summarise(error)})."
    try:
        handle, name = tempfile.mkstemp(prefix="agentic-evals-", suffix=".log")
        os.close(handle)
        Path(name).write_text("".join(traceback.format_exception(error)), "utf-8", "replace")
    except OSError:
        return message
    return f"{message}\nWhat was saved is safe. Please report this, with {name}."
