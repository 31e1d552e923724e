"""Where a review stands on each criterion of WCAG. It never says more than was checked."""

from collections.abc import Iterator, Sequence

from agentic_evals.findings.audit import questions_in
from agentic_evals.model.audit import Answers, AuditQuestion, ConformanceRow, Status
from agentic_evals.model.findings import Finding
from agentic_evals.model.report import Report
from agentic_evals.model.text import count, shorten, some_of
from agentic_evals.model.wcag import CHECKED_BY_AXE, CRITERIA, Criterion

_FINDINGS_NAMED = 3
_NOT_ASKED = "This review did not ask about it. full-review does, at its level."
_NOT_CHECKED = "No check for it ran. full-review has one, at its level."


def conformance(report: Report, answers: Answers) -> list[ConformanceRow]:
    """Of a report that has the answers applied."""
    questions = questions_in(report, answers)
    return [
        _row(criterion, report, [q for q in questions if number in q.places[0].wcag])
        for number, criterion in CRITERIA.items()
    ]


def _row(
    criterion: Criterion, report: Report, questions: Sequence[AuditQuestion]
) -> ConformanceRow:
    number = criterion.number
    failing = [finding for finding in report.findings if _fails(finding, number)]
    # A dismissal may mean "not now" as well as "not so".
    dismissed = [finding for finding in report.dismissed if _fails(finding, number)]
    checking = [name for name, own in report.checks.items() if number in own]
    asking = [name for name, own in report.asks.items() if number in own]
    lacks = list(_lacks(criterion, report, checking, asking))
    waiting = sum(not question.answer for question in questions)
    has_own = any(question.places[0].question for question in questions)

    status: Status = "passed what we check"
    if failing or dismissed:
        status = "fails"
    elif waiting or lacks:
        status = "needs a person"
    elif has_own:
        status = "checked by a person"
    elif criterion.only_with and not questions:
        status = "does not apply"
    elif not checking:
        status, lacks = "needs a person", [_NOT_CHECKED]

    remarks = [f"{shorten(each.title, 100)} ({each.reach})." for each in failing[:_FINDINGS_NAMED]]
    if more := failing[_FINDINGS_NAMED:]:
        remarks.append(f"And {count(len(more), 'more finding')}.")
    if dismissed:
        remarks.append(f"{count(len(dismissed), 'finding')} dismissed, which is no pass.")
    remarks += _answers_given(questions)
    remarks += [f"{count(waiting, 'question')} not answered."] if waiting else []
    remarks += lacks
    if status == "does not apply":
        remarks.append(f"What was reviewed has no {criterion.only_with}.")
    elif status == "passed what we check":
        remarks.append(f"That is a part of it, by {some_of(checking, 4)}.")
    return ConformanceRow(criterion, status, tuple(remarks), (*failing, *dismissed))


def _fails(finding: Finding, number: str) -> bool:
    measured = (place for place in finding.places if place.basis == "measured")
    return finding.verdict == "violation" and any(number in place.wcag for place in measured)


def _lacks(
    criterion: Criterion, report: Report, checking: Sequence[str], asking: Sequence[str]
) -> Iterator[str]:
    """Why silence on it is not yet a pass."""
    if criterion.needs_person and not asking:
        yield _NOT_ASKED
    elif criterion.needs_person and criterion.number in CHECKED_BY_AXE and "axe" not in checking:
        yield "Its questions leave a part of it to axe, which did not run."
    rows = [row for row in report.coverage if row.eval in (*checking, *asking)]
    if any(not page.reviewed for page in report.pages) or report.page_gaps or not report.pages:
        yield "Not every page was reviewed."
    elif cut := some_of(row.eval for row in rows if not row.finished):
        yield f"Not all of it was reviewed: {cut} did not finish."
    elif any(row.sampled for row in rows if row.eval in asking):
        yield "A page has more of these than are asked about."


def _answers_given(questions: Sequence[AuditQuestion]) -> Iterator[str]:
    if answers := [question.answer for question in questions if question.answer]:
        said = [answer.answer for answer in answers]
        counts = ", ".join(f"{said.count(each)} {each}" for each in ("yes", "no") if each in said)
        latest = max((answer.on for answer in answers if answer.on), default=None)
        when = f", the latest on {latest}" if latest else ""
        names = some_of(answer.by for answer in answers)
        yield f"{count(len(answers), 'question')} answered by {names}{when}: {counts}."
