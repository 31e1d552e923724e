"""Audit: the questions that only a person can answer, and the table of WCAG's criteria."""

from collections import Counter
from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from agentic_evals.model.audit import Answer, AuditQuestion, ConformanceRow, Reply, Status
from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import count, printable, some_of
from agentic_evals.model.wcag import CRITERIA
from agentic_evals.services import audit
from agentic_evals_tui import desktop, look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices, Pane
from agentic_evals_tui.widgets.picture import Picture

AUDIT = "Answer what code cannot decide, and see the table of WCAG criteria"

_MARKS: dict[Status, tuple[str, str]] = {
    "fails": ("✗", look.BAD),
    "needs a person": ("?", look.DOUBT),
    "checked by a person": ("✓", look.GOOD),
    "passed what we check": ("○", look.GOOD),
    "does not apply": ("-", look.MUTED),
}
_OF_A_QUESTION = ("answer", "answer_all", "move", "open")
_NO_QUESTIONS = "This review has no questions. full-review asks them."


class AuditScreen(StepScreen):
    """It lies over the wizard's step."""

    DEFAULT_CSS = """
    AuditScreen {
        #asking { height: 1fr; }
        #question { height: auto; max-height: 60%; padding: 0 1; border: round $primary; }
        #evidence { height: 1fr; }
        #criteria { height: 1fr; }
        #remarks { height: auto; min-height: 3; max-height: 6; padding: 0 1; }
    }
    """
    AUTO_FOCUS = ""
    BINDINGS = [
        key("y", "answer('yes')", "yes", "Yes: it passes"),
        key("n", "answer('no')", "no", "No: make it a finding"),
        key("Y", "answer_all", "yes to all", "Yes, also to the open questions of the same kind"),
        key("right,l,s", "move(1)", "skip", "Go to the next question"),
        key("left,h", "move(-1)", "", "Go to the question before", show=False),
        key("u", "undo", "undo", "Take back the last answer"),
        key("o", "open", "open", "Open the picture"),
        key("t", "switch", "table", "Switch between the questions and the table of criteria"),
        key("w", "export", "export", "Write the table into the project, as a conformance report"),
        *step_keys("", "")[1:],
    ]
    HELP = "Up and down scroll the picture. Answers are kept in .evals/audit.json."

    @property
    def heading(self) -> str:
        return "Audit"

    def body(self) -> ComposeResult:
        self._questions: list[AuditQuestion] = []
        self._rows: dict[str, ConformanceRow] = {}
        self._undoable: list[dict[AuditQuestion, Answer | None]] = []
        self._index = 0
        self._shows_table = False
        with Vertical(id="asking"):
            yield Static(id="question")
            with Pane(id="evidence") as evidence:
                evidence.border_subtitle = "o opens the picture"
                yield Picture()
        yield Choices("", id="criteria")
        yield Static(id="remarks")

    def on_mount(self) -> None:
        with self.explaining():
            self._questions = audit.questions(self.wizard)
            self._go_to_open()
            self.say("" if self._questions else _NO_QUESTIONS, look.DOUBT)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _OF_A_QUESTION or (bool(self._questions) and not self._shows_table)

    def action_answer(self, reply: Reply) -> None:
        self._answer([self._questions[self._index]], reply)

    def action_answer_all(self) -> None:
        current = self._questions[self._index]
        kind = current.places[0].rule
        alike = (q for q in self._questions if q.places[0].rule == kind and not q.answer)
        self._answer(list({q.id: q for q in (current, *alike)}.values()), "yes")

    def action_move(self, by: int) -> None:
        self._index = (self._index + by) % len(self._questions)
        self.say("")
        with self.explaining():
            self._draw()

    def action_undo(self) -> None:
        with self.explaining():
            if not self._undoable:
                raise BadInput(
                    "There is no answer to take back.", "To change one, answer it again."
                )
            audit.record(self.wizard, self._undoable[-1])
            first = next(iter(self._undoable.pop()))
            self._questions = audit.questions(self.wizard)
            self._show(next((n for n, q in enumerate(self._questions) if q.id == first.id), None))
            self.say("Took back the last answer.")

    def action_open(self) -> None:
        with self.explaining():
            if not (path := audit.picture_of(self.wizard, self._questions[self._index])):
                raise BadInput("This question has no picture.")
            desktop.open_outside(str(path))

    def action_switch(self) -> None:
        with self.explaining():
            self._show(self._index if self._shows_table and self._questions else None)
            self.say(
                "Enter goes to a criterion's questions." if self._shows_table else "", look.MUTED
            )

    def action_export(self) -> None:
        with self.explaining():
            self.say(f"The conformance report is in {audit.export(self.wizard)}")

    async def action_enter(self) -> None:
        """From a criterion to its first question that is open, or else to its first."""
        number = self.query_one(Choices).current
        own = [n for n, q in enumerate(self._questions) if number in q.places[0].wcag]
        if self._shows_table and own:
            self._show(min(own, key=lambda index: bool(self._questions[index].answer)))

    async def action_back(self) -> None:
        self.dismiss()

    @on(OptionList.OptionHighlighted)
    def _draw_remarks(self) -> None:
        if row := self._rows.get(self.query_one(Choices).current or ""):
            self.query_one("#remarks", Static).update(Content(printable(" ".join(row.remarks))))

    def _answer(self, questions: Sequence[AuditQuestion], reply: Reply) -> None:
        with self.explaining():
            audit.answer(self.wizard, questions, reply)
            self._undoable.append({question: question.answer for question in questions})
            self._questions = audit.questions(self.wizard)
            self._go_to_open()
            said = f"Passed {count(len(questions), 'question')}."
            if reply == "no":
                said = f"It is now a finding: {questions[0].finding.title}."
            self.say(f"{said} That was the last." if self._shows_table else said)

    def _go_to_open(self) -> None:
        """The next one from here on. With none left, the table."""
        size = len(self._questions)
        onward = ((self._index + step) % size for step in range(size))
        self._show(next((index for index in onward if not self._questions[index].answer), None))

    def _show(self, index: int | None) -> None:
        """With no index, the table. An answer may have shortened the list."""
        self._shows_table = index is None
        self._index = min(self._index, len(self._questions) - 1) if index is None else index
        self.query_one("#asking").display = not self._shows_table
        for name in ("#criteria", "#remarks"):
            self.query_one(name).display = self._shows_table
        self.set_focus(self.query_one(Choices if self._shows_table else Pane))
        self.refresh_bindings()
        self._draw()

    def _draw(self) -> None:
        if self._shows_table:
            self._draw_table()
            return
        question, waiting = self._questions[self._index], sum(not q.answer for q in self._questions)
        pane = self.query_one("#question", Static)
        pane.border_title = f"Question {self._index + 1} of {len(self._questions)}, {waiting} open"
        pane.update(_asked(question))
        self.query_one(Pane).scroll_home(animate=False)
        self.query_one(Picture).show(audit.picture_of(self.wizard, question))

    def _draw_table(self) -> None:
        rows = audit.table(self.wizard)
        self._rows = {row.criterion.number: row for row in rows}
        statuses = Counter(row.status for row in rows)
        table = self.query_one(Choices)
        table.border_title = "WCAG 2.2, levels A and AA"
        table.border_subtitle = "  ".join(f"{_MARKS[name][0]} {statuses[name]}" for name in _MARKS)
        table.show(Option(_line(row), number) for number, row in self._rows.items())
        self._draw_remarks()


def _asked(question: AuditQuestion) -> Content:
    place = question.places[0]
    criteria = (CRITERIA[number] for number in place.wcag if number in CRITERIA)
    where = some_of(f"{each.route} {each.state or ''}".strip() for each in question.places)
    facts = f"{where} · {', '.join(f'{each.number} {each.name}' for each in criteria)}"
    lines = [Content.styled(question.text, "bold"), Content(place.detail)]
    lines += [Content(place.opinion)] if place.debate else []
    lines.append(Content.styled(facts, look.MUTED))
    if place.origin:
        lines.append(Content.styled(place.origin.where, look.ACCENT))
    if answer := question.answer:
        mark = ("✓ Yes", look.GOOD) if answer.answer == "yes" else ("✗ No", look.BAD)
        lines.append(Content.assemble(mark, f", said {answer.credit}."))
    return look.lines(*lines)


def _line(row: ConformanceRow) -> Content:
    (mark, style), criterion = _MARKS[row.status], row.criterion
    return Content.assemble(
        (f"{mark} {row.status:<21}", style),
        f"{criterion.number:<7}",
        (f"{criterion.level:<3}", look.MUTED),
        criterion.name,
    )
