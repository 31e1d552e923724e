"""The public JSON report. Fields may be added here, and never renamed or removed."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from agentic_evals.findings.ranking import why_priority
from agentic_evals.model.baseline import Comparison
from agentic_evals.model.findings import Finding, Place, Source
from agentic_evals.model.flows import StepTaken, state_in
from agentic_evals.model.observations import Remark
from agentic_evals.model.patches import FixDestination, Proposal
from agentic_evals.model.plan import Since
from agentic_evals.model.report import Coverage, Report, RunSummary
from agentic_evals.model.rubrics import Scorecard
from agentic_evals.model.session import Outcome
from agentic_evals.model.states import State
from agentic_evals.model.verification import Verification
from agentic_evals.reports.state_map import by_name

SCHEMA = 1
_FIELDS_OF_A_RUN = {
    "run_id",
    "at",
    "target",
    "preset",
    "commit",
    "complete",
    "pages_reviewed",
    "priorities",
    "new",
    "regressions",
    "resolved",
    "model",
    "scores",
}


def json_report(report: Report, folder: Path, since: Since | None = None) -> Iterator[str]:
    """`folder` is the session's, within which the evidence lies."""
    baseline = report.baseline
    document = {
        "schema": SCHEMA,
        "run_id": report.run_id,
        "complete": report.complete,
        "notes": [*report.notes, *report.page_gaps],
        "pages": [
            _fields(page, "url", "final_url", "status", "reviewed", "reason", "needs_login")
            | {"steps": [_step(step, folder) for step in page.steps]}
            | {"states": [_found_state(views) for views in by_name(page).values()]}
            | {"untried": [_fields(left, "what", "reason", "within") for left in page.untried]}
            | {
                "tasks": [
                    _fields(w, "goal", "ending", "reason", "states") for w in page.walkthroughs
                ]
            }
            for page in report.pages
        ],
        "coverage": [
            _fields(row, "eval", "url")
            | {"viewport": row.viewport or None, "state": _state(row)}
            | _fields(row, "outcome", "reason", "partial", "sampled", "optional")
            for row in report.coverage
        ],
        "findings": [_finding(finding, folder, baseline) for finding in report.findings],
        "resolved": [_finding(finding, folder) for finding in report.resolved],
        "dismissed": [_finding(finding, folder) for finding in report.dismissed],
        "withdrawn": [_finding(finding, folder) for finding in report.withdrawn],
        "scores": [_card(card) for card in report.scores],
        "lighthouse": [_fields(scores, "url", "version", "scores") for scores in report.lighthouse],
        "model": _model(report) if report.model else None,
        "baseline": _baseline(baseline) if baseline else None,
        "since": _since(report, since, folder),
    }
    return indented(document)


def indented(document: object) -> Iterator[str]:
    """In pieces. A generator in it is taken only as its turn comes, which keeps memory low."""
    pieces = json.JSONEncoder(indent=2, default=_Later).iterencode(document)
    while piece := "".join(islice(pieces, 10_000)):
        yield piece
    yield "\n"


class _Later(list[object]):
    """A list to the encoder, which asks only whether it is empty before it goes through it."""

    def __init__(self, items: Iterator[object]) -> None:
        super().__init__(islice(items, 1))
        self._rest = items

    def __iter__(self) -> Iterator[object]:
        return chain(super().__iter__(), self._rest)


def json_verification(verification: Verification, folder: Path) -> str:
    results = [
        _fields(result, "id", "title", "outcome")
        | {
            "places": [
                _fields(p, "id", "url", "selector", "outcome", "reason") for p in result.places
            ]
        }
        for result in verification.results
    ]
    introduced = [_finding(finding, folder) for finding in verification.introduced]
    document = {"schema": SCHEMA, "results": results, "introduced": introduced}
    return "".join(indented(document))


def json_fixes(
    proposal: Proposal, route: FixDestination | None, outcomes: Sequence[Outcome]
) -> str:
    fixes = [
        _fields(patch, "finding_id", "title", "rule", "standing", "reason", "by", "files", "notes")
        | {"included": patch in proposal.included, "diff": patch.diff, "needs": patch.needs}
        | {"values": [_fields(value, "where", "before", "after") for value in patch.values]}
        for patch in proposal.patches
    ]
    counts = {"before": proposal.before, "after": proposal.after}
    document = {
        "schema": SCHEMA,
        "fixes": fixes,
        **{name: each and _fields(each, "findings", "places") for name, each in counts.items()},
        "notes": [*proposal.notes, *filter(None, (route.note, route.exposure) if route else ())],
        "side_effects": proposal.side_effects,
        "destination": route and _fields(route, "kind", "name"),
        "outcomes": [_fields(outcome, "title", "result", "link", "note") for outcome in outcomes],
    }
    return "".join(indented(document))


