"""Stylelint's warnings."""

import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from agentic_evals.evals.api import Depth, Result, measured_files
from agentic_evals.evals.code_quality.linter import Job, Linter
from agentic_evals.evals.files import Files
from agentic_evals.model.errors import Problem
from agentic_evals.processes import node_tools

_STYLELINT = Linter(
    name="stylelint",
    key="stylelint",
    suffixes=(".css", ".scss"),
    suffixes_if_named=(".less", ".sass", ".vue", ".svelte", ".astro"),
)
_SYNTAX_ERROR = "CssSyntaxError"


@measured_files(depth=Depth.DEEP, _setup=_STYLELINT.setup)
def stylelint(files: Files) -> Iterator[Result]:
    """CSS and SCSS, by Stylelint."""
    read: dict[str, bool] = {}
    for job in _STYLELINT.jobs(files):
        for result in _results(files, job):
            if not result.get("ignored"):
                read[result["source"]] = all(w["rule"] != _SYNTAX_ERROR for w in result["warnings"])
            mistakes = [each["text"] for each in result.get("invalidOptionWarnings", ())]
            mistakes += [
                w["text"] for w in result["warnings"] if w["text"].startswith("Unknown rule")
            ]
            if mistakes and job.configs:
                raise Problem(f"Stylelint's config is wrong: {mistakes[0]}", "Correct it.")
            for warning in result["warnings"]:
                rule = warning["rule"]
                yield _STYLELINT.observation(
                    job,
                    rule="syntax-error" if rule == _SYNTAX_ERROR else rule,
                    is_error=warning["severity"] == "error",
                    message=warning["text"].removesuffix(f" ({rule})"),
                    file=result["source"],
                    line=warning.get("line"),
                    column=warning.get("column"),
                )
    yield from _STYLELINT.account(files, read)


def _results(files: Files, job: Job) -> Iterator[Any]:
    assert job.tool
    ours = _config_for(job)
    for batch in job.batches():
        # Its versions differ in the stream that the report goes to.
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "report.json")
            options = ("--formatter", "json", "--allow-empty-input", "--output-file", str(report))
            ended = _STYLELINT.run(files, job, job.tool.command(*options, *ours, *batch))
            written = report.read_bytes() if report.exists() else b""
        yield from _STYLELINT.parsed(written or (b"" if ended.code else b"[]"), ended, job)


def apply_fixes(files: Files, names: Collection[str]) -> None:
    for job in _STYLELINT.jobs_on(files, names):
        assert job.tool
        for batch in job.batches():
            _STYLELINT.run(files, job, job.tool.command("--fix", *_config_for(job), *batch))


def _config_for(job: Job) -> tuple[str, ...]:
    return () if job.configs else ("--config", str(node_tools.cache() / "stylelint.config.js"))
