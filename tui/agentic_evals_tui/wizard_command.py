"""The engine's commands, with `tui` added."""

from typing import Annotated

from typer import Context, Option

from agentic_evals.cli import options as o
from agentic_evals.cli.commands import app
from agentic_evals.cli.exits import errors_explained, leave
from agentic_evals_tui import terminal

__all__ = ["app"]


@app.command()
@o.taking(*o.OF_A_REVIEW)
def tui(context: Context, project: o.ProjectFolder = None) -> None:
    """Review, triage and file in the full-screen wizard. The default command."""
    with errors_explained():
        # Before the slow imports, during which keys may be typed ahead.
        terminal.detect()
        from agentic_evals.cli.parsing import review_options
        from agentic_evals_tui.app import run_wizard

        leave(run_wizard(review_options(context), project))


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    pass
