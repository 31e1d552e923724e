"""What .evals/commands.json can say, and what of the project a command would run."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import Line
from agentic_evals.project.node_tooling import scripts_reached
from agentic_evals.project.settings_file import Id, Settings, SettingsFile, slug, tidied

Kind = Literal["lint", "format", "typecheck", "test", "build", "custom"]
DepthName = Annotated[Literal["quick", "full", "deep", "on-request"], tidied(slug)]

_INTERPRETER = re.compile(r"node|tsx|ts-node|deno|bun|npx|python[\d.]*|uv|(ba|z)?sh|ruby|perl|php")
_LARGEST_SCRIPT = 1_000_000


def _compiled(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError("In JSON, a backslash is written twice, as in \\\\b")
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"It must be a regular expression ({error.msg})") from None
    return pattern


Pattern = Annotated[str, Field(min_length=1), AfterValidator(_compiled)]


class Command(Settings):
    name: Id
    """The id of its eval."""
    command: Annotated[str, Field(min_length=1), tidied(str)]
    """A line for the shell."""
    kind: Annotated[Kind, tidied(lambda text: slug(text).replace("-", ""))] = "custom"
    """For lint, format and typecheck, each FILE:LINE in the output becomes a place."""
    fail_on: Annotated[Literal["exit-code", "pattern"], tidied(slug)] = "exit-code"
    """With "pattern", the exit code plays no part."""
    pattern: Pattern | None = None
    """A regular expression. It fails if a line of the output matches."""
    timeout: Annotated[float, Field(gt=0, le=7200, strict=True)] = 300
    """Seconds, after which it is ended with every process that it started."""
    cwd: str = "."
    """The folder to run it in, from the project's."""
    description: Line = ""
    """What it checks."""
    depth: DepthName = "full"
    """The least thorough review that runs it."""

    @model_validator(mode="after")
    def _has_its_pattern(self) -> Self:
        if self.fail_on == "pattern" and not self.pattern:
            raise ValueError('With "failOn": "pattern", add a "pattern"')
        return self


class Commands(Settings):
    commands: tuple[Command, ...] = ()


def read_commands(file: SettingsFile) -> tuple[Command, ...]:
    commands = file.read(Commands).commands
    names = [command.name for command in commands]
    for index, name in enumerate(names):
        if name in names[:index]:
            where = file.where("commands", index, "name")
            raise BadInput(f'{where} is a second command called "{name}".', "Rename one of them.")
    return commands


def code_of(command: Command, project_folder: Path) -> Code:
    """The line itself, the package's scripts that it leads to, and the file that it starts."""
    folder = project_folder / command.cwd
    reached = scripts_reached(command.command, folder)
    lines = [command.command, *reached.values()]
    shown = command.command.replace("\n", "\\n")
    if command.cwd != ".":
        shown += f", in {command.cwd}"
    if reached:
        shown += f" ({'; '.join(f'{name}: {text}' for name, text in reached.items())})"
    return Code.of("command", shown, *(each for line in lines for each in _started(line, folder)))


def _started(line: str, folder: Path) -> Iterator[bytes]:
    for part in re.split(r"[&|;\n]+", line):
        with suppress(OSError, ValueError):
            first, *rest = [word for word in shlex.split(part) if "=" not in word]
            if first == "cd":
                folder = folder.joinpath(*rest[:1])
            words = rest if _INTERPRETER.fullmatch(Path(first).name) else [first]
            files = (folder / word for word in words if (folder / word).is_file())
            if (file := next(files, None)) and file.stat().st_size < _LARGEST_SCRIPT:
                yield file.read_bytes()
