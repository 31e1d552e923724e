"""What the linters share: which program and which config apply to which of a project's files."""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from agentic_evals.evals.api import Checked
from agentic_evals.evals.files import Files, Setup, Unavailable
from agentic_evals.model.code import Code
from agentic_evals.model.errors import Problem
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.terms import Severity
from agentic_evals.model.text import count, shorten, some_of
from agentic_evals.processes import node_tools
from agentic_evals.processes.node_tools import TOOLS, Tool
from agentic_evals.processes.running import Ended
from agentic_evals.project.imports import imported_by
from agentic_evals.project.node_tooling import CONFIGS, manifest
from agentic_evals.project.scan import node_manager

SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")

_SECONDS = 600
_LONGEST_COMMAND = 25_000 if os.name == "nt" else 100_000


@dataclass(frozen=True)
class Job:
    """The files to which one config applies."""

    folder: Path
    """Where the program runs."""
    configs: tuple[Path, ...]
    """The nearest first. None means ours."""
    tool: Tool | None
    names: list[Path]

    @property
    def is_flat(self) -> bool:
        return any(config.name.startswith("eslint.config") for config in self.configs)

    def batches(self) -> Iterator[list[str]]:
        batch: list[str] = []
        length = 0
        for path in self.names:
            batch.append(f"./{path.relative_to(self.folder).as_posix()}")
            length += len(batch[-1]) + 1
            if length > _LONGEST_COMMAND or path == self.names[-1]:
                yield batch
                batch, length = [], 0


