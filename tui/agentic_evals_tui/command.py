"""The console script: the engine's commands, and `tui`, which is also the bare command."""

import atexit
import gc
import sys
from contextlib import suppress
from typing import Annotated

from typer import Context, Option

from agentic_evals.cli import options as o
from agentic_evals.cli.commands import app
from agentic_evals.cli.exits import errors_explained, leave

_M_ARENA_MAX = -8


@app.command()
@o.taking(*o.OF_A_REVIEW)
def tui(context: Context, project: o.ProjectFolder = None) -> None:
    """Review, triage and file in the full-screen wizard. The default command."""
    with errors_explained():
        from agentic_evals.cli.given import review_options
        from agentic_evals_tui.app import run_wizard

        leave(run_wizard(review_options(context), project))


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    pass


def _tune_memory() -> None:
    # With its usual settings, collecting garbage takes a tenth of the start, and most of the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if sys.platform == "linux":
        # glibc gives each thread a heap of its own, and each would stay as large as its pictures.
        with suppress(ImportError, AttributeError):
            import ctypes

            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def main() -> None:
    _tune_memory()
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else "--"
    if first == "--version":
        from importlib.metadata import version

        print(f"agentic-evals {version('agentic-evals')}")
        return
    # A plain word is left to be a command, so that a misspelt one is told apart from a target.
    if first not in ("-h", "--help") and not first.isalpha():
        arguments = ["tui", *arguments]
    if first == "review" and {"-h", "--help"}.isdisjoint(arguments):
        from agentic_evals.cli.head_start import HeadStart

        with errors_explained(), HeadStart() as start:
            start.start_driver()
            app(arguments, prog_name="agentic-evals", obj=start)
    else:
        app(arguments, prog_name="agentic-evals")
