"""Tools for a finished run's findings: list, read, see, check again and file."""

import asyncio
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import PIL.Image
from pydantic import BaseModel, Field

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp import publishing
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.judging import Answer
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import Call, Row, call, in_pieces, row
from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Status
from agentic_evals.model.spending import dollars
from agentic_evals.model.terms import Basis, History, Priority, Verdict
from agentic_evals.model.text import count, shorten
from agentic_evals.model.verification import Outcome, Verification
from agentic_evals.services.caller_judging import BEFORE_AND_AFTER, spans_of
from agentic_evals.services.caller_judging import tile as cut
from agentic_evals.services.findings import Entry, every_entry, titled_brief
from agentic_evals.services.issues import MAX_ISSUES
from agentic_evals.services.sessions import home
from agentic_evals.services.wizard import Wizard

_PLACES_LISTED = 5
_QUESTIONS_AT_ONCE = 10


class Findings(BaseModel):
    session_id: str
    complete: bool
    total: int
    findings: list[Row]
    next: Call | None = None


class Brief(BaseModel):
    session_id: str
    finding: Row
    brief: str
    done_when: str
    screenshot: Call | None = None
    next: Call


class Checked(BaseModel):
    id: str
    title: str
    outcome: Outcome
    detail: str
    remaining: list[str] | None = None


class Asked(BaseModel):
    id: str
    finding_id: str
    text: str
    screenshot: Call | None = None


class Checks(BaseModel):
    session_id: str
    counts: dict[str, int]
    results: list[Checked]
    introduced: list[Row]
    questions: list[Asked] | None = None
    advice: str | None = None
    next: Call | None = None


class Issues(BaseModel):
    status: Literal["done", "preview"]
    repo: str
    items: list[publishing.Item]
    advice: str
    next: Call | None = None


@dataclass(frozen=True)
class Picture:
    """Sent with no structured content, beside which some clients drop images."""

    jpeg: bytes
    caption: str


@tool("reads")
def list_findings(
    turn: Turn,
    session_id: p.LatestSession = None,
    status: Annotated[Status | None, Field(description="Default: not dismissed")] = None,
    priority: Priority | None = None,
    verdict: Verdict | None = None,
    basis: Basis | None = None,
    history: History | None = None,
    query: Annotated[
        str, Field(max_length=200, description="Words in title, rule, agent or page")
    ] = "",
    offset: Annotated[int, Field(ge=0)] = 0,
    limit: Annotated[int, Field(ge=1, le=50)] = 25,
) -> Findings:
    """Page through a run's findings, the most urgent first, after triage. Returns a row
    for each, and `next` if there are more."""
    asked = {name: value for name, value in locals().items() if value and name != "turn"}
    wizard = turn.context.reviewed(session_id)
    traits = {
        name: asked[name] for name in ("priority", "verdict", "basis", "history") if name in asked
    }
    entries = [
        entry
        for entry in every_entry(wizard.decisions.triage, wizard.report)
        if entry.status in ((status,) if status else ("undecided", "kept", "later"))
        if all(getattr(entry.finding, name) == value for name, value in traits.items())
        if entry.matches(query.lower().split())
    ]
    rows = next(in_pieces(map(row, entries[offset : offset + limit])))
    rest = asked | {"session_id": wizard.session.id, "offset": offset + len(rows)}
    return Findings(
        session_id=wizard.session.id,
        complete=wizard.report.complete,
        total=len(entries),
        findings=rows,
        next=call("list_findings", **rest) if offset + len(rows) < len(entries) else None,
    )


@tool("reads")
def get_finding(turn: Turn, finding_id: p.Name, session_id: p.LatestSession = None) -> Brief:
    """Read before fixing a finding. Returns a brief in Markdown with its places, measured values,
    fix and steps, the condition for done, and the call that checks it."""
    wizard = turn.context.reviewed(session_id, [finding_id])
    entry = wizard.decisions.triage.find(finding_id)
    finding, session_id = entry.finding, wizard.session.id
    done_when = (
        f"verify_findings says `fixed` for {finding.id}, and lists nothing as introduced. Deleting "
        "or hiding the element gives `gone`, which is not a fix."
    )
    if finding.basis == "judged" and not turn.context.model(wizard.project):
        done_when += " It measures the claim again, and then asks you about the element."
    picture = call("get_screenshot", finding_id=finding.id, session_id=session_id)
    return Brief(
        session_id=session_id,
        finding=row(entry),
        brief=titled_brief(finding, wizard.plan),
        done_when=done_when,
        screenshot=picture if finding.places[0].evidence else None,
        next=call("verify_findings", finding_ids=[finding.id], session_id=session_id),
    )


