"""Applying a person's answers: a no makes a violation, and a yes takes the place off the list.

Each function starts from what was asked, so that it also undoes an answer that is no longer there.
"""

from dataclasses import replace
from typing import Literal

from agentic_evals.findings.grouping import id_of_cause
from agentic_evals.findings.ranking import by_rule, rank
from agentic_evals.model.audit import Answers, AuditQuestion
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.stable import digest, stable_text
from agentic_evals.model.terms import Verdict
from agentic_evals.model.wcag import CRITERIA

_Where = Literal["confirmed", "listed", "asked"]
_TO_CHECK = "To check: "


def question_of(place: Place, verdict: Verdict) -> str | None:
    """The id of the question about a place, if a person has to decide it."""
    if place.question:
        return place.question.id
    is_open = verdict == "unsure" or bool(place.answered_by)
    if not (is_open and place.basis == "measured" and CRITERIA.keys() & set(place.wcag)):
        return None
    seen = (place.snippet, place.detail, place.state or "")
    return "Q-" + digest(place.rule, place.route, *map(stable_text, seen))


def answered(result: PageResult, answers: Answers) -> PageResult:
    """With the audit's questions apart from its sightings, unless they were answered with no."""
    sightings: list[Sighting] = []
    questions: list[Sighting] = []
    for sighting in (*result.sightings, *result.questions):
        if name := question_of(sighting.place, sighting.verdict):
            where, place = _decided(sighting.place, name, answers)
            sighting = replace(sighting, place=place, verdict=_verdict(where))
            if where == "confirmed":
                sighting = replace(sighting, title=_as_fact(sighting.title))
            (questions if where == "asked" else sightings).append(sighting)
        else:
            sightings.append(sighting)
    return result.model_copy(update={"sightings": tuple(sightings), "questions": tuple(questions)})


def with_answers(report: Report, answers: Answers) -> Report:
    """A report as the answers that were given since leave it."""
    listed: dict[str, Finding] = {}
    asked: dict[str, Finding] = {}
    has_moved = False
    for finding, is_listed in (
        *((finding, True) for finding in report.findings),
        *((finding, False) for finding in report.questions),
    ):
        own: _Where = "confirmed" if finding.verdict != "unsure" else "listed"
        own = own if is_listed else "asked"
        groups: dict[_Where, list[Place]] = {}
        for place in finding.places:
            name = question_of(place, finding.verdict)
            where, now = _decided(place, name, answers) if name else (own, place)
            groups.setdefault(where, []).append(now)
            has_moved |= where != own or now is not place
        for where, places in groups.items():
            part = finding.with_places(tuple(places)) if places != [*finding.places] else finding
            _add(
                asked if where == "asked" else listed, part if where == own else _moved(part, where)
            )
    if not has_moved:
        return report
    changes = {
        "findings": tuple(sorted(listed.values(), key=rank)),
        "questions": (*asked.values(),),
    }
    return report.model_copy(update=changes)


def questions_in(report: Report, answers: Answers) -> list[AuditQuestion]:
    """In an order that no answer changes: single elements first, and then kind by kind."""
    found: dict[str, tuple[Finding, list[Place]]] = {}
    for finding in (*report.findings, *report.questions):
        for place in finding.places:
            if name := question_of(place, finding.verdict):
                found.setdefault(name, (finding, []))[1].append(place)
    pages = {page.url: number for number, page in enumerate(report.pages)}
    questions = (
        AuditQuestion(name, _text(places[0]), finding, tuple(places), answers.get(name))
        for name, (finding, places) in found.items()
    )

    def order(question: AuditQuestion) -> tuple[object, ...]:
        place = question.places[0]
        criterion = [*map(int, _criteria(place)[0].split("."))]
        first_page = min(pages.get(each.url, 0) for each in question.places)
        return not place.question, not place.snippet, criterion, place.rule, first_page, question.id

    return sorted(questions, key=order)


def _text(place: Place) -> str:
    if place.question:
        return place.question.text
    criterion = CRITERIA[_criteria(place)[0]]
    return f"Does this meet {criterion.number}, {criterion.name}?"


def _criteria(place: Place) -> list[str]:
    return [number for number in place.wcag if number in CRITERIA]


def _decided(place: Place, name: str, answers: Answers) -> tuple[_Where, Place]:
    answer = answers.get(name)
    if (credit := answer.credit if answer else "") != place.answered_by:
        place = replace(place, answered_by=credit)
    if answer and answer.answer == "no":
        return "confirmed", place
    return "asked" if answer or place.question else "listed", place


def _verdict(where: _Where) -> Verdict:
    return "violation" if where == "confirmed" else "unsure"


def _as_fact(title: str) -> str:
    title = title.removeprefix(_TO_CHECK)
    return title[:1].upper() + title[1:]


def _moved(finding: Finding, where: _Where) -> Finding:
    verdict = _verdict(where)
    update = {
        "id": id_of_cause(finding.rule, verdict, finding.cause),
        "aliases": (),
        "cause_ids": (),
        "parts": (),
        "verdict": verdict,
        "title": _as_fact(finding.title) if where == "confirmed" else finding.title,
    }
    moved = finding.model_copy(update=update)
    return moved.model_copy(update={"priority": by_rule(moved)})


def _add(findings: dict[str, Finding], new: Finding) -> None:
    old = findings.get(new.id)
    findings[new.id] = old.with_places(old.places + new.places) if old else new
