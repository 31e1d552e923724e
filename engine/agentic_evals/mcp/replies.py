"""What several tools reply with, and keeping any reply small enough for an agent's context."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel

from agentic_evals.model.findings import Standing
from agentic_evals.model.rubrics import mean_scores
from agentic_evals.model.session import Status
from agentic_evals.model.terms import Basis, History, Priority, Verdict
from agentic_evals.model.text import shorten
from agentic_evals.services.caller_judging import tokens_in
from agentic_evals.services.findings import Entry
from agentic_evals.services.gate import Outcome, gate
from agentic_evals.services.wizard import Wizard

Item = TypeVar("Item")

MAX_TOKENS = 8000
ROOM_FOR_A_LIST = 6000
_FINDINGS_LISTED = 15
_CONFIRMED_LISTED, _OPINIONS_LISTED = 8, 5
_LINES_LISTED = 8


class Call(BaseModel):
    tool: str
    arguments: dict[str, Any]


def call(tool: str, **arguments: Any) -> Call:
    given = {name: value for name, value in arguments.items() if value is not None}
    return Call(tool=tool, arguments=given)


class Row(BaseModel):
    id: str
    priority: Priority
    title: str
    verdict: Verdict
    basis: Basis
    judge: str | None = None
    standing: Standing | None = None
    rule: str
    status: Status
    history: History
    places: int
    where: str
    note: str | None = None


def row(entry: Entry) -> Row:
    finding, place = entry.finding, entry.finding.places[0]
    note = finding.withdrawal if entry.status == "withdrawn" else None
    if finding.dismissal:
        note = f"Dismissed: {finding.dismissal.reason}"
    elif entry.proposal:
        note = f"Its dismissal is proposed: {entry.proposal}"
    return Row(
        id=finding.id,
        priority=finding.priority,
        title=shorten(finding.title, 160),
        verdict=finding.verdict,
        basis=finding.basis,
        judge=place.judge,
        standing=finding.standing,
        rule=finding.rule,
        status=entry.status,
        history=finding.history,
        places=len(finding.places),
        where=shorten(place.where, 140),
        note=note and shorten(note, 300),
    )


class Summary(BaseModel):
    gate: Outcome
    headline: str
    not_reviewed: list[str]
    notes: list[str]
    counts: dict[str, int]
    findings: list[Row]
    opinions: list[Row] | None = None
    more: Call | None = None
    looks_different: list[str] | None = None
    scores: dict[str, float | None] | None = None
    lighthouse: list[str] | None = None
    spend: str | None = None


def summary(wizard: Wizard) -> Summary:
    report, triage = wizard.report, wizard.decisions.triage
    result = gate(report, triage.undismissed(report), wizard.plan.options.fail_on)
    entries = list(triage.entries.values())
    standing = [entry for entry in entries if entry.status != "dismissed"]
    statuses = [entry.status for entry in entries]
    counts: dict[str, int] = {status: statuses.count(status) for status in dict.fromkeys(statuses)}
    branch = report.baseline if report.baseline and report.baseline.since else None
    wanted = [entry for entry in standing if not branch or branch.has_new(entry.finding)]
    if branch:
        counts |= {"introduced": len(wanted), "fixed": len(branch.fixed_findings)}
    opinions = [entry for entry in wanted if entry.finding.standing == "opinion"][:_OPINIONS_LISTED]
    # However many measured findings there are, a judge's confirmed ones are not cut off.
    confirmed = (e for e in wanted[_FINDINGS_LISTED:] if e.finding.standing == "confirmed")
    listed = [*wanted[:_FINDINGS_LISTED], *islice(confirmed, _CONFIRMED_LISTED)]
    is_cut = len(standing) > len(listed)
    offset = None if branch else _FINDINGS_LISTED
    more = call("list_findings", session_id=report.run_id, offset=offset)
    looks = [
        change.summary + (f": {wizard.folder / change.after}" if change.after else "")
        for change in (branch.visual_changes if branch else ())
    ]
    return Summary(
        gate=result.outcome,
        headline=replace(result, findings=len(standing)).summary,
        not_reviewed=_some(report.gaps()),
        notes=_some(report.remarks()),
        counts=counts | {"resolved": len(report.resolved), "withdrawn": len(report.withdrawn)},
        findings=list(map(row, listed)),
        opinions=list(map(row, opinions)) or None,
        more=more if is_cut else None,
        looks_different=_some(looks) or None,
        scores=mean_scores(report.scores) or None,
        lighthouse=_some([scores.summary for scores in report.lighthouse]) or None,
        spend=f"{report.model}: {report.spend.summary}" if report.model else None,
    )


def _some(lines: list[str]) -> list[str]:
    more = [f"And {len(lines) - _LINES_LISTED} more."] if len(lines) > _LINES_LISTED else []
    return [shorten(line, 400) for line in lines[:_LINES_LISTED]] + more


def as_json(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=plain)
    return text.encode(errors="replace").decode()


def plain(reply: BaseModel) -> dict[str, Any]:
    """A field that is always there stays when it is null."""
    fields = type(reply).model_fields.items()
    nulls = {
        name: None for name, each in fields if each.is_required() and getattr(reply, name) is None
    }
    return reply.model_dump(mode="json", exclude_none=True) | nulls


def in_pieces(items: Iterable[Item], room: int = ROOM_FOR_A_LIST) -> Iterator[list[Item]]:
    piece: list[Item] = []
    used = 0
    for item in items:
        size = tokens_in(as_json(item))
        if piece and used + size > room:
            yield piece
            piece, used = [], 0
        piece.append(item)
        used += size
    yield piece


def fitted(data: dict[str, Any]) -> dict[str, Any]:
    """The last resort, for what paging did not foresee: halve the largest part until it fits."""
    while tokens_in(as_json(data)) > MAX_TOKENS:
        data = _halved(data) | {"truncated": True}
    return data


def _halved(value: Any) -> Any:
    if isinstance(value, str):
        return shorten(value, len(value) // 2)
    if isinstance(value, list):
        return value[: len(value) // 2] if len(value) > 1 else [_halved(value[0])]
    if not isinstance(value, dict) or len(as_json(value)) < 200:
        return None
    largest = max(value, key=lambda key: len(as_json(value[key])))
    half = _halved(value[largest])
    return {k: half if k == largest else v for k, v in value.items() if k != largest or half}
