"""The files that Prettier would change, each with the first line that differs."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from agentic_evals.evals.api import Depth, Result, measured_files
from agentic_evals.evals.code_quality.linter import SCRIPTS, Job, Linter
from agentic_evals.evals.files import Files
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.text import shorten
from agentic_evals.processes import node_tools

UNFORMATTED = Rule(
    id="prettier/format",
    title="Files are not formatted as Prettier would",
    why="The next person to save such a file changes lines that they never touched.",
    severity="minor",
    test="Prettier's output differs from the file. Advice if the project does not use Prettier.",
)
UNPARSED = Rule(
    id="prettier/syntax-error",
    title="Prettier cannot parse some files",
    why="A file that it cannot parse is likely to fail the build too.",
    severity="moderate",
    test="Prettier reports a syntax error.",
)

_PRETTIER = Linter(
    name="prettier",
    key="prettier",
    suffixes=(*SCRIPTS, ".css", ".scss"),
    own_suffixes=(".less", ".html", ".vue", ".svelte", ".astro", ".json", ".md", ".yaml", ".yml"),
    is_of_taste=True,
    needs_config=False,
)
_SCRIPT = Path(__file__).with_suffix(".mjs")


@measured_files(rules=[UNFORMATTED, UNPARSED], depth=Depth.DEEP, _setup=_PRETTIER.setup)
def prettier(files: Files) -> Iterator[Result]:
    """Formatting, by Prettier."""
    read: dict[str, bool] = {}
    for job in _PRETTIER.jobs(files):
        assert job.tool
        is_chosen = bool(job.configs) or not job.tool.is_pinned
        for batch in job.batches():
            ended = _PRETTIER.run(files, job, _command(files, job, "check", batch))
            for result in _PRETTIER.parsed(ended.data.strip().rpartition(b"\n")[2], ended, job):
                read[str(job.folder / result["file"])] = "error" not in result
                if "line" not in result:
                    continue
                observation = Observation(
                    rule=UNFORMATTED,
                    verdict="violation" if is_chosen else "advice",
                    file=str(job.folder / result["file"]),
                    line=result["line"],
                    column=result.get("column"),
                    subject="the file",
                    detail=f"Prettier would write: {shorten(result.get('wanted', ''), 160)}",
                    fix="Run prettier --write on the file.",
                )
                if error := result.get("error"):
                    fix = "Correct the syntax there."
                    observation = replace(observation, rule=UNPARSED, detail=error, fix=fix)
                yield observation
    yield from _PRETTIER.account(files, read)


def apply_fixes(files: Files, names: Collection[str]) -> None:
    for job in _PRETTIER.jobs_on(files, names):
        for batch in job.batches():
            _PRETTIER.run(files, job, _command(files, job, "write", batch))


def _command(files: Files, job: Job, verb: str, batch: list[str]) -> list[str]:
    assert job.tool
    start = map(str, (node_tools.node(), _SCRIPT, job.tool.package, files.folder))
    return [*start, "own" if job.configs else "none", verb, *batch]