@tool("reads")
def get_screenshot(
    turn: Turn,
    finding_id: Annotated[str | None, Field(max_length=100)] = None,
    place: Annotated[int, Field(ge=1)] = 1,
    session_id: p.LatestSession = None,
    path: Annotated[str | None, Field(max_length=1000, description="As a reply gave it")] = None,
    tile: Annotated[int, Field(ge=1, le=100)] = 1,
) -> Picture:
    """See a finding's element, outlined, or by `path` a whole page, one `tile` at a time. Returns
    an image."""
    if finding_id:
        wizard = turn.context.reviewed(session_id, [finding_id])
        places = wizard.decisions.triage.find(finding_id).finding.places
        if place > len(places):
            raise BadInput(f"It has {count(len(places), 'place')}.", "Ask for an earlier one.")
        seen = places[place - 1]
        file, subject = wizard.folder.joinpath(*seen.evidence[:1]), seen.where
    elif path:
        file = Path(path).resolve()
        subject = file.stem
    else:
        raise BadInput("Which screenshot?", "Give finding_id or path.")
    if not (
        file.resolve().is_relative_to(home().resolve()) and file.suffix == ".png" and file.is_file()
    ):
        raise BadInput("There is no such screenshot.", "Take its path from a reply.")
    with PIL.Image.open(file) as image:
        spans = spans_of(*image.size)
        if tile > len(spans):
            raise BadInput(f"It has {count(len(spans), 'tile')}.", "Ask for an earlier one.")
        top, bottom = spans[tile - 1]
        where = f"tile {tile} of {len(spans)}, {image.width} px wide, from y={top} to y={bottom}"
        return Picture(cut(image, top, bottom).jpeg, f"{shorten(subject, 200)}: {where}.")


@tool("browses")
async def verify_findings(
    turn: Turn,
    finding_ids: Annotated[p.Names, Field(description="Default: the kept, else all")] = [],
    session_id: p.LatestSession = None,
    confirm: p.Confirm = False,
    answers: Annotated[list[Answer], Field(max_length=50, description="To its `questions`")] = [],
) -> Checks:
    """Call after changing a page. Checks findings again in the browser, and returns fixed,
    partly-fixed, still-failing, gone or unverifiable for each, and what the change broke. Of a
    judged finding it asks you, or with `confirm` the server's model."""
    wizard = await asyncio.to_thread(turn.context.reviewed, session_id, finding_ids)
    return await _check(turn, wizard, finding_ids, confirm, "verify_findings", answers)


@tool("browses")
async def reevaluate_findings(
    turn: Turn,
    finding_ids: Annotated[p.Names, Field(description="Default: unsure and judged findings")] = [],
    session_id: p.LatestSession = None,
    confirm: p.Confirm = False,
) -> Checks:
    """Call when you doubt findings on a page that has not changed. Takes fresh, targeted evidence,
    and returns still-failing for each that is seen again, and fixed or gone for each that is not.
    A model is asked about judged findings only with `confirm`."""
    wizard = await asyncio.to_thread(turn.context.reviewed, session_id, finding_ids)
    standing = wizard.decisions.triage.with_status("undecided", "kept", "later")
    doubts = [
        finding.id
        for finding in standing
        if finding.verdict == "unsure" or finding.basis == "judged"
    ]
    if not (finding_ids or doubts):
        advice = "No finding of this run is unsure or judged."
        return Checks(
            session_id=wizard.session.id, counts={}, results=[], introduced=[], advice=advice
        )
    return await _check(turn, wizard, finding_ids or doubts, confirm, "reevaluate_findings", [])


