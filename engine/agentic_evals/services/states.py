"""The map of a run's pages and states, and keeping one of those states as a flow."""

import re
from itertools import count
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageOutcome
from agentic_evals.project.files import write_atomically
from agentic_evals.project.flow_files import flow_paths
from agentic_evals.project.root import Project
from agentic_evals.reports.state_map import MapRow, as_flow, state_map

__all__ = ["MapRow", "save_as_flow", "state_map"]

_FILLERS = frozenset({"after", "then", "pressing", "clicking", "a", "the", "in", "get", "when"})
_MAX_WORDS = 6


def save_as_flow(page: PageOutcome, row: MapRow, plan: Plan, project: Project) -> Path:
    """Under a name that no flow has yet."""
    if not row.state:
        raise BadInput("That was not tried, so there are no steps to save.", "Choose a state.")
    if plan.options.demo:
        raise BadInput("The demo shop is not this project's app.", "Review your own app first.")
    words = (
        word for word in re.findall("[a-z0-9]+", row.state.name.lower()) if word not in _FILLERS
    )
    stem, taken = "-".join(list(words)[:_MAX_WORDS]) or "state", flow_paths(project.folder)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    path = project.folder / ".evals" / "flows" / f"{next(n for n in names if n not in taken)}.json"
    write_atomically(path, as_flow(page, row, plan).encode())
    return path
