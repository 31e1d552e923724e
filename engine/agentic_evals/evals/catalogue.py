"""Finding the evals: ours by scanning this package, and a project's in its files."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from agentic_evals import evals
from agentic_evals.evals import plugins
from agentic_evals.evals.api import Eval
from agentic_evals.evals.commands import command_eval
from agentic_evals.evals.files import Files, Setup
from agentic_evals.model.code import Code, not_trusted
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Plan
from agentic_evals.model.terms import AGENTS
from agentic_evals.project.commands import read_commands
from agentic_evals.project.plugin_files import plugin_files
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import SettingsFile
from agentic_evals.store import registered, trust

Status = Literal["ready", "untrusted", "missing", "broken"]

_CHANGED = Setup(broken="Its plugin was added, removed or changed since the plan was made.")


class Obstacle(NamedTuple):
    status: Status
    reason: str

    @property
    def outcome(self) -> Literal["skipped", "errored"]:
        return "errored" if self.status == "broken" else "skipped"


@cache
def built_in() -> dict[str, Eval]:
    found = {}
    for module in pkgutil.walk_packages(evals.__path__, f"{evals.__name__}."):
        for value in vars(importlib.import_module(module.name)).values():
            if isinstance(value, Eval):
                found[value.id] = value
    return dict(sorted(found.items(), key=lambda entry: entry[1].basis == "judged"))


class Catalogue(Mapping[str, Eval]):
    """One project's evals as its files are now. Only plugins that are trusted get loaded."""

    def __init__(self, project: Project, also_trusted: Iterable[str] = ()) -> None:
        self.project = project
        self.files = Files(project)
        self.trusted = trust.trusted(project.folder).union(also_trusted)
        self._setups: dict[str, Setup] = {}
        self._evals = dict(built_in())
        for chosen in self._own():
            self._add(chosen)
        for command in self.files.signals.checks.values():
            if command.name not in self._evals:
                why = f"your {command.name}"
                self._add(command_eval(command, "detected", why, project.folder))

    @classmethod
    def for_plan(
        cls,
        plan: Plan,
        project: Project,
        also_trusted: Iterable[str] = (),
        setups: Mapping[str, Setup] | None = None,
    ) -> "Catalogue":
        """An eval that has gone or become another kind since the plan was made cannot run.

        `setups` are another machine's, and hold for the evals that are here too.
        """
        catalogue = cls(project, plan.options.trusted.union(also_trusted))
        for member in plan.team:
            for name in member.evals:
                now = catalogue.get(name)
                if not (now and _is_as_planned(now, plan)):
                    is_blocked = now and catalogue.obstacle(name)
                    catalogue._setups[name] = catalogue.setup(name) if is_blocked else _CHANGED
                    catalogue._evals[name] = Eval(id=name, agent=member.agent, summary="")
                elif setups and name in setups:
                    catalogue._setups[name] = setups[name]
        return catalogue

    def __getitem__(self, name: str) -> Eval:
        return self._evals[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._evals)

    def __len__(self) -> int:
        return len(self._evals)

    def setup(self, name: str) -> Setup:
        if name not in self._setups:
            self._setups[name] = self[name].setup(self.files)
        return self._setups[name]

    def code(self, names: Iterable[str]) -> list[Code]:
        return list(dict.fromkeys(code for name in names for code in self.setup(name).code))

    def status(self, name: str) -> Status:
        return obstacle.status if (obstacle := self.obstacle(name)) else "ready"

    def versions(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self[name].version for name in names if self[name].version}

    def obstacle(self, name: str) -> Obstacle | None:
        setup = self.setup(name)
        if setup.broken:
            return Obstacle("broken", setup.broken)
        if untrusted := [code.shown for code in setup.code if code.digest not in self.trusted]:
            return Obstacle("untrusted", not_trusted(untrusted))
        return Obstacle("missing", setup.missing) if setup.missing else None

    def evals_of(self, each: registered.Registration) -> Iterator[Eval]:
        folder, why = self.project.folder, f"the registered {each.name}"
        if each.command:
            yield command_eval(each.command, "runtime", why, folder)
        elif each.judge:
            yield plugins.judged_eval(each.judge, each.name, "runtime", Setup(why=why))
        elif each.file:
            yield from plugins.evals_in(folder / each.file, folder, "runtime", self.trusted)

    def _own(self) -> Iterator[Eval]:
        folder = self.project.folder
        for registration in registered.registrations(folder):
            yield from self.evals_of(registration)
        for command in read_commands(SettingsFile.at(self.project.commands_file)):
            yield command_eval(command, "project", "your commands.json", folder)
        for path in plugin_files(folder):
            yield from plugins.evals_in(path, folder, "project", self.trusted)

    def _add(self, new: Eval) -> None:
        old = self._evals.get(new.id)
        if new.id in AGENTS and new.source != "detected":
            raise BadInput(
                f"{new.id} is an agent, and cannot be an eval too.",
                f"Rename it in {new.setup(self.files).why}.",
            )
        if old and old.source == "builtin" and (new.is_stand_in or new.source == "runtime"):
            # Ours goes on working until the project's can take its place.
            new = replace(new, id=f"{new.id}-plugin", stands_for=new.id)
        elif old and old.source == "project":
            first, second = (chosen.setup(self.files).why for chosen in (old, new))
            raise BadInput(f"Both {first} and {second} have an eval {new.id}.", "Rename one.")
        self._evals[new.id] = new


def _is_as_planned(now: Eval, plan: Plan) -> bool:
    return (
        (now.scope == "files") == (now.id in plan.on_files)
        and (now.basis == "judged") == (now.id in plan.judged)
        and (now.source != "builtin") == (now.id in plan.own)
    )
