"""The console script. The bare command is `tui`."""

import sys

from agentic_evals.cli.exits import errors_explained
from agentic_evals.processes import memory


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
        from agentic_evals.services.head_start import HeadStart

        with errors_explained(), HeadStart() as start:
            start.start_driver()
            _run(arguments, start)
    else:
        _run(arguments)


def _run(arguments: list[str], start: object = None) -> None:
    """The commands are imported only now, so that a browser can be starting meanwhile."""
    from agentic_evals_tui.wizard_command import app

    app(arguments, prog_name="agentic-evals", obj=start)
