"""A project's own tooling: what it has, what of it is code, and trusting that."""

from dataclasses import dataclass

from agentic_evals.evals.api import Source
from agentic_evals.evals.catalogue import Catalogue, Status
from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Basis, Frozen
from agentic_evals.model.text import suggest
from agentic_evals.planning.planner import all_code, opened
from agentic_evals.planning.presets import PRESETS
from agentic_evals.planning.team import evals_of
from agentic_evals.processes.node_tools import TOOLS
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.services.scaffolding import new_id
from agentic_evals.store import registered, trust
from agentic_evals.store.registered import Registration

__all__ = [
    "Listed",
    "Registration",
    "Scan",
    "Trust",
    "grant",
    "listed",
    "register",
    "revoke",
    "scan",
    "trust_in",
    "unregister",
]


class Listed(Frozen):
    id: str
    agent: str
    basis: Basis
    source: Source
    summary: str
    presets: list[str]
    status: Status
    reason: str | None = None


class Scan(Frozen):
    project: str
    frameworks: list[str]
    package_managers: list[str]
    workspaces: list[str]
    linters: list[str]
    formatters: list[str]
    type_checkers: list[str]
    test_runners: list[str]
    scripts: dict[str, str]
    """Of tests and builds, by the ids of their evals."""
    evals: list[Listed]


@dataclass(frozen=True)
class Trust:
    trusted: list[Code]
    untrusted: list[Code]


def listed(catalogue: Catalogue) -> list[Listed]:
    members = {
        name: {e.id for e in evals_of(preset, catalogue)} for name, preset in PRESETS.items()
    }
    rows = []
    for name, chosen in catalogue.items():
        obstacle = catalogue.obstacle(name)
        rows.append(
            Listed(
                id=name,
                agent=chosen.agent,
                basis=chosen.basis,
                source=chosen.source,
                summary=chosen.summary,
                presets=[preset for preset, ids in members.items() if name in ids],
                status=catalogue.status(name),
                reason=obstacle.reason if obstacle else None,
            )
        )
    return rows


def scan(project: Project) -> Scan:
    _, catalogue = opened(Options(), project)
    signals = catalogue.files.signals
    checks = signals.checks.items()
    return Scan(
        project=str(project.folder),
        frameworks=signals.frameworks,
        package_managers=signals.package_managers,
        workspaces=signals.workspaces,
        linters=signals.of_kind("lint"),
        formatters=signals.of_kind("format"),
        type_checkers=signals.of_kind("typecheck"),
        test_runners=signals.of_kind("test"),
        scripts={
            name: command.command for name, command in checks if command.kind in ("test", "build")
        },
        evals=[
            each
            for each in listed(catalogue)
            if each.source != "builtin" or (each.id in TOOLS and catalogue.setup(each.id).applies)
        ],
    )


def trust_in(project: Project) -> Trust:
    catalogue = Catalogue(project)
    code = all_code(catalogue)
    known = [each for each in code if each.digest in catalogue.trusted]
    return Trust(known, [each for each in code if each not in known])


def grant(project: Project, code: list[Code]) -> None:
    trust.grant(project.folder, (each.digest for each in code))


def revoke(project: Project) -> None:
    trust.revoke(project.folder)


def register(project: Project, registration: Registration) -> list[Listed]:
    """The evals that it brings. Registering trusts nothing, and a broken plugin is not kept."""
    judge = registration.judge
    if judge and judge.rubric not in (known := Library(project.folder).rubric_ids):
        raise BadInput(f"There is no rubric {judge.rubric}.", suggest(judge.rubric, known))
    catalogue = Catalogue(project)
    new = list(catalogue.evals_of(registration))
    for chosen in new:
        if broken := chosen.setup(catalogue.files).broken:
            raise BadInput(broken, "Fix it, and register it again.")
        new_id(project, chosen.id)
    registered.register(project.folder, registration)
    return [row for row in listed(Catalogue(project)) if any(row.id == check.id for check in new)]


def unregister(project: Project, name: str) -> None:
    if not registered.unregister(project.folder, name):
        raise BadInput(f"Nothing is registered as {name}.", "Take the name that it was given.")
