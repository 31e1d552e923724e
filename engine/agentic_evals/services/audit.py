"""A person's part of the audit: the questions, their answers, and the table that follows."""

from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

from agentic_evals.findings.audit import answered, questions_in, with_answers
from agentic_evals.findings.conformance import conformance
from agentic_evals.model.audit import Answer, Answers, AuditQuestion, ConformanceRow, Reply
from agentic_evals.model.report import Report
from agentic_evals.project import audit_file, git
from agentic_evals.project.files import unused_file, write_atomically
from agentic_evals.reports.conformance_report import conformance_report
from agentic_evals.reports.numbered_picture import numbered
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.database import locked
from agentic_evals.store.home import app_folder, lock_for
from agentic_evals.store.sessions import SessionStore


def questions(wizard: Wizard) -> list[AuditQuestion]:
    return questions_in(*_as_answered(wizard))


def table(wizard: Wizard) -> list[ConformanceRow]:
    return conformance(*_as_answered(wizard))


def as_markdown(wizard: Wizard) -> str:
    return conformance_report(table(wizard), wizard.report, wizard.plan)


def export(wizard: Wizard) -> Path:
    path = unused_file(wizard.project.folder, "agentic-evals-conformance", ".md")
    write_atomically(path, as_markdown(wizard).encode(errors="replace"))
    return path


def answer(wizard: Wizard, asked: Sequence[AuditQuestion], reply: Reply | None) -> None:
    """With no reply, the answers are taken back."""
    by, today = git.user(wizard.project.folder), datetime.now().astimezone().date()
    record(
        wizard,
        {question: reply and _answer(question, reply, by, today) for question in asked},
    )


def record(wizard: Wizard, given: dict[AuditQuestion, Answer | None]) -> None:
    path = wizard.project.audit_file
    with locked(lock_for(str(path))):
        audit_file.change(path, {question.id: each for question, each in given.items()})
    # Issues, verify and the baseline go by the pages' results.
    answers, store = (
        audit_file.read(path),
        SessionStore(app_folder(wizard.project.app), wizard.session.id),
    )
    urls = {place.url for question in given for place in question.places}
    for number, page in enumerate(wizard.plan.pages):
        if page.url in urls and (result := store.page(number)):
            store.save_page(number, answered(result, answers), {})
    wizard.take_answers()


def picture_of(wizard: Wizard, question: AuditQuestion) -> Path | None:
    """The element's close-up, or else the page with what is asked about numbered."""
    place = question.places[0]
    if not (place.evidence and (path := wizard.folder / place.evidence[0]).is_file()):
        return None
    if not (place.question and place.question.marks):
        return path
    marked = path.with_name(f"{path.stem}-{question.id}.png")
    if not marked.exists():
        try:
            write_atomically(marked, numbered(path, place.question.marks))
        except OSError:
            return path
    return marked


def _as_answered(wizard: Wizard) -> tuple[Report, Answers]:
    """Another window, or a pull, may have brought answers."""
    answers = audit_file.read(wizard.project.audit_file)
    return with_answers(wizard.triaged, answers), answers


def _answer(question: AuditQuestion, reply: Reply, by: str, on: date) -> Answer:
    """It holds none of the page's words, which may have come from behind a login."""
    place = question.places[0]
    return Answer(
        question=question.id, answer=reply, by=by, on=on, rule=place.rule, where=place.route
    )