@tool("publishes")
def create_issues(
    turn: Turn,
    repo: p.Repository = None,
    finding_ids: Annotated[
        p.Names, Field(description="Default: the kept findings, or else P0 and P1")
    ] = [],
    session_id: p.LatestSession = None,
    confirm: p.Confirm = False,
    public: bool = False,
) -> Issues:
    """File findings as GitHub issues, never twice. With no ids it also updates, closes and reopens
    earlier ones. A dry run unless `confirm`: it returns what it would do, for the user to agree to.
    Confirmed, it returns the links."""
    wizard = turn.context.reviewed(session_id, finding_ids)
    named = wizard.decisions.triage.findings(finding_ids)
    findings = named or wizard.issues.suggested()[:MAX_ISSUES]
    repo = publishing.repository(wizard, repo)
    look = partial(wizard.issues.preview_issues, findings, repo, keeps_others=not named)
    # Findings that are named are their own agreement.
    preview = wizard.issues.as_agreed(look) if confirm and not named else look()
    if not preview.items:
        publishing.refuse_if_blocked(preview)
        raise BadInput("No finding is kept, and no P0 or P1 is undecided.", "Name some.")
    repo = preview.destination
    if confirm:
        publishing.clear(wizard, preview, public)
        items = publishing.made(wizard.issues.send(preview, lambda _: None))
        return Issues(status="done", repo=repo, items=items, advice="Give the user the links.")
    reply = Issues(status="preview", repo=repo, items=publishing.previewed(preview), advice="")
    if preview.obstacle:
        reply.advice = f"This cannot be confirmed until the user acts. {preview.obstacle}"
    elif preview.to_make:
        reply.advice = publishing.advice_on(preview)
        same = {
            "finding_ids": [finding.id for finding in named] or None,
            "session_id": wizard.session.id,
        }
        reply.next = call("create_issues", repo=repo, **same, confirm=True)
    else:
        reply.advice = "The tracker has them all."
    return reply


async def _check(
    turn: Turn, wizard: Wizard, ids: list[str], confirm: bool, name: str, answers: list[Answer]
) -> Checks:
    choice = await asyncio.to_thread(turn.context.model, wizard.project)
    opinions = {each.id: each.opinion for each in answers}
    verification = await wizard.verify(ids, choice if confirm else None, answers=opinions)
    outcomes = [result.outcome for result in verification.results]
    results = [
        Checked(
            id=result.id,
            title=shorten(result.title, 120),
            outcome=result.outcome,
            detail=shorten(result.summary, 200),
            remaining=[
                shorten(f"{place.url} {place.selector}: {place.reason}", 200)
                for place in result.places
                if place.outcome == "still-failing"
                and len(result.places) > 1
                and len(outcomes) <= 3
            ][:_PLACES_LISTED]
            or None,
        )
        for result in verification.results
    ]
    reply = Checks(
        session_id=wizard.session.id,
        counts={outcome: outcomes.count(outcome) for outcome in outcomes},
        results=results,
        introduced=[row(Entry(finding)) for finding in verification.introduced],
    )
    places = {question.place_id for question in verification.questions}
    waiting = [r.id for r in verification.results if any(place.id in places for place in r.places)]
    same = {"finding_ids": waiting, "session_id": wizard.session.id}
    if waiting and choice:
        cap = f"{dollars(choice.max_cost)} at most"
        reply.advice = (
            f"The judged ones take a question each to {choice.name}, for {cap}. Ask the user."
        )
        reply.next = call(name, **same, confirm=True)
    elif waiting:
        reply.questions = _questions(wizard, verification)
        reply.advice = (
            f"Look at each screenshot. {BEFORE_AND_AFTER}. Answer `fine` only if it shows that "
            "the fault has gone, else `fault` or `cannot-tell`."
        )
        if opinions:
            reply.advice += " An answer counts only while the page is as it was when we asked."
        blanks = [
            {"id": each.id, "answer": "cannot-tell", "reason": ""} for each in reply.questions
        ]
        reply.next = call("verify_findings", **same, answers=blanks)
        for result in results:
            if result.id in waiting and result.outcome == "unverifiable":
                result.detail = "It waits for your answer."
    return reply


def _questions(wizard: Wizard, verification: Verification) -> list[Asked]:
    owners = {place.id: result.id for result in verification.results for place in result.places}
    return [
        Asked(
            id=question.id,
            finding_id=owners[question.place_id],
            text=f"<page>\n{question.text}\n</page>",
            screenshot=call(
                "get_screenshot", path=str(wizard.verification_folder / question.picture)
            )
            if question.picture
            else None,
        )
        for question in verification.questions[:_QUESTIONS_AT_ONCE]
    ]
