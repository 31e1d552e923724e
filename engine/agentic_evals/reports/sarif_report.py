"""A run as SARIF 2.1.0, with a result for each place."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Report
from agentic_evals.project import git
from agentic_evals.project.flow_files import flow_paths
from agentic_evals.project.sources import source_files
from agentic_evals.project.static_sites import StaticSite
from agentic_evals.reports.json_report import indented

MAX_RESULTS = 5000
"""All that GitHub's code scanning keeps."""
_STAND_INS = (".evals/config.json", "index.html", "package.json", "README.md")
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def sarif_report(report: Report, plan: Plan, project: Path) -> Iterator[str]:
    files = _Files(project, plan)
    every = [(finding, place) for finding in report.findings for place in finding.places]
    if baseline := report.baseline:
        every.sort(key=lambda each: baseline.standing_in(*each) != "new")
    listed = every[:MAX_RESULTS]
    rules: dict[str, dict[str, Any]] = {}
    for finding, place in listed:
        if place.rule not in rules:
            rules[place.rule] = _rule(finding, place)
    numbers = {name: number for number, name in enumerate(rules)}
    results = (
        _result(finding, place, report)
        | {"ruleIndex": numbers[place.rule], "locations": [files.location_of(place)]}
        for finding, place in listed
    )
    notes = report.remarks()
    if len(every) > MAX_RESULTS:
        notes.append(f"Only the {MAX_RESULTS:,} most urgent of {len(every):,} places are listed.")
    told = (("error", report.gaps()), ("note", notes))
    invocation = {
        # Code scanning refuses a whole upload for false, so gaps are told in notifications.
        "executionSuccessful": True,
        "properties": {"complete": report.complete},
        "endTimeUtc": f"{report.at:%Y-%m-%dT%H:%M:%SZ}",
        "toolExecutionNotifications": [
            {"level": level, "message": _message(line)} for level, lines in told for line in lines
        ],
    }
    driver = {"name": "agentic-evals", "version": version("agentic-evals")}
    run = {
        "tool": {"driver": driver | {"rules": list(rules.values())}},
        "invocations": [invocation],
        "results": results,
    }
    return indented({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(finding: Finding, place: Place) -> dict[str, Any]:
    return {
        "id": place.rule,
        "shortDescription": _message(place.rule if finding.cause else finding.title),
        "fullDescription": _message(finding.description),
        "help": _message(finding.description),
        "properties": {
            "tags": [finding.domain, *(f"WCAG {each}" for each in dict.fromkeys(place.wcag))]
        },
    }


def _result(finding: Finding, place: Place, report: Report) -> dict[str, Any]:
    standing = report.baseline.standing_in(finding, place) if report.baseline else None
    is_proven = finding.reaches("P3") and place.basis == "measured"
    is_urgent = finding.reaches("P1") and standing in (None, "new")
    where = f" At {place.selector} on {place.url}, {place.viewport}." if place.is_on_page else ""
    if place.source and place.source.is_guess:
        where += " Its file and line are a guess."
    result: dict[str, Any] = {
        "ruleId": place.rule,
        "level": "note" if not is_proven else "error" if is_urgent else "warning",
        "message": _message(f"{finding.title}. {place.detail}{where} Fix: {place.fix}"),
        "partialFingerprints": {"primaryLocationLineHash": place.id, "placeId/v1": place.id},
        "properties": {
            "finding": finding.id,
            "priority": finding.priority,
            "verdict": finding.verdict,
            "basis": place.basis,
            "url": place.url,
        },
    }
    if report.baseline:
        is_known = standing == "accepted" if standing else place.history == "persistent"
        result["baselineState"] = "unchanged" if is_known else "new"
    return result


class _Files:
    """Code scanning shows a result only in a real file, by its path from the repository's root."""

    def __init__(self, project: Path, plan: Plan) -> None:
        self._project = project
        self._prefix = git.path_in_repository(project)
        self._pages = {page.url: page for page in plan.pages}
        self._file_of = cache(self._file_of_page)

    def location_of(self, place: Place) -> dict[str, Any]:
        origin = place.origin
        path = origin.file if origin else self._file_of(place.url) or self._stand_in
        line, column = (origin.line, origin.column) if origin else (1, 1)
        physical = {
            "artifactLocation": {"uri": quote(posixpath.join(self._prefix, path))},
            "region": {
                "startLine": line,
                "startColumn": column,
                "endLine": line,
                "endColumn": column + 1,
            },
        }
        element = {"fullyQualifiedName": place.selector, "kind": "element"}
        logical = {"logicalLocations": [element]} if place.selector else {}
        return {"physicalLocation": physical} | logical

    def _file_of_page(self, url: str) -> str | None:
        page, file = self._pages.get(url), None
        if page and page.flow:
            file = flow_paths(self._project).get(page.flow.flow)
        elif page and page.folder:
            site = StaticSite(Path(page.folder).resolve())
            file = site.file_at(urlsplit(page.address).path) or site.fallback
        if not (file and file.is_relative_to(self._project)):
            return None
        name = file.relative_to(self._project).as_posix()
        return name if name in self._tracked or not self._tracked else None

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return frozenset(git.files(self._project))

    @cached_property
    def _stand_in(self) -> str:
        """For a place with no known source, whose message names its page."""
        names = chain(_STAND_INS, sorted(self._tracked) or source_files(self._project))
        real = (name for name in names if (self._project / name).is_file())
        return next((n for n in real if n in self._tracked or not self._tracked), _STAND_INS[0])


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]\\]", r"\\\g<0>", text))}
