"""Accepting a run's places into the baseline, and pruning those that are fixed."""

from dataclasses import dataclass
from typing import Literal

from agentic_evals.findings.baseline import accepted, pruned, why_kept
from agentic_evals.model.baseline import Baseline
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.project import baseline_file
from agentic_evals.project.root import Project
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for

Verb = Literal["accept", "prune"]


@dataclass(frozen=True)
class Change:
    added: int
    dropped: int
    total: int
    notes: list[str]


def current(project: Project, verb: Verb) -> Baseline:
    baseline = baseline_file.read(project.baseline_file)
    if not baseline and verb == "prune":
        raise BadInput(f"There is no {project.baseline_file}.", "baseline accept writes it.")
    return baseline or Baseline()


def change(wizard: Wizard, verb: Verb) -> Change:
    project, options = wizard.project, wizard.plan.options
    if options.demo:
        raise BadInput("That run was of the demo shop.", "Name the app's own targets.")
    if not wizard.report.has_results:
        raise Problem("That run reviewed nothing, so the baseline is as it was.")
    results = wizard.results()
    with locked(lock_for(str(project.baseline_file))):
        before = current(project, verb)
        if verb == "prune":
            after = pruned(before, results, options)
        else:
            findings = wizard.decisions.triage.undismissed(wizard.report)
            after = accepted(before, results, findings, wizard.catalogue, options)
        baseline_file.write(project.baseline_file, after)
    old, new = (
        {(place.page, place.id) for place in baseline.places} for baseline in (before, after)
    )
    return Change(len(new - old), len(old - new), len(new), why_kept(after, results, options))
