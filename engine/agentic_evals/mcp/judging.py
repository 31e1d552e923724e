"""The Run step with the calling agent as judge: what it is handed, and what it submits."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from agentic_evals.mcp.replies import Call, call, in_pieces
from agentic_evals.model.errors import BadInput
from agentic_evals.model.report import PageResult
from agentic_evals.model.rubrics import Score
from agentic_evals.model.text import count, shorten
from agentic_evals.services.caller_judging import (
    TASK,
    CallerJudging,
    Claim,
    Mark,
    Opinion,
    PageBrief,
    spans_of,
)
from agentic_evals.services.wizard import Wizard

READING = "rubrics"
_TILES_OFFERED = 5
_EARLIER_LISTED = 12
_ROOM_FOR_TEXT = 5500
_CRITERION = Field(max_length=100, description="RUBRIC/CRITERION, as the rubrics give it")


class Submission(Claim):
    model_config = ConfigDict(extra="forbid")

    criterion: Annotated[str, _CRITERION]


class SubmittedScore(BaseModel, extra="forbid"):
    criterion: Annotated[str, _CRITERION]
    score: Annotated[
        Score | None, WithJsonSchema({"type": ["number", "null"], "minimum": 1, "maximum": 10})
    ]
    evidence: Annotated[str, Field(max_length=400)] = ""
    fix: Annotated[str, Field(max_length=400)] = ""


class EarlierAnswer(BaseModel, extra="forbid"):
    place_id: Annotated[str, Field(max_length=20)]
    answer: Literal["fault", "fine", "cannot-tell"]
    reason: Annotated[str, Field(max_length=300)] = ""


class EarlierFinding(BaseModel):
    place_id: str
    ref: str | None = None
    said: str


class Piece(BaseModel):
    piece: str
    of: int
    url: str | None = None
    text: str
    screenshots: list[Call] | None = None
    criteria: list[str] | None = None
    earlier: list[EarlierFinding] | None = None


def first_piece(judge: CallerJudging) -> str | None:
    """Where to go on reading, unless every page has been judged."""
    waiting = judge.waiting()
    if waiting == judge.pages:
        return f"{READING}:1" if waiting else None
    return f"{waiting[0] + 1}:1" if waiting else None


def handed(wizard: Wizard, name: str) -> tuple[Piece, str, Call]:
    """A piece, what to do with it, and the call that follows."""
    judge, session_id = wizard.caller_judging, wizard.session.id
    part, _, index = name.partition(":")
    brief = None if part == READING else judge.brief(int(part) - 1)
    pieces, number = _page_pieces(brief) if brief else _reading_pieces(judge), int(index)
    if not 1 <= number <= len(pieces):
        raise BadInput(f"There is no piece {name}.", f"The last is {part}:{len(pieces)}.")
    text = pieces[number - 1]
    piece = Piece(piece=name, of=len(pieces), text=f"<page>\n{text}\n</page>" if brief else text)
    if brief:
        piece.url = brief.result.page.url
        piece.screenshots = _screenshots(judge, brief) if number == 1 else None
    if number < len(pieces) or not brief:
        following = (
            f"{part}:{number + 1}"
            if number < len(pieces)
            else f"{(judge.waiting() or judge.pages)[0] + 1}:1"
        )
        advice = "Look at the screenshots, and read on." if piece.screenshots else "Read on."
        if name == f"{READING}:1":
            advice = (
                "The pages are measured, and you are their judge. Read on, or skip the judging "
                "with submit_findings and finish=true. get_rubric has each rubric's background."
            )
        return piece, advice, call("wizard_status", session_id=session_id, piece=following)
    piece.criteria, piece.earlier = list(judge.criteria), _earlier(brief) or None
    advice = (
        "Fill in the next call with your findings on this page, and a score for each of "
        "`criteria`. A rubric of which you say nothing counts as not judged."
    )
    if piece.screenshots:
        advice = f"Look at the screenshots. {advice}"
    if piece.earlier:
        advice += " For each of `earlier`, answer whether that fault is there now."
    submit = call(
        "wizard_advance",
        session_id=session_id,
        action="submit_findings",
        page=int(part),
        findings=[],
        scores=[],
    )
    return piece, advice, submit


async def take(
    wizard: Wizard,
    page: int,
    findings: list[Submission],
    scores: list[SubmittedScore],
    earlier: list[EarlierAnswer],
) -> tuple[list[str], bool]:
    """What became of a submission, and whether any of it was withdrawn."""
    marks = [Mark(**score.model_dump()) for score in scores]
    answers = {
        answer.place_id: Opinion(reason=answer.reason, answer=answer.answer) for answer in earlier
    }
    result = await wizard.caller_judging.submit(page - 1, findings, marks, answers)
    refused = [sighting for sighting in result.withdrawn if sighting.place.basis == "judged"]
    lines = [f'Withdrawn: "{sighting.title}". {sighting.place.withdrawal}' for sighting in refused]
    return [_account(result), *lines], bool(refused)


def _account(result: PageResult) -> str:
    standing = sum(sighting.place.basis == "judged" for sighting in result.sightings)
    scores = ", ".join(f"{card.rubric} {card.overall}" for card in result.scores if card.overall)
    return (
        f"Judged {result.page.url}: {count(standing, 'finding')} passed the checks; "
        f"scores: {scores or 'none'}."
    )


def _reading_pieces(judge: CallerJudging) -> list[str]:
    """A rubric is cut only if it is longer than a piece."""
    texts = (
        "\n".join(lines)
        for text in (TASK, *judge.reading())
        for lines in in_pieces(text.split("\n"), _ROOM_FOR_TEXT)
    )
    return ["\n\n".join(piece) for piece in in_pieces(texts, _ROOM_FOR_TEXT)]


def _page_pieces(brief: PageBrief) -> list[str]:
    texts = (
        "\n".join([f"Outline at {view.viewport}{', continued' if index else ''}:", *lines])
        for view, own in brief.outline.lines.items()
        for index, lines in enumerate(in_pieces(own, _ROOM_FOR_TEXT))
    )
    route = f"Route: {brief.result.page.route}"
    return ["\n".join([route, *piece]) for piece in in_pieces(texts, _ROOM_FOR_TEXT)]


def _screenshots(judge: CallerJudging, brief: PageBrief) -> list[Call]:
    return [
        call("get_screenshot", path=judge.screenshot_of(view), tile=number)
        for view in brief.views
        if view.screenshot
        for number, _ in enumerate(spans_of(*view.shown.image.size)[:_TILES_OFFERED], 1)
    ]


def _earlier(brief: PageBrief) -> list[EarlierFinding]:
    return [
        EarlierFinding(
            place_id=earlier.sighting.place.id,
            ref=earlier.ref,
            said=shorten(f"{earlier.sighting.title}. {earlier.sighting.place.detail}", 240),
        )
        for earlier in brief.earlier[:_EARLIER_LISTED]
    ]
