"""The conformance command."""

import sys
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import open_project
from agentic_evals.services import audit
from agentic_evals.services.sessions import latest_run


def show_conformance(output: Path | None, folder: Path | None) -> None:
    wizard = latest_run(open_project(folder))
    if not wizard.report.pages_reviewed:
        raise BadInput("The latest run reviewed no page.", "Review the app's pages first.")
    text = audit.as_markdown(wizard)
    if output:
        write_atomically(output, text.encode(errors="replace"))
    else:
        sys.stdout.write(text)
