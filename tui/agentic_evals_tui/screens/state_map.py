"""The dialog that maps a run's pages and states, and saves a state as a flow."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static
from textual.widgets.option_list import Option

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.report import PageOutcome
from agentic_evals.model.text import count, printable
from agentic_evals.services.states import MapRow, save_as_flow, state_map
from agentic_evals.services.wizard import Wizard
from agentic_evals_tui import look
from agentic_evals_tui.screens.dialogs import Dialog
from agentic_evals_tui.widgets.choices import Choices

_LEGEND = "● has findings  ○ has none  = reviewed on another page  - not tried"


class MapDialog(Dialog[None]):
    BINDINGS = [Binding("q,p", "dismiss(None)", show=False), Binding("f", "save", show=False)]

    def __init__(self, wizard: Wizard) -> None:
        super().__init__()
        self._wizard = wizard
        self._routes = {page.url: page.route for page in wizard.plan.pages}
        self._rows: list[tuple[PageOutcome, MapRow | None]] = [
            (page, row) for page, rows in state_map(wizard.report) for row in (None, *rows)
        ]

    def compose(self) -> ComposeResult:
        title = self._wizard.report.extent.capitalize()
        with self.frame(title, "↑↓ move · f save as a flow · esc close"):
            yield Choices("", id="map")
            yield Static(id="hint")

    def on_mount(self) -> None:
        self.query_one(Choices).show(
            Option(self._line(page, row), id=str(number))
            for number, (page, row) in enumerate(self._rows)
        )

    def on_option_list_option_highlighted(self) -> None:
        page, row = self._current
        said = page.reason or _LEGEND
        if row:
            said = row.state.directions if row.state else f"{row.label}: {row.remark}"
        self._say(said, look.MUTED)

    def action_enter(self) -> None:
        self.dismiss(None)

    def action_save(self) -> None:
        (page, row), wizard = self._current, self._wizard
        try:
            if not row:
                raise BadInput("This is the page at rest.", "Choose one of its states.")
            path = save_as_flow(page, row, wizard.plan, wizard.project)
        except Problem as problem:
            self._say(f"✗ {printable(str(problem))}", look.BAD)
        else:
            name = path.relative_to(wizard.project.folder).as_posix()
            self._say(
                f"✓ Saved as {name}. It runs once you trust it, without the guard.", look.GOOD
            )

    @property
    def _current(self) -> tuple[PageOutcome, MapRow | None]:
        return self._rows[int(self.query_one(Choices).current or 0)]

    def _say(self, text: str, style: str) -> None:
        self.query_one("#hint", Static).update(Content.styled(text, style))

    def _line(self, page: PageOutcome, row: MapRow | None) -> Content:
        if not row:
            states = count(len(page.state_names), "state") if page.reviewed else "not reviewed"
            route = printable(self._routes.get(page.url, page.url))
            return Content.assemble((route, "bold"), (f"  {states}", look.MUTED))
        indent = "  " * (row.level + 1)
        if row.remark:
            mark = "=" if row.state else "-"
            return Content.styled(f"{indent}{mark} {row.label}: {row.remark}", look.MUTED)
        found = f", {count(row.places, 'place')}" if row.places else ""
        return Content.assemble(
            indent,
            ("● ", look.BAD) if row.places else ("○ ", look.GOOD),
            row.label,
            (f"  {row.widths} px{found}", look.MUTED),
        )
