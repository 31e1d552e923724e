"""ESLint's messages."""

from collections.abc import Collection, Iterator
from typing import Any

from agentic_evals.evals.api import Depth, Result, measured_files
from agentic_evals.evals.code_quality.linter import SCRIPTS, Job, Linter
from agentic_evals.evals.files import Files
from agentic_evals.model.observations import Observation
from agentic_evals.processes import node_tools

_ESLINT = Linter(
    name="eslint",
    key="eslintConfig",
    suffixes=SCRIPTS,
    own_suffixes=(".vue", ".svelte", ".astro"),
    rivals=("oxlint", "biome"),
)


@measured_files(depth=Depth.DEEP, _setup=_ESLINT.setup)
def eslint(files: Files) -> Iterator[Result]:
    """JavaScript and TypeScript, by ESLint."""
    read: dict[str, bool] = {}
    for job in _ESLINT.jobs(files):
        assert job.tool
        ours = _config_for(job)
        # An .eslintrc applies to any file that is named, with a parser for it or not.
        is_legacy = bool(job.configs) and not job.is_flat
        for batch in job.batches():
            command = job.tool.command("--format", "json-with-metadata", *ours, *batch)
            ended = _ESLINT.run(files, job, command)
            # A config or a plugin may print before the report, which is one line.
            report = _ESLINT.parsed(ended.data.strip().rpartition(b"\n")[2], ended, job)
            for result in report["results"]:
                path, messages = result["filePath"], result["messages"]
                if any(message["message"].startswith("File ignored") for message in messages):
                    continue
                read[path] = not any(message.get("fatal") for message in messages)
                if read[path] or not is_legacy or path.endswith(".js"):
                    yield from _observations(job, result, report["metadata"]["rulesMeta"])
    yield from _ESLINT.account(files, read)


def _observations(job: Job, result: dict[str, Any], rules: dict[str, Any]) -> Iterator[Observation]:
    for message in result["messages"]:
        # Under our config, a comment may name a rule of a plugin that we lack.
        if job.configs or not message["message"].startswith("Definition for rule"):
            rule = message.get("ruleId") or (
                "syntax-error" if message.get("fatal") else "directive"
            )
            about = (rules.get(rule) or {}).get("docs") or {}
            yield _ESLINT.observation(
                job,
                rule=rule,
                is_error=message["severity"] == 2,
                message=message["message"],
                file=result["filePath"],
                line=message.get("line"),
                column=message.get("column"),
                about=about.get("description", ""),
                link=about.get("url", ""),
            )


def apply_fixes(files: Files, names: Collection[str]) -> None:
    for job in _ESLINT.jobs_on(files, names):
        assert job.tool
        for batch in job.batches():
            _ESLINT.run(files, job, job.tool.command("--fix", *_config_for(job), *batch))


def _config_for(job: Job) -> tuple[str, ...]:
    return () if job.configs else ("--config", str(node_tools.cache() / "eslint.config.js"))
