"""Editing a finding, and editing an issue before it is created."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label, Select, Static, TextArea

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding
from agentic_evals.model.session import Edit, Rewrite
from agentic_evals.model.terms import EFFORTS, SEVERITIES
from agentic_evals.services.issues import Draft
from agentic_evals_tui import look
from agentic_evals_tui.edit_text import changes
from agentic_evals_tui.screens.dialogs import Answer, Dialog
from agentic_evals_tui.widgets.field import Field

_KEYS = "enter or ^s save · tab next · esc cancel"


class Form(Dialog[Answer]):
    BINDINGS = [Binding("ctrl+s", "save", show=False, priority=True)]

    def answer(self) -> Answer:
        raise NotImplementedError

    def typed(self) -> dict[str, str]:
        values = {str(field.id): field.value for field in self.query(Input)}
        values |= {str(field.id): field.text for field in self.query(TextArea)}
        return values | {str(field.id): str(field.value) for field in self.query(Select)}

    def on_input_submitted(self, event: Input.Submitted) -> None:
        # Letters that were typed after Enter are no part of the answer.
        event.input.value = event.value
        self.action_save()

    def action_save(self) -> None:
        try:
            self.dismiss(self.answer())
        except BadInput as problem:
            self.query_one("#error", Static).update(Content.styled(f"✗ {problem}", look.BAD))


class FindingForm(Form[Edit]):
    def __init__(self, finding: Finding) -> None:
        super().__init__()
        self._finding = finding

    def compose(self) -> ComposeResult:
        finding = self._finding
        with self.frame(f"Edit {finding.id}", _KEYS):
            yield _row("Title", Field(finding.title, id="title", compact=True))
            yield _row("Description", TextArea(finding.description, id="description", compact=True))
            yield _row("Fix", TextArea(finding.fix, id="fix", compact=True))
            for name, choices in (("severity", SEVERITIES), ("effort", EFFORTS)):
                value = getattr(finding, name)
                field = Select.from_values(
                    choices, value=value, allow_blank=False, id=name, compact=True
                )
                yield _row(name.title(), field)
            labels = ", ".join(finding.labels)
            yield _row("Labels", Field(labels, "separated by commas", id="labels", compact=True))
            yield Static(id="error")

    def answer(self) -> Edit:
        return changes(self.typed(), self._finding)


class IssueForm(Form[Rewrite]):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft

    def compose(self) -> ComposeResult:
        with self.frame("Edit the issue", _KEYS):
            yield _row("Title", Field(self._draft.subject, id="title", compact=True))
            yield _row("Markdown", TextArea(self._draft.text, id="text", compact=True))
            yield Static(id="error")

    def answer(self) -> Rewrite:
        typed = self.typed()
        if not typed["title"].strip():
            raise BadInput("An issue needs a title.", "Type one.")
        return Rewrite(
            title=None if typed["title"] == self._draft.subject else typed["title"],
            body=None if typed["text"] == self._draft.text else typed["text"],
        )


def _row(label: str, field: Widget) -> Horizontal:
    return Horizontal(Label(label), field, classes="tall" if isinstance(field, TextArea) else "")
