"""The console script: the engine's commands, and `tui`, which is also the bare command."""

import sys
from typing import Annotated

from typer import Context, Option

from agentic_evals.cli import options as o
from agentic_evals.cli.commands import app
from agentic_evals.cli.exits import errors_explained, leave
from agentic_evals.processes import memory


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


def main() -> None:
    memory.tune()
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
