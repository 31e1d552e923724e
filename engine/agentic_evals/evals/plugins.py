"""A project's plugins as evals. One that is broken or untrusted gets a stand-in that says so."""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ValidationError

from agentic_evals.evals.api import Depth, Eval, Result, Source, judge
from agentic_evals.evals.files import Setup
from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput, Problem, summarise
from agentic_evals.model.observations import Note, Observation
from agentic_evals.model.traits import clue
from agentic_evals.project import user_files
from agentic_evals.project.library import Library
from agentic_evals.project.plugin_files import Declared, JudgedPlugin, declared_in
from agentic_evals.project.settings_file import SettingsFile, slug

_SECONDS_TO_LOAD = 30

_loaded: dict[tuple[Path, str], list[Eval]] = {}


def evals_in(path: Path, folder: Path, source: Source, trusted: frozenset[str]) -> list[Eval]:
    name = path.relative_to(folder).as_posix()
    setup, declared = Setup(why=f"your {path.name}"), [Declared(slug(path.stem))]
    try:
        if path.suffix.lower() == ".json":
            return [replace(_from_json(path, folder, setup), source=source)]
        if path.suffix.lower() != ".py":
            raise BadInput(f"{name} is no plugin.", "Write it in Python or JSON, or move it.")
        # What is run is what was read, whatever is written to the file meanwhile.
        text = path.read_bytes()
        code = Code.of("plugin", name, text.replace(b"\r\n", b"\n"))
        setup = replace(setup, code=(code,))
        declared = list(declared_in(text)) or declared
        if code.digest in trusted:
            if (path, code.digest) not in _loaded:
                _loaded[path, code.digest] = _load(text, path, name)
            evals = _loaded[path, code.digest]
            own: dict[str, Any] = {"source": source, "version": clue(path.read_bytes().hex())}
            return [replace(chosen, **own, setup=lambda _: setup) for chosen in evals]
    except Exception as error:
        setup = replace(setup, broken=_explained(error, path, name))
    return [
        Eval(
            id=each.id,
            agent=each.agent,
            summary=each.summary or f"From {name}.",
            scope="files",
            depth=Depth.__members__.get(each.depth, Depth.QUICK),
            source=source,
            setup=lambda _: setup,
            is_stand_in=True,
        )
        for each in declared
    ]


def judged_eval(plugin: JudgedPlugin, name: str, source: Source, setup: Setup) -> Eval:
    summary = plugin.description or f"Applies the rubric {plugin.rubric}."
    return replace(
        judge(plugin.agent, summary, viewports=plugin.viewports),
        id=name,
        rubric=plugin.rubric,
        depth=Depth.named(plugin.depth),
        sees_screenshots="screenshots" in plugin.evidence,
        source=source,
        setup=lambda _: setup,
    )


def _from_json(path: Path, folder: Path, setup: Setup) -> Eval:
    file = SettingsFile(path.relative_to(folder), user_files.read_text(path, user_files.SETTINGS))
    plugin = file.read(JudgedPlugin)
    rubric, known = Library.id_of(plugin.rubric), Library(folder).rubric_ids
    if rubric not in known:
        raise file.unknown(["rubric"], "rubric", plugin.rubric, known)
    plugin = plugin.model_copy(update={"rubric": rubric})
    return judged_eval(plugin, plugin.name or slug(path.stem), "project", setup)


def _load(text: bytes, path: Path, name: str) -> list[Eval]:
    module = ModuleType(f"agentic_evals_plugin_{slug(name).replace('-', '_')}")
    module.__file__ = str(path)
    # Dataclasses and pydantic look a class's module up by its name.
    sys.modules[module.__name__] = module
    failures: list[BaseException] = []

    def execute() -> None:
        try:
            exec(compile(text, path, "exec"), vars(module))
        except BaseException as error:
            failures.append(error)

    thread = threading.Thread(target=execute, daemon=True)
    thread.start()
    thread.join(_SECONDS_TO_LOAD)
    if thread.is_alive():
        raise Problem(f"{name} took more than {_SECONDS_TO_LOAD} s to load.")
    if failures:
        raise Problem(_explained(failures[0], path, name))
    evals = [chosen for chosen in vars(module).values() if isinstance(chosen, Eval)]
    if not evals:
        raise Problem(f"{name} declares no eval.", "Put @measured(…) on a function.")
    return [replace(chosen, check=_guarded(chosen.check, path, name)) for chosen in evals]


def _guarded(check: Callable[[Any], Any], path: Path, name: str) -> Callable[..., Iterator[Result]]:
    def guarded(evidence: Any) -> Iterator[Result]:
        try:
            results = list(check(evidence) or ())
        except BaseException as error:
            raise Problem(_explained(error, path, name)) from None
        for result in results:
            if not isinstance(result, Observation | Note):
                where = f"{name}:{check.__code__.co_firstlineno}"
                raise Problem(f"{where} gave a {type(result).__name__}.", "Yield Observations.")
            yield result

    return guarded


def _explained(error: BaseException, path: Path, name: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    said = summarise(error)
    if isinstance(error, SyntaxError) and not lines:
        lines, said = [error.lineno or 1], f"SyntaxError: {error.msg}"
    elif isinstance(error, ValidationError):
        first = error.errors()[0]
        said = f"The {'.'.join(map(str, first['loc']))} of a {error.title}: {first['msg']}"
    if lines:
        return f"{name}:{lines[-1]}: {said}"
    return said if isinstance(error, Problem) else f"{name}: {said}"
