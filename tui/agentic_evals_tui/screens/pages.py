"""The dialog in which a plan's pages are edited."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from agentic_evals.model.errors import Problem
from agentic_evals.model.text import count, printable
from agentic_evals.services.page_editing import as_lines, edited
from agentic_evals.services.wizard import Wizard
from agentic_evals_tui import look
from agentic_evals_tui.screens.dialogs import Dialog
from agentic_evals_tui.widgets.field import Lines

_HINT = "One page a line. Add a URL or a /path; ctrl+x takes a line out."


class PagesDialog(Dialog[bool]):
    """It answers True once the wizard's plan has the edited pages."""

    BINDINGS = [Binding("ctrl+s,ctrl+n", "save", show=False)]

    def __init__(self, wizard: Wizard) -> None:
        super().__init__()
        self._wizard = wizard

    def compose(self) -> ComposeResult:
        plan = self._wizard.plan
        with self.frame(count(len(plan.pages), "page"), "ctrl+s or ctrl+n keep · esc cancel"):
            yield Lines(as_lines(plan), soft_wrap=False, show_line_numbers=True, compact=True)
            notes = (Content.styled(note, look.DOUBT) for note in plan.page_gaps + plan.page_notes)
            yield Static(look.lines(Content.styled(_HINT, look.MUTED), *notes), id="hint")

    def action_save(self) -> None:
        wizard = self._wizard
        try:
            wizard.amend(listing=edited(self.query_one(Lines).text, wizard.plan, wizard.project))
        except Problem as problem:
            complaint = Content.styled(f"✗ {printable(str(problem))}", look.BAD)
            self.query_one("#hint", Static).update(complaint)
        else:
            self.dismiss(True)