@dataclass(frozen=True)
class Linter:
    name: str
    key: str
    """Under which a package.json may hold its config."""
    suffixes: tuple[str, ...]
    own_suffixes: tuple[str, ...] = ()
    """What is also checked under a config of the project's."""
    suffixes_if_named: tuple[str, ...] = ()
    """What is checked only if that config mentions it, since it takes a parser of its own."""
    rivals: tuple[str, ...] = ()
    """Tools that do its job. A project that chose one of them gets no defaults of ours."""
    needs_config: bool = True
    is_of_taste: bool = False
    """It applies only to a project that has chosen it."""

    @property
    def title(self) -> str:
        return TOOLS[self.name]

    def jobs(self, files: Files) -> list[Job]:
        """Our defaults apply only if no part of the project has a config."""
        configs_in = cache(self._configs_in)

        @cache
        def configs_for(folder: Path) -> tuple[Path, ...]:
            folders = node_tools.upwards(folder, files.folder)
            return tuple(path for each in folders for path in configs_in(each))

        suffixes = self.suffixes + self.own_suffixes + self.suffixes_if_named
        groups: dict[tuple[Path, ...], list[Path]] = {}
        for path in (files.folder / name for name in files.names if name.endswith(suffixes)):
            groups.setdefault(configs_for(path.parent), []).append(path)
        others = [path for path in groups.pop((), []) if path.suffix in self.suffixes]
        jobs = [self._job(files, configs, names) for configs, names in groups.items()]
        if jobs or not others:
            return [job for job in jobs if job.names]
        tool = (
            node_tools.pinned(self.name) if self.needs_config else self._tool(files.folder, files)
        )
        # Started within the project, a linter loads code from there even when it is given a config.
        return [Job(Path(files.folder.anchor), (), tool, others)]

    def jobs_on(self, files: Files, names: Collection[str]) -> Iterator[Job]:
        for job in self.jobs(files):
            yield replace(job, names=[path for path in job.names if files.name_of(path) in names])

    def account(self, files: Files, read: dict[str, bool]) -> Iterator[Note | Checked]:
        """`read` has the files that were not ignored, and whether each could be parsed."""
        if not read:
            raise Unavailable(f"{self.title}'s config ignores every file.")
        yield Checked(frozenset(Path(path) for path, is_parsed in read.items() if is_parsed))
        if unparsed := list(read.values()).count(False):
            yield Note(f"{count(unparsed, 'file')} could not be parsed, so no rule ran there.")
        covered = {path for job in self.jobs(files) for path in job.names}
        paths = (files.folder / name for name in files.names if name.endswith(self.suffixes))
        if left := [files.name_of(path) for path in paths if path not in covered]:
            yield Note(f"No config applies to {some_of(left)}.")

    def setup(self, files: Files) -> Setup:
        if not (jobs := self.jobs(files)):
            return Setup(applies=False, missing=f"The project has no file for {self.title}.")
        configs = list({path: None for job in jobs for path in job.configs})
        programs = {job.tool.package for job in jobs if job.tool and not job.tool.is_pinned}
        code = [Code.of("config", files.name_of(path), self._content(path)) for path in configs]
        imported = imported_by(configs, files.folder)
        code += [Code.of("config", files.name_of(path), path.read_bytes()) for path in imported]
        code += [Code.of("program", files.name_of(package)) for package in sorted(programs)]
        own = some_of((files.name_of(path) for path in (configs or programs)), 2)
        tools = files.signals.tools.keys()
        is_ready = node_tools.node() and all(job.tool for job in jobs)
        return Setup(
            why=f"your {own}" if own else f"{self.title} with our defaults",
            applies=bool(own)
            or (self.name in tools if self.is_of_taste else tools.isdisjoint(self.rivals)),
            code=tuple(code),
            missing="" if is_ready else node_tools.how_to_get(self.name),
        )

    def run(self, files: Files, job: Job, command: Sequence[str]) -> Ended:
        try:
            return files.run(command, job.folder, _SECONDS, keeps_stdout=True)
        except TimeoutError:
            raise Problem(f"{self.title} took more than {_SECONDS} s.") from None

    def parsed(self, output: bytes, ended: Ended, job: Job) -> Any:
        """A program that wrote no report has crashed, whatever its exit code."""
        try:
            return json.loads(output)
        except ValueError:
            lines = (line.strip() for line in ended.tail)
            said = " ".join(line for line in lines if not line.startswith(("at ", "Oops!")))
            remedy = "Run it yourself to see more."
            if job.tool and job.tool.is_pinned and job.configs:
                install = f"{node_manager(job.folder)} install"
                remedy = (
                    f"The bundled copy ran, since the project's is not installed. Run {install}."
                )
            message = f"{self.title} failed with exit code {ended.code}: {shorten(said, 400)}"
            raise Problem(message, remedy) from None

    def observation(
        self,
        job: Job,
        *,
        rule: str,
        is_error: bool,
        message: str,
        file: str,
        line: int | None,
        column: int | None,
        about: str = "",
        link: str = "",
    ) -> Observation:
        """Our defaults were not the team's choice, so at the usual bar they fail no build."""
        severity: Severity = "minor" if not is_error else "serious" if job.configs else "moderate"
        whose = "The project's config" if job.configs else "Our default config"
        see = f" See {link}" if link else ""
        return Observation(
            rule=Rule(
                id=f"{self.name}/{rule}".lower(),
                title=f"{self.title}: " + (f"{about.rstrip('.')} ({rule})" if about else rule),
                why=f"{whose} for {self.title} makes it {'an error' if is_error else 'a warning'}.",
                severity=severity,
            ),
            verdict="violation" if is_error else "advice",
            file=str(job.folder / file),
            line=line,
            column=column,
            detail=shorten(message.strip().partition("\n\n")[0], 300),
            fix=f"Change the line to satisfy {rule}.{see}",
        )

    def _job(self, files: Files, configs: tuple[Path, ...], names: list[Path]) -> Job:
        """It runs where its package's scripts would, which is where ignore files are looked for."""
        home = configs[0].parent
        text = b"".join(map(self._content, configs)).decode(errors="replace")
        unnamed = [each for each in self.suffixes_if_named if each[1:] not in text]
        names = [path for path in names if path.suffix not in unnamed]
        job = Job(home, configs, self._tool(home, files), names)
        folders = list(node_tools.upwards(home, files.folder))
        package = next(
            (folder for folder in folders if (folder / "package.json").exists()), folders[-1]
        )
        return job if job.is_flat else replace(job, folder=package)

    def _tool(self, folder: Path, files: Files) -> Tool | None:
        return node_tools.installed(self.name, folder, files.folder) or node_tools.pinned(self.name)

    def _configs_in(self, folder: Path) -> tuple[Path, ...]:
        found = [
            path for each in CONFIGS[self.name] for path in folder.glob(each) if path.is_file()
        ]
        return tuple(
            sorted(found) + (([folder / "package.json"]) if self.key in manifest(folder) else [])
        )

    def _content(self, config: Path) -> bytes:
        if config.name == "package.json":
            return json.dumps(manifest(config.parent)[self.key]).encode()
        return config.read_bytes()