def json_run(run: RunSummary) -> dict[str, Any]:
    lighthouse = _fields(run.lighthouse, "version", "scores") if run.lighthouse else None
    return run.model_dump(mode="json", include=_FIELDS_OF_A_RUN) | {"lighthouse": lighthouse}


def _baseline(comparison: Comparison) -> dict[str, Any]:
    return {
        "accepted": len(comparison.accepted),
        "fixed": [_fields(entry, "id", "rule", "page", "file") for entry in comparison.fixed],
    }


def _since(report: Report, since: Since | None, folder: Path) -> dict[str, Any] | None:
    if not (since and report.baseline):
        return None
    looks = [
        _fields(change, "component", "what", "url", "viewport", "state", "urls")
        | {"region": change.region._asdict()}
        | {
            when: name and str(folder / name)
            for when, name in _fields(change, "before", "after").items()
        }
        for change in report.baseline.visual_changes
    ]
    return {
        "ref": report.baseline.since,
        **_fields(since, "commit", "changed"),
        "left_out": report.left_out,
        "visual_changes": looks,
    }


def _step(step: StepTaken, folder: Path) -> dict[str, Any]:
    evidence = [str(folder / name) for name in step.evidence]
    return _fields(step, "step", "url", "outcome") | {"evidence": evidence}


def _found_state(views: list[State]) -> dict[str, Any]:
    state = min(views, key=lambda view: bool(view.reviewed_on))
    return _fields(state, "name", "kind", "within", "reviewed_on", "directions") | {
        "viewports": [view.viewport for view in views],
        "steps": [step.as_written for step in state.steps],
    }


def _state(seen: Place | Coverage) -> str | None:
    return ", ".join(filter(None, (state_in(seen.url), seen.state))) or None


def _model(report: Report) -> dict[str, Any]:
    spend = _fields(report.spend, "calls", "cached", "input_tokens", "output_tokens", "cost")
    return {"name": report.model, "rounds": report.rounds, **spend}


def _card(card: Scorecard) -> dict[str, Any]:
    criteria = [
        _fields(score, "id", "name", "weight", "score", "evidence", "fix")
        for score in card.criteria
    ]
    return _fields(card, "rubric", "name", "url", "overall", "reason") | {"criteria": criteria}


def _debate(remarks: tuple[Remark, ...]) -> list[dict[str, Any]]:
    return [_fields(remark, "step", "round", "by", "outcome", "reason") for remark in remarks]


def _finding(finding: Finding, folder: Path, baseline: Comparison | None = None) -> dict[str, Any]:
    return {
        **_fields(finding, "id", "rule", "title", "description", "domain", "basis"),
        "aliases": finding.ids[1:],
        **_fields(finding, "verdict", "severity", "effort", "priority", "confidence", "history"),
        "standing": finding.standing,
        **_fields(finding, "wcag", "fix", "labels"),
        "priority_reason": why_priority(finding),
        "dismissal_reason": finding.dismissal.reason if finding.dismissal else None,
        "debate": _debate(finding.debate),
        "places": (
            _place(place, folder) | {"baseline": baseline and baseline.standing_in(finding, place)}
            for place in finding.places
        ),
    }


def _place(place: Place, folder: Path) -> dict[str, Any]:
    return {
        **_fields(place, "id", "rule", "eval", "wcag", "basis", "history", "url"),
        "viewport": place.viewport or None,
        "viewports": list(filter(None, place.viewports)),
        "state": _state(place),
        "story": place.story and _fields(place.story, "title", "name", "component"),
        **_fields(place, "selector", "snippet", "detail", "fix", "judge", "also_by"),
        **_fields(place, "file", "line", "column"),
        "source": _source(origin) if (origin := place.origin) else None,
        "callers": [_source(caller) for caller in place.callers],
        "output": place.output or None,
        "steps": place.steps or None,
        "announced": place.announced or None,
        "recheck": place.recheck or None,
        "answered_by": place.answered_by or None,
        "debate": _debate(place.debate),
        "evidence": [str(folder / name) for name in place.evidence],
        "before": str(folder / place.evidence[-1]) if place.has_before else None,
    }


def _source(source: Source) -> dict[str, Any]:
    declaration = {"declaration": source.declaration or None, "component": source.component or None}
    return _fields(source, "file", "line", "column") | {"guess": source.is_guess} | declaration


def _fields(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}
