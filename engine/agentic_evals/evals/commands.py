"""A project's command as an eval."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from agentic_evals.evals.api import Checked, Depth, Eval, Result, Source
from agentic_evals.evals.files import Files, Setup, Unavailable
from agentic_evals.model.errors import Problem
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.text import shorten
from agentic_evals.processes import node_tools
from agentic_evals.project.commands import Command, code_of

_MAX_PLACES = 20_000
_NOT_FOUND = re.compile(r"not found|not recognized|No such file")
_LOCATED = re.compile(
    r"(?P<file>(?:[A-Za-z]:)?[^\s:(][^:]*?\.\w+)[:(](?P<line>\d+)(?:[:,](?P<column>\d+))?\)?"
    r"[:\s-]+(?P<message>.+)"
)
_ANNOTATION = re.compile(
    r"::(?P<level>\w+) (?:title=(?P<title>[^,]*),)?file=(?P<file>[^,]+),"
    r"line=(?P<line>\d+).*?::(?P<text>.*)"
)
# As in "error TS2322: …", "F401 …", "… [arg-type]" and "… [Warning/eslint(no-debugger)]".
_CODE = re.compile(r"^(?:error |warning )?([A-Z]+\d+)\b|\[(?:Warning/|Error/)?([\w@/()-]+)\]$")
_WARNING = re.compile(r"^(warning|notice)\b|\[Warning\b", re.IGNORECASE)
_NAMES_ITS_PLACES = ("lint", "format", "typecheck")


def command_eval(command: Command, source: Source, why: str, folder: Path) -> Eval:
    return Eval(
        id=command.name,
        agent="code-quality",
        summary=command.description or shorten(f"Runs {command.command}", 100),
        check=partial(_check, command, source == "detected"),
        scope="files",
        depth=Depth.named(command.depth),
        source=source,
        setup=lambda _: Setup(why=why, code=(code_of(command, folder),)),
        timing="after the pages",
    )


def _check(command: Command, is_detected: bool, files: Files) -> Iterator[Result]:
    folder = files.folder / command.cwd
    if not folder.is_dir():
        raise Problem(f"There is no folder {command.cwd} to run it in.", 'Correct its "cwd".')
    pattern = re.compile(command.pattern) if command.pattern else None
    matched: list[str] = []
    located: list[re.Match[str]] = []

    def read(line: str) -> None:
        line = _ANNOTATION.sub(r"\g<file>:\g<line>: \g<level> \g<text> [\g<title>]", line)
        is_match = bool(pattern and pattern.search(line))
        if is_match and len(matched) <= _MAX_PLACES:
            matched.append(line)
        counts = is_match or (command.kind in _NAMES_ITS_PLACES and not pattern)
        if counts and len(located) <= _MAX_PLACES and (found := _LOCATED.match(line.strip())):
            located.append(found)

    try:
        ended = files.run(command.command, folder, command.timeout, _programs(folder, files), read)
    except TimeoutError:
        message = f"It was ended after {command.timeout:g} s."
        raise Problem(message, 'Give it a "timeout" in .evals/commands.json.') from None
    last = shorten(ended.tail[-1], 200) if ended.tail else ""
    if ended.code in (127, 9009) and _NOT_FOUND.search(" ".join(ended.tail)):
        raise Unavailable(f"{last}.", "Install the project's dependencies.")
    has_failed = bool(matched or (ended.code and command.fail_on == "exit-code"))
    # Like grep, a search may say by a silent 1 that it found nothing.
    if ended.code and not has_failed and (ended.code != 1 or last):
        raise Problem(f"It exited with code {ended.code}, and its pattern was not seen. {last}")
    places = [
        _at_its_line(command, found, folder, has_failed)
        for found in located[:_MAX_PLACES]
        if os.path.isfile(folder / found["file"])  # noqa: PTH113 (pathlib's raises on long names)
        if not found["message"].startswith("note:")
    ]
    yield from (
        place for place in places if has_failed or is_detected or _WARNING.search(place.detail)
    )
    if ended.code and has_failed:
        yield Checked(frozenset(), unless_it_repeats=True)
    if len(located) > _MAX_PLACES:
        yield Note(f"Only its first {_MAX_PLACES:,} places are listed.", partial=True)
    if has_failed and not any(place.verdict == "violation" for place in places):
        how = f"It exited with code {ended.code}"
        if matched:
            how = f'Its output matches {command.pattern}: "{shorten(matched[0], 200)}"'
        yield Observation(
            rule=_rule(command, ""),
            subject="the command",
            detail=f"{how}.",
            output="\n".join(shorten(s, 200) for s in (f"$ {command.command}", *ended.tail[-20:])),
            fix="Run the command, and fix what it reports.",
        )


def _at_its_line(
    command: Command, found: re.Match[str], folder: Path, has_failed: bool
) -> Observation:
    code = _CODE.search(found["message"])
    is_error = has_failed and not _WARNING.search(found["message"])
    rule = _rule(command, next(filter(None, code.groups())) if code else "")
    return Observation(
        rule=rule if is_error else rule.model_copy(update={"severity": "minor"}),
        verdict="violation" if is_error else "advice",
        file=str(folder / found["file"]),
        line=int(found["line"]),
        column=int(found["column"]) if found["column"] else None,
        detail=shorten(found["message"], 300),
        fix=f"Change the line until {command.name} no longer reports it.",
    )


def _rule(command: Command, code: str) -> Rule:
    return Rule(
        id=f"{command.name}/{code}".lower() if code else command.name,
        title=f"{command.name} reports {code}" if code else f"{command.name} fails",
        why=command.description or "It is one of the project's own checks.",
        severity="minor" if command.kind == "format" else "serious",
        effort="small" if command.kind in _NAMES_ITS_PLACES else "medium",
    )


def _programs(folder: Path, files: Files) -> list[Path]:
    scripts = "Scripts" if os.name == "nt" else "bin"
    homes = ("node_modules/.bin", f".venv/{scripts}", f"venv/{scripts}")
    folders = node_tools.upwards(folder.resolve(), files.folder)
    return [path / home for path in folders for home in homes if (path / home).is_dir()]
