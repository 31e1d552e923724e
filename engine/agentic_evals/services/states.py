"""The map of a run's pages and states, and keeping one of those states as a flow."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageOutcome
from agentic_evals.project.files import write_atomically
from agentic_evals.project.flow_files import flow_paths, flow_text
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import slug
from agentic_evals.reports.state_map import MapRow, as_flow, state_map

__all__ = ["MapRow", "save_as_flow", "save_steps", "state_map"]

_FILLERS = frozenset(
    {"after", "then", "task", "pressing", "clicking", "a", "the", "in", "get", "when"}
)
_MAX_WORDS = 6


def save_as_flow(page: PageOutcome, row: MapRow, plan: Plan, project: Project) -> Path:
    """Under a name that no flow has yet."""
    if not row.state:
        raise BadInput("That was not tried, so there are no steps to save.", "Choose a state.")
    words = (
        word for word in re.findall("[a-z0-9]+", row.state.name.lower()) if word not in _FILLERS
    )
    return _saved("-".join(list(words)[:_MAX_WORDS]), as_flow(page, row, plan), plan, project)


def save_steps(
    name: str, goal: str, steps: Sequence[FlowStep], plan: Plan, project: Project
) -> Path:
    """Those of a task, which was walked at the widest viewport."""
    if not steps:
        raise BadInput("No step of that task has been taken.", "Walk it first.")
    return _saved(slug(name), flow_text(goal, steps, "widest"), plan, project)


def _saved(stem: str, text: str, plan: Plan, project: Project) -> Path:
    if plan.options.demo:
        raise BadInput("The demo shop is not this project's app.", "Review your own app first.")
    stem, taken = stem or "state", flow_paths(project.folder)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    path = project.folder / ".evals" / "flows" / f"{next(n for n in names if n not in taken)}.json"
    write_atomically(path, text.encode())
    return path
