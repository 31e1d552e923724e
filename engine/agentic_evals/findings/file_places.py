"""Places in a project's files: their ids, and whether a linter's silence shows one to be fixed."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from agentic_evals.evals.api import Checked, Eval, Result
from agentic_evals.evals.files import Files
from agentic_evals.model.errors import Problem
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.observations import Observation
from agentic_evals.model.plan import FILES
from agentic_evals.model.stable import digest
from agentic_evals.model.text import shorten
from agentic_evals.model.traits import Traits, clue

_LISTED_IN_FORMAT_1 = 500


_LINT_CONFIG = re.compile(
    r"(es|style|ox)lint|prettier|biome|ruff|^[tj]sconfig"
    r"|^(\.editorconfig|package\.json|pyproject\.toml)$"
)


_TURNING_OFF = re.compile(
    r"lint-disable|/\* *eslint |(prettier|biome|@ts)-(ignore|nocheck)|# *noqa"
)


def not_reached(
    earlier: list[Place], results: list[Result], sightings: list[Sighting], folder: Path
) -> set[str]:
    checked = next((result for result in results if isinstance(result, Checked)), None)
    repeats = {place.id for place in earlier} & {sighting.place.id for sighting in sightings}
    if not checked or (checked.unless_it_repeats and repeats):
        return set()
    paths = {place.id: folder / place.file for place in earlier if place.file}
    return {name for name, path in paths.items() if path.exists() and path not in checked.files}


def silenced(
    chosen: Eval, earlier: list[Place], sightings: list[Sighting], files: Files
) -> set[str]:
    """Those whose file is as it was, or whose line is while rules may have been turned off."""
    # A linter judges a file by that file alone, which a type checker or a plugin need not.
    is_linter = chosen.source == "builtin" and not chosen.is_command
    failing, texts, found = {sighting.place.id for sighting in sightings}, _Texts(files), set()
    for place in (other for other in earlier if other.id not in failing):
        if place.file and (then := place.traits) and (files.folder / place.file).exists():
            version, setup = texts.versions(place.file)
            lines = (_line_clue(place.file, each) for each in texts.lines(place.file))
            if (is_linter and then.file == version) or (
                then.setup != setup and then.words in lines
            ):
                found.add(place.id)
    return found


class _Texts:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.lines = cache(self._lines)
        self.versions = cache(self._versions)
        self._config = cache(self._config_in)

    def _lines(self, name: str) -> list[str]:
        path = (self._files.folder / name).resolve()
        is_own = path.is_relative_to(self._files.folder) and path.is_file()
        return self._files.read(name).split("\n") if is_own else []

    def _versions(self, name: str) -> tuple[str, str]:
        """Of a file, and of all that says which rules hold in it."""
        lines = self.lines(name)
        configs = map(self._config, Path(name).parents)
        return clue(*lines), clue(*configs, *filter(_TURNING_OFF.search, lines))

    def _config_in(self, folder: Path) -> str:
        with suppress(OSError):
            names = sorted(path.name for path in (self._files.folder / folder).iterdir())
            own = (
                folder / name for name in names if _LINT_CONFIG.search(name) and "cache" not in name
            )
            return clue(*(line for path in own for line in self.lines(path.as_posix())))
        return ""


def _line_clue(name: str, text: str) -> str:
    return clue(name, "".join(text.split()))


def file_sightings(chosen: Eval, observations: list[Observation], files: Files) -> list[Sighting]:
    """A place's id rests on what its line says, and not on its number."""
    texts = _Texts(files)
    of_rule: Counter[str] = Counter()
    seen: Counter[tuple[str, str, str]] = Counter()
    sightings = []
    for observation in observations:
        if observation.element:
            raise Problem("An observation on files cannot have an element.", "Give a file.")
        name = observation.file and files.name_of(files.folder / observation.file)
        text = (
            "".join(texts.lines(name)[observation.line - 1 : observation.line])
            if name and observation.line
            else ""
        )
        key = (name, observation.rule.id, observation.subject or "".join(text.split()))
        version, setup = texts.versions(name) if name else ("", "")
        of_rule[observation.rule.id] += 1
        traits = Traits(
            looks=clue(name, str(observation.line), observation.subject),
            words=_line_clue(name, text) if text.strip() and not observation.subject else "",
            check=chosen.version,
            file=version,
            setup=setup,
        )
        place = Place(
            traits=traits,
            id="P-" + digest(*key, str(seen[key])),
            rule=observation.rule.id,
            eval=chosen.id,
            wcag=observation.rule.wcag,
            url=name or FILES.url,
            site=FILES.site,
            route=FILES.route,
            viewports=("",),
            selector="",
            snippet=shorten(text.strip(), 200),
            detail=observation.detail,
            fix=observation.fix,
            file=name or None,
            line=observation.line,
            column=observation.column,
            output=observation.output,
        )
        seen[key] += 1
        sightings.append(
            Sighting(
                place=place,
                rule=observation.rule,
                domain=chosen.agent,
                verdict=observation.verdict,
                cause=observation.cause,
                title=observation.heading,
                since=2 if of_rule[observation.rule.id] > _LISTED_IN_FORMAT_1 else 1,
            )
        )
    return sightings
