"""The Run step with the calling agent as judge: what it is handed, and what it submits."""

from collections.abc import Sequence, Set
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from agentic_evals.mcp.replies import Call, call, in_pieces
from agentic_evals.model.errors import BadInput
from agentic_evals.model.report import PageResult
from agentic_evals.model.rubrics import Score
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count, shorten
from agentic_evals.services.caller_judging import (
    HOW_TO_WALK,
    TASK,
    CallerJudging,
    Claim,
    Mark,
    Opinion,
    PageBrief,
    ViewRecord,
    heading,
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


class _Answer(BaseModel, extra="forbid"):
    answer: Literal["fault", "fine", "cannot-tell", "gone"]
    reason: Annotated[str, Field(max_length=300)] = ""


class EarlierAnswer(_Answer):
    place_id: Annotated[str, Field(max_length=20)]


class Answer(_Answer):
    id: Annotated[str, Field(max_length=20)]
    fix: Annotated[str, Field(max_length=240)] = ""

    @property
    def opinion(self) -> Opinion:
        return Opinion(reason=self.reason, answer=self.answer, fix=self.fix)


class Questions(BaseModel):
    ask: str
    refs: dict[str, str]
    """By the id of each question."""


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
    questions: list[Questions] | None = None


def first_piece(judge: CallerJudging, sent: Set[str]) -> str | None:
    """Where to go on reading, unless every page has been judged."""
    waiting = judge.waiting()
    if waiting == judge.pages and waiting and not sent >= set(map(digest, _reading(judge))):
        return f"{READING}:1"
    return f"{waiting[0] + 1}:1" if waiting else None


def handed(wizard: Wizard, name: str, sent: set[str]) -> tuple[Piece, str, Call]:
    """A piece, what to do with it, and the call that follows. `sent` gains what is read."""
    judge, session_id = wizard.caller_judging, wizard.session.id
    part, _, index = name.partition(":")
    brief = None if part == READING else judge.brief(int(part) - 1)
    pieces, number = _page_pieces(brief) if brief else _reading_pieces(judge), int(index)
    if not 1 <= number <= len(pieces):
        raise BadInput(f"There is no piece {name}.", f"The last is {part}:{len(pieces)}.")
    text = pieces[number - 1]
    piece = Piece(piece=name, of=len(pieces), text=f"<page>\n{text}\n</page>" if brief else text)
    advice = []
    if brief:
        piece.url = brief.result.page.url
        piece.screenshots = screenshots(judge, _not_of_tasks(brief)) if number == 1 else None
        advice += ["Look at the screenshots."] if piece.screenshots else []
    elif number == 1:
        advice.append(
            "The pages are measured, and you are their judge. You can skip that with "
            "submit_findings and finish=true. get_rubric has each rubric's background."
        )
    if not brief and number == len(pieces):
        sent.update(map(digest, _reading(judge)))
    if number < len(pieces) or not brief:
        first_page = f"{(judge.waiting() or judge.pages)[0] + 1}:1"
        following = f"{part}:{number + 1}" if number < len(pieces) else first_page
        read_on = call("wizard_status", session_id=session_id, piece=following)
        return piece, " ".join([*advice, "Read on."]), read_on
    if int(part) == judge.pages[0] + 1:
        piece.criteria = list(judge.criteria)
    piece.earlier, piece.questions = _earlier(brief) or None, _questions(brief) or None
    if piece.earlier:
        advice.append("When you submit, say for each of `earlier` whether that fault is there now.")
    if piece.questions:
        advice.append("When you submit, give `answers` to the `questions`, by their ids.")
    said, following_call = next_on_page(wizard, int(part), brief)
    return piece, " ".join([*advice, said]), following_call


def next_on_page(wizard: Wizard, page: int, brief: PageBrief) -> tuple[str, Call]:
    """Once a page has been read: its next task, or else its submission."""
    same = {"session_id": wizard.session.id, "page": page}
    for walk in brief.result.outcome.walkthroughs:
        if walk.ending == "unfinished":
            how = "Go on with the task." if walk.states else HOW_TO_WALK
            return f"{how} Fill in `steps` or `ending` in the next call.", call(
                "walk_task", **same, goal=walk.goal, steps=[], remark=""
            )
    advice = (
        "Fill in the next call with your findings on this page, its states and tasks, and a score "
        "for each criterion. A rubric of which you say nothing counts as not judged. Piece "
        f"{READING}:1 repeats the rubrics."
    )
    return advice, call("wizard_advance", **same, action="submit_findings", findings=[], scores=[])


async def take(
    wizard: Wizard,
    page: int,
    findings: list[Submission],
    scores: list[SubmittedScore],
    earlier: list[EarlierAnswer],
    given: list[Answer],
) -> tuple[list[str], bool]:
    """What became of a submission, and whether any of it was withdrawn."""
    marks = [Mark(**score.model_dump()) for score in scores]
    answers = {each.place_id: Opinion(reason=each.reason, answer=each.answer) for each in earlier}
    answers |= {each.id: each.opinion for each in given}
    result = await wizard.caller_judging.submit(page - 1, findings, marks, answers)
    refused = [sighting for sighting in result.withdrawn if sighting.place.basis == "judged"]
    lines = [f'Withdrawn: "{sighting.title}". {sighting.place.withdrawal}' for sighting in refused]
    lines += [
        f'"{sighting.title}": {sighting.place.recheck}'
        for sighting in result.sightings
        if sighting.place.basis == "judged" and sighting.verdict == "unsure"
    ]
    return [_account(result), *lines], bool(refused)


def _account(result: PageResult) -> str:
    judged = [sighting for sighting in result.sightings if sighting.place.basis == "judged"]
    confirmed = sum(bool(sighting.place.shown_by) for sighting in judged)
    unsure = sum(sighting.verdict == "unsure" for sighting in judged)
    opinions = count(len(judged) - confirmed - unsure, "opinion")
    scores = ", ".join(f"{card.rubric} {card.overall}" for card in result.scores if card.overall)
    return (
        f"Judged {result.page.url}: {confirmed} confirmed, {opinions}, {unsure} unsure; "
        f"scores: {scores or 'none'}."
    )


def _reading(judge: CallerJudging) -> list[str]:
    return [TASK, *judge.reading()]


def _reading_pieces(judge: CallerJudging) -> list[str]:
    """A rubric is cut only if it is longer than a piece."""
    texts = (
        "\n".join(lines)
        for text in _reading(judge)
        for lines in in_pieces(text.split("\n"), _ROOM_FOR_TEXT)
    )
    return ["\n\n".join(piece) for piece in in_pieces(texts, _ROOM_FOR_TEXT)]


def _page_pieces(brief: PageBrief) -> list[str]:
    texts = (
        "\n".join([f"Outline at {view.viewport}, continued:" if index else heading(view), *lines])
        for view, own in brief.outline.lines.items()
        for index, lines in enumerate(in_pieces(own, _ROOM_FOR_TEXT))
    )
    route = f"Route: {brief.result.page.route}"
    return ["\n".join([route, *piece]) for piece in in_pieces(texts, _ROOM_FOR_TEXT)]


def _not_of_tasks(brief: PageBrief) -> list[ViewRecord]:
    return [v for v in brief.views if not (v.shown.state and v.shown.state.kind == "task")]


def screenshots(judge: CallerJudging, views: Sequence[ViewRecord]) -> list[Call]:
    return [
        call("get_screenshot", path=judge.screenshot_of(view), tile=number if number > 1 else None)
        for view in views
        if view.screenshot
        for number, _ in enumerate(spans_of(*view.shown.image.size)[:_TILES_OFFERED], 1)
    ]


def _earlier(brief: PageBrief) -> list[EarlierFinding]:
    return [
        EarlierFinding(
            place_id=name, ref=each.ref, said=shorten(f"{was.title}. {was.place.detail}", 240)
        )
        for name, each in list(brief.earlier.items())[:_EARLIER_LISTED]
        if (was := each.earlier)
    ]


def _questions(brief: PageBrief) -> list[Questions]:
    refs: dict[str, dict[str, str]] = {}
    for label, pending in brief.questions.items():
        refs.setdefault(pending.question.text, {})[label] = pending.ref or ""
    return [Questions(ask=text, refs=own) for text, own in refs.items()]
