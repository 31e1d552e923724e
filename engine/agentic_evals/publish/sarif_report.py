"""A run as SARIF 2.1.0, with a result for each place."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.report import Report
from agentic_evals.project.static_sites import StaticSite
from agentic_evals.publish.json_report import indented

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def sarif_report(report: Report, plan: Plan, project: Path) -> Iterator[str]:
    findings = (*report.findings, *report.dismissed)
    rules: dict[str, dict[str, Any]] = {}
    for finding in findings:
        for place in (place for place in finding.places if place.rule not in rules):
            rules[place.rule] = _rule(finding, place)
    numbers = {name: number for number, name in enumerate(rules)}
    files = {page.url: _file_of(page, project) for page in plan.pages}
    results = (
        _result(finding, place, report)
        | {"ruleIndex": numbers[place.rule], "locations": [_location(place, files)]}
        for finding in findings
        for place in finding.places
    )
    told = (("error", report.gaps()), ("note", report.remarks()))
    invocation = {
        "executionSuccessful": report.complete,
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
        "partialFingerprints": {"placeId/v1": place.id},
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
    dismissal = finding.dismissal
    # The format wants this on all results or on none.
    if report.dismissed:
        suppression = [{"kind": "external", "justification": dismissal.reason}] if dismissal else []
        result["suppressions"] = suppression
    return result


def _location(place: Place, files: dict[str, str]) -> dict[str, Any]:
    origin = place.origin
    path = origin.file if origin else files.get(place.url)
    physical: dict[str, Any] = {"artifactLocation": {"uri": quote(path or ".evals/config.json")}}
    if origin:
        physical["region"] = {"startLine": origin.line, "startColumn": origin.column}
    element = {"fullyQualifiedName": place.selector, "kind": "element"}
    return {"physicalLocation": physical} | (
        {"logicalLocations": [element]} if place.selector else {}
    )


def _file_of(page: Page, project: Path) -> str:
    """Code scanning takes only paths within a repository, so a URL is named by its route."""
    if page.flow:
        return f".evals/flows/{page.flow.flow}.json"
    path = unquote(urlsplit(page.address).path).strip("/") or "index.html"
    if page.folder and (folder := Path(page.folder).resolve()).is_relative_to(project):
        site = StaticSite(folder)
        file = site.file_at(urlsplit(page.address).path) or site.fallback or folder / path
        return file.relative_to(project).as_posix()
    return path


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]\\]", r"\\\g<0>", text))}
