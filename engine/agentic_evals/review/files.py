"""Reviewing the project's files: its linters, its commands and its plugins on files."""

import asyncio
from functools import partial

from agentic_evals.browser.cancellation import until
from agentic_evals.evals.api import Eval, Result
from agentic_evals.evals.files import Files, Unavailable
from agentic_evals.findings.file_places import file_sightings, not_reached, silenced
from agentic_evals.model.errors import Problem
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Note, Observation
from agentic_evals.model.plan import FILES
from agentic_evals.model.report import Conditions, PageOutcome, PageResult
from agentic_evals.model.text import some_of
from agentic_evals.project import code_version
from agentic_evals.project.sources import MAX_FILES
from agentic_evals.review.context import RunContext
from agentic_evals.review.coverage import EvalResult
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.threads import stoppably

_MAX_PLACES_OF_A_RULE = 20_000
_TIMEOUTS_OF_A_PLUGIN = 4


async def review_files(context: RunContext, pages_done: asyncio.Event) -> PageResult:
    """A command waits for the pages, since a build could rewrite what they are served from."""
    plan, project, runner = context.plan, context.evals.project, EvalRunner(FILES, context)
    evals = [context.evals[name] for name in plan.evals if name in plan.on_files]
    sightings: list[Sighting] = []
    unchecked: set[str] = set()

    async def check(chosen: Eval) -> dict[str, EvalResult]:
        files = Files(project)
        is_plugin = chosen.source != "builtin" and not chosen.is_command
        seconds = plan.options.timeout * _TIMEOUTS_OF_A_PLUGIN if is_plugin else None
        try:
            async with asyncio.timeout(seconds):
                results = await stoppably(files, lambda: list(chosen.check(files)))
        except Unavailable as lack:
            return {"": EvalResult.skipped(str(lack), plan.is_optional(chosen.id))}
        except TimeoutError:
            raise Problem(f"It took more than {seconds:g} s.") from None
        found, notes = await asyncio.to_thread(_sorted_out, chosen, results, files)
        earlier = [place for place in context.earlier_in_files if place.eval == chosen.id]
        unchecked.update(not_reached(earlier, results, found, files.folder))
        unchecked.update(await asyncio.to_thread(silenced, chosen, earlier, found, files))
        sightings.extend(found)
        return {"": EvalResult("ran", notes, found)}

    async def check_all() -> None:
        for chosen in sorted(evals, key=lambda chosen: chosen.is_command):
            if chosen.is_command and not context.evals.obstacle(chosen.id):
                await pages_done.wait()
            await runner.run(chosen, [""], partial(check, chosen))

    await until(context.controls.cancelled, check_all())
    is_known = project.is_marked and not context.mode.is_in_copy
    folder = project.folder
    code = await asyncio.to_thread(code_version.of_project, folder, False) if is_known else ""
    return PageResult(
        page=FILES,
        outcome=PageOutcome(url=FILES.url, reviewed=True),
        coverage=runner.close(),
        sightings=tuple(sightings),
        unchecked=frozenset(unchecked),
        views={"": Conditions(final_route="", code=code)},
        checks=context.evals.versions(chosen.id for chosen in evals),
        present=frozenset(
            place.id
            for place in context.earlier_in_files
            if (folder / (place.file or ".")).exists()
        ),
    )


def _sorted_out(
    chosen: Eval, results: list[Result], files: Files
) -> tuple[list[Sighting], list[Note]]:
    """The limit is for each rule, so that one which is muted cannot crowd another out."""
    notes = [note for note in results if isinstance(note, Note)]
    by_rule: dict[str, list[Observation]] = {}
    for result in results:
        if isinstance(result, Observation):
            by_rule.setdefault(result.rule.id, []).append(result)
    if cut := [rule for rule, own in by_rule.items() if len(own) > _MAX_PLACES_OF_A_RULE]:
        text = f"Only {_MAX_PLACES_OF_A_RULE:,} places are listed of {some_of(cut)}."
        notes.append(Note(f"{text} Fix some, or turn the rule off.", partial=True))
    if not chosen.is_command and len(files.names) > MAX_FILES:
        notes.append(Note(f"Only the first {MAX_FILES:,} files were read.", partial=True))
    ranked = (
        sorted(own, key=lambda observation: observation.verdict != "violation")
        for own in by_rule.values()
    )
    kept = [observation for own in ranked for observation in own[:_MAX_PLACES_OF_A_RULE]]
    return file_sightings(chosen, kept, files), notes
