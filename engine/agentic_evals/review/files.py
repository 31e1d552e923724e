"""Reviewing the project's files: its linters, its commands and its plugins on files."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from agentic_evals.browser.cancellation import until
from agentic_evals.evals.api import Checked, Eval, Result
from agentic_evals.evals.files import Files, Unavailable
from agentic_evals.model.errors import Problem, summarise
from agentic_evals.model.events import EvalFinished, EvalStarted
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.observations import Note, Observation
from agentic_evals.model.plan import FILES
from agentic_evals.model.report import Conditions, Coverage, PageOutcome, PageResult
from agentic_evals.model.stable import digest
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.traits import Traits, clue
from agentic_evals.project import code_version
from agentic_evals.project.sources import MOST_FILES
from agentic_evals.review.checks import stoppably
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import CANCELLED, SKIPPED
from agentic_evals.review.coverage import Outcome, coverage_of

_MOST_PLACES_OF_A_RULE = 20_000
_LISTED_IN_FORMAT_1 = 500
_LINT_CONFIG = re.compile(
    r"(es|style|ox)lint|prettier|biome|ruff|^[tj]sconfig"
    r"|^(\.editorconfig|package\.json|pyproject\.toml)$"
)
_TURNING_OFF = re.compile(
    r"lint-disable|/\* *eslint |(prettier|biome|@ts)-(ignore|nocheck)|# *noqa"
)
_TIMEOUTS_OF_A_PLUGIN = 4


class FileReview:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._rows: dict[str, Coverage] = {}
        self._sightings: list[Sighting] = []
        self._unchecked: set[str] = set()

    async def run(self, pages_done: asyncio.Event) -> PageResult:
        """A command waits for the pages, since a build could rewrite what they are served from."""
        context, controls = self._context, self._context.controls
        chosen = [
            context.evals[name] for name in context.plan.evals if name in context.plan.on_files
        ]

        async def each_in_turn() -> None:
            for each in sorted(chosen, key=lambda each: each.is_command):
                if each.is_command and not context.evals.obstacle(each.id):
                    await pages_done.wait()
                await until(controls.skipped[context.plan.agent_of(each.id)], self._eval(each))

        await until(controls.cancelled, each_in_turn())
        for each in chosen:
            if each.id not in self._rows:
                reason = CANCELLED if controls.cancelled.is_set() else SKIPPED
                self._finish(each, "skipped", [Note(reason)])
        folder = context.evals.project.folder
        is_known = not context.is_trial and context.evals.project.is_marked
        code = await asyncio.to_thread(code_version.of_project, folder, False) if is_known else ""
        return PageResult(
            page=FILES,
            outcome=PageOutcome(url=FILES.url, reviewed=True),
            coverage=tuple(self._rows[each.id] for each in chosen),
            sightings=tuple(self._sightings),
            unchecked=frozenset(self._unchecked),
            views={"": Conditions(final_route="", code=code)},
            checks=context.evals.versions(each.id for each in chosen),
            present=frozenset(p.id for p in context.sought if (folder / (p.file or ".")).exists()),
        )

    async def _eval(self, chosen: Eval) -> None:
        context = self._context
        is_optional = context.plan.is_optional(chosen.id)
        if obstacle := await asyncio.to_thread(context.evals.obstacle, chosen.id):
            is_optional = is_optional and obstacle.status == "missing"
            return self._finish(chosen, obstacle.outcome, [Note(obstacle.reason)], is_optional)
        context.listener(EvalStarted(chosen.agent, chosen.id, FILES.url, ""))
        files = Files(context.evals.project)
        is_plugin = chosen.source != "builtin" and not chosen.is_command
        seconds = context.plan.options.timeout * _TIMEOUTS_OF_A_PLUGIN if is_plugin else None
        try:
            async with asyncio.timeout(seconds):
                results = await stoppably(files, lambda: list(chosen.check(files)))
            sightings, notes = await asyncio.to_thread(_sorted_out, chosen, results, files)
        except Unavailable as lack:
            self._finish(chosen, "skipped", [Note(str(lack))], is_optional)
        except TimeoutError:
            self._finish(chosen, "errored", [Note(f"It took more than {seconds:g} s.")])
        except Exception as error:
            self._finish(chosen, "errored", [Note(summarise(error))])
        else:
            earlier = [place for place in context.sought if place.eval == chosen.id]
            self._unchecked |= _unchecked(earlier, results, sightings, files.folder)
            self._unchecked |= await asyncio.to_thread(_silenced, chosen, earlier, sightings, files)
            self._finish(chosen, "ran", notes, sightings=tuple(sightings))
        return None

    def _finish(
        self,
        chosen: Eval,
        outcome: Outcome,
        notes: list[Note],
        optional: bool = False,
        sightings: tuple[Sighting, ...] = (),
    ) -> None:
        row = self._rows[chosen.id] = coverage_of(
            chosen.id, FILES.url, "", outcome, notes, optional
        )
        self._sightings += sightings
        findings = tuple(self._context.preview(list(sightings)))
        agent = self._context.plan.agent_of(chosen.id)
        self._context.listener(EvalFinished(agent, row, findings))


def _unchecked(
    earlier: list[Place], results: list[Result], sightings: list[Sighting], folder: Path
) -> set[str]:
    checked = next((each for each in results if isinstance(each, Checked)), None)
    repeats = {each.id for each in earlier} & {each.place.id for each in sightings}
    if not checked or (checked.unless_it_repeats and repeats):
        return set()
    paths = {place.id: folder / place.file for place in earlier if place.file}
    return {name for name, path in paths.items() if path.exists() and path not in checked.files}


def _silenced(
    chosen: Eval, earlier: list[Place], sightings: list[Sighting], files: Files
) -> set[str]:
    """Those whose file is as it was, or whose line is while rules may have been turned off."""
    # A linter judges a file by that file alone, which a type checker or a plugin need not.
    is_linter = chosen.source == "builtin" and not chosen.is_command
    failing, texts, silenced = {each.place.id for each in sightings}, _Texts(files), set()
    for place in (each for each in earlier if each.id not in failing):
        if place.file and (then := place.traits) and (files.folder / place.file).exists():
            version, setup = texts.versions(place.file)
            lines = (_line_clue(place.file, each) for each in texts.lines(place.file))
            if (is_linter and then.file == version) or (
                then.setup != setup and then.words in lines
            ):
                silenced.add(place.id)
    return silenced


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
            names = sorted(each.name for each in (self._files.folder / folder).iterdir())
            own = (
                folder / each for each in names if _LINT_CONFIG.search(each) and "cache" not in each
            )
            return clue(*(line for each in own for line in self.lines(each.as_posix())))
        return ""


def _line_clue(name: str, text: str) -> str:
    return clue(name, "".join(text.split()))


def _sorted_out(
    chosen: Eval, results: list[Result], files: Files
) -> tuple[list[Sighting], list[Note]]:
    """The limit is for each rule, so that one which is muted cannot crowd another out."""
    notes = [each for each in results if isinstance(each, Note)]
    by_rule: dict[str, list[Observation]] = {}
    for each in results:
        if isinstance(each, Observation):
            by_rule.setdefault(each.rule.id, []).append(each)
    if cut := [rule for rule, own in by_rule.items() if len(own) > _MOST_PLACES_OF_A_RULE]:
        text = f"Only {_MOST_PLACES_OF_A_RULE:,} places are listed of {some_of(cut)}."
        notes.append(Note(f"{text} Mend some, or turn the rule off.", partial=True))
    if not chosen.is_command and len(files.names) > MOST_FILES:
        notes.append(Note(f"Only the first {MOST_FILES:,} files were read.", partial=True))
    ranked = (sorted(own, key=lambda each: each.verdict != "violation") for own in by_rule.values())
    kept = [each for own in ranked for each in own[:_MOST_PLACES_OF_A_RULE]]
    return _sightings(chosen, kept, files), notes


def _sightings(chosen: Eval, observations: list[Observation], files: Files) -> list[Sighting]:
    """A place's id rests on what its line says, and not on its number."""
    texts = _Texts(files)
    of_rule: Counter[str] = Counter()
    seen: Counter[tuple[str, str, str]] = Counter()
    sightings = []
    for each in observations:
        if each.element:
            raise Problem("An observation on files cannot have an element.", "Give a file.")
        name = each.file and files.name_of(files.folder / each.file)
        text = "".join(texts.lines(name)[each.line - 1 : each.line]) if name and each.line else ""
        key = (name, each.rule.id, each.subject or "".join(text.split()))
        version, setup = texts.versions(name) if name else ("", "")
        of_rule[each.rule.id] += 1
        traits = Traits(
            looks=clue(name, str(each.line), each.subject),
            words=_line_clue(name, text) if text.strip() and not each.subject else "",
            check=chosen.version,
            file=version,
            setup=setup,
        )
        place = Place(
            traits=traits,
            id="P-" + digest(*key, str(seen[key])),
            rule=each.rule.id,
            eval=chosen.id,
            wcag=each.rule.wcag,
            url=name or FILES.url,
            site=FILES.site,
            route=FILES.route,
            viewports=("",),
            selector="",
            snippet=shorten(text.strip(), 200),
            detail=each.detail,
            fix=each.fix,
            file=name or None,
            line=each.line,
            column=each.column,
            output=each.output,
        )
        seen[key] += 1
        sightings.append(
            Sighting(
                place=place,
                rule=each.rule,
                domain=chosen.agent,
                verdict=each.verdict,
                cause=each.cause,
                title=each.heading,
                since=2 if of_rule[each.rule.id] > _LISTED_IN_FORMAT_1 else 1,
            )
        )
    return sightings
