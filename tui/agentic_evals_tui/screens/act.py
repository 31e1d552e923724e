"""Act: choose which findings go out, and how."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding
from agentic_evals.model.session import Action
from agentic_evals.services.findings import brief
from agentic_evals.services.fixes import has_rule
from agentic_evals.services.issues import MAX_ISSUES
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices, picked, ticked
from agentic_evals_tui.widgets.document import Document
from agentic_evals_tui.widgets.field import Field

_ACTIONS: dict[Action | None, tuple[str, str]] = {
    "issues": ("Issues", "file, update and close"),
    "actionize": ("Actionize", "a Markdown plan of work"),
    "fix": ("Fix", "patch and verify"),
    None: ("Nothing", "finish here"),
}
_DESTINATIONS: dict[Action, tuple[str, str]] = {
    "issues": ("Repository", "OWNER/NAME"),
    "actionize": ("File", "plan.md"),
    "fix": ("Repository for the pull request", "None: stop at a branch"),
}


class ActScreen(StepScreen):
    AUTO_FOCUS = "#action"
    BINDINGS = [
        key("a", "tick_all", "tick all", "Tick all the findings, or none"),
        *step_keys("preview", "Preview it on Confirm"),
    ]
    HELP = "Space ticks a finding. Nothing is created before you confirm it on the next screen."

    def body(self) -> ComposeResult:
        issues = self.wizard.issues
        self._kept = {finding.id: finding for finding in issues.kept()}
        self._typed = {action: issues.usual_destination(action) for action in _DESTINATIONS}
        self._lack = issues.lack()
        usual = self._usual_action()
        self._action = self.wizard.session.action or usual
        self._offered: dict[str, Finding] = {}
        self._ticked: set[str] = set()
        self._offer()
        self._ticked = self._offered.keys() & set(self.wizard.session.chosen) or self._ticked
        with Horizontal(id="panes"):
            with Vertical(id="side"):
                yield Choices("Action", id="action")
                yield Field(id="destination")
                yield Choices("Findings: space ticks", id="findings")
            yield Document()

    def on_mount(self) -> None:
        self._draw_action()
        self.query_one("#action", Choices).highlighted = list(_ACTIONS).index(self._action)

    def on_input_submitted(self) -> None:
        self.go_on()

    async def action_next(self) -> None:
        with self.explaining():
            field = self.query_one(Input)
            if self._action is None:
                self.wizard.finish_without_action()
            elif not self._ticked and self._action != "issues":
                raise BadInput(
                    "No finding is ticked.", "Tick one with space, or go back and keep one."
                )
            else:
                self.set_focus(field)
                self.wizard.choose_action(self._action, field.value, list(self._ticked))
            await self.host.show_step()

    def action_tick_all(self) -> None:
        self._ticked = set() if self._ticked == set(self._offered) else set(self._offered)
        self._draw_findings()

    @on(OptionList.OptionHighlighted, "#action")
    def _choose_action(self) -> None:
        if self._action:
            self._typed[self._action] = self.query_one(Input).value
        self._action = list(_ACTIONS)[self.query_one("#action", Choices).highlighted or 0]
        self._offer()
        self._draw_action()

    @on(OptionList.OptionSelected, "#findings")
    def _tick(self, event: OptionList.OptionSelected) -> None:
        self._ticked ^= {str(event.option_id)}
        self._draw_findings()

    @on(OptionList.OptionHighlighted, "#findings")
    def _read(self, event: OptionList.OptionHighlighted) -> None:
        finding = self._offered[str(event.option_id)]
        heading = Content.assemble(look.priority(finding), " ", (finding.title, "bold"))
        self.query_one(Document).border_title = finding.id
        self.query_one(Document).show(heading, brief(finding, self.wizard.plan))

    def _usual_action(self) -> Action | None:
        """One that works as things are."""
        wizard = self.wizard
        chosen = wizard.issues.suggested()
        if not self._lack and (chosen or wizard.report.resolved):
            return "issues"
        fixable = list(self._kept.values()) or self._fixable()
        if wizard.fixes.is_possible and any(map(has_rule, fixable)):
            return "fix"
        return "actionize" if chosen else None

    def _fixable(self) -> list[Finding]:
        fixes = self.wizard.fixes
        return fixes.fixable() if fixes.is_possible else []

    def _offer(self) -> None:
        """Fix also offers what a rule can fix, however small. What was ticked stays so."""
        fixable = self._fixable() if self._action == "fix" else []
        offered = {finding.id: finding for finding in (*self.wizard.issues.urgent(), *fixable)}
        usual = self._kept or [*list(offered)[:MAX_ISSUES], *(finding.id for finding in fixable)]
        new = set(usual) - self._offered.keys()
        self._offered = self._kept | offered
        self._ticked = (self._ticked | new) & self._offered.keys()

    def _hint(self) -> str:
        if self._action == "fix" and (model := self.wizard.plan.model):
            return f"Unmarked findings go to {model.name} with their source, within the same cap."
        if self._action == "fix":
            return "With no model, only what is marked ✎ is tried, in a copy of the project."
        if self._action == "issues" and self._lack == "a token":
            return "Filing issues needs GITHUB_TOKEN, or gh auth login. You can still preview them."
        if not self._offered:
            return "Nothing is kept, and no P0 or P1 violation is undecided."
        return (
            "" if self._kept else "Nothing is kept, so undecided P0 and P1 violations are ticked."
        )

    def _draw_action(self) -> None:
        self._draw_findings()
        self.say(self._hint(), look.MUTED)
        rows = _ACTIONS | ({"issues": ("Issues", f"needs {self._lack}")} if self._lack else {})
        self.query_one("#action", Choices).show(
            Option(picked(action == self._action, f"{name:<10}", (what, look.MUTED)), name)
            for action, (name, what) in rows.items()
        )
        field = self.query_one(Input)
        field.display = self._action is not None
        if self._action:
            field.border_title, field.placeholder = _DESTINATIONS[self._action]
            field.value = self._typed[self._action]

    def _draw_findings(self) -> None:
        findings = self.query_one("#findings", Choices)
        rows = [Option(self._row(finding), name) for name, finding in self._offered.items()]
        if len(self._offered) > len(self._kept):
            heading = Content.styled(
                "Undecided" if self._action == "fix" else "Undecided P0 and P1 violations",
                look.DOUBT,
            )
            rows.insert(len(self._kept), Option(heading, disabled=True))
        findings.show(rows)
        findings.border_subtitle = f"{len(self._ticked)} of {len(self._offered)} ticked"

    def _row(self, finding: Finding) -> Content:
        status = look.STATUS["kept" if finding.id in self._kept else "undecided"]
        is_on = finding.id in self._ticked
        mark = ("✎ " if has_rule(finding) else "  ") if self._action == "fix" else ""
        return ticked(
            is_on, status, " ", look.priority(finding), " ", (mark, look.GOOD), finding.title
        )
