"""Confirm: exactly what will be created or skipped, and where."""

import asyncio
from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Edit, Outcome, Rewrite
from agentic_evals.model.text import count, one_line
from agentic_evals.services.issues import Item, Preview
from agentic_evals_tui import look
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import Question
from agentic_evals_tui.screens.forms import FindingForm, IssueForm
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices
from agentic_evals_tui.widgets.document import Document

_MARKS = {
    "skip": ("=", look.MUTED),
    "update": ("~", look.ACCENT),
    "reopen": ("↺", look.DOUBT),
    "close": ("✓", look.GOOD),
}


class ConfirmScreen(StepScreen):
    AUTO_FOCUS = "#items"
    BINDINGS = [
        key("e", "edit", "edit", "Edit this item"),
        key("x", "drop", "drop", "Drop this item, or take it back"),
        key("r", "check", "check again", "Ask GitHub again what it already has"),
        *step_keys("confirm…", "Confirm; this asks first"),
    ]

    _preview: Preview | None = None

    def body(self) -> ComposeResult:
        self._is_plan = self.wizard.session.action == "actionize"
        yield Static(id="status")
        with Horizontal(id="panes"):
            yield Choices("Tasks" if self._is_plan else "Issues", id="items")
            yield Document()

    def on_mount(self) -> None:
        self.action_check()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "check" or not self._is_plan

    @work(exclusive=True)
    async def action_check(self) -> None:
        if self.is_free():
            self._preview = None
            self.query_one("#status", Static).update("Checking what is already there…")
            with self.explaining():
                self._draw(await asyncio.to_thread(self.wizard.issues.preview))

    async def action_next(self) -> None:
        with self.explaining():
            preview = self._ready()
            if preview.obstacle:
                raise preview.obstacle
            if preview.to_make:
                is_mixed = any(item.existing for item in preview.to_make)
                question = Question(
                    f"{preview.exposure} {_intent(preview)}?".strip(),
                    "Write" if self._is_plan else "Do it" if is_mixed else "Create",
                )
                await self.ask(question, lambda yes: self._send(preview) if yes else None)
            elif self._is_plan:
                raise BadInput("Every task is dropped.", "Take one back with x.")
            else:
                self._send(preview)

    def action_drop(self) -> None:
        with self.explaining():
            self.wizard.issues.toggle_dropped(self._changeable().draft.finding_id)
            self._draw(self.wizard.issues.preview(self._preview))

    async def action_edit(self) -> None:
        with self.explaining():
            item = self._changeable()
            if item.existing:
                raise BadInput(
                    "This issue exists.", "Edit it on GitHub; what you write there stays."
                )
            if self._is_plan:
                finding = self.wizard.decisions.triage.find(item.draft.finding_id).finding
                await self.ask(FindingForm(finding), partial(self._save, item))
            else:
                await self.ask(IssueForm(item.draft), partial(self._save, item))

    def _save(self, item: Item, change: Edit | Rewrite | None) -> None:
        with self.explaining():
            if isinstance(change, Rewrite):
                self.wizard.issues.rewrite(item.draft.finding_id, change)
            elif change:
                self.wizard.decisions.edit([item.draft.finding_id], change)
            self._draw(self.wizard.issues.preview(self._preview))

    @work(group="send")
    async def _send(self, preview: Preview) -> None:
        if preview.exposure:
            self.wizard.agree_to_publish(preview.destination)

        def progress(outcome: Outcome) -> None:
            self.app.call_from_thread(self.say, f"{outcome.result.title()}: {outcome.title}")

        self.busy = "Publishing is under way."
        self.say("Working…")
        with self.explaining():
            await asyncio.to_thread(self.wizard.confirm, preview, progress)
        self.busy = None
        if self.wizard.step == "done":
            self.app.call_next(self.host.show_step)

    def _ready(self) -> Preview:
        if self.busy or not self._preview:
            raise BadInput(self.busy or "The preview is not ready.", "Wait a moment.")
        return self._preview

    def _changeable(self) -> Item:
        if not (items := self._ready().items):
            raise BadInput("There is nothing here.")
        item = items[self.query_one(Choices).highlighted or 0]
        if item.need.verb == "skip":
            raise BadInput(f"This will be left as it is: {item.need.note}.")
        return item

    def _draw(self, preview: Preview) -> None:
        self._preview = preview
        rows = (Option(self._row(item), item.draft.finding_id) for item in preview.items)
        self.query_one(Choices).show(rows)
        skipped = sum(item.need.verb == "skip" for item in preview.items)
        dropped = len(preview.items) - len(preview.to_make) - skipped
        rest = [
            f" · {n} {what}" for n, what in ((skipped, "already filed"), (dropped, "dropped")) if n
        ]
        status = Content.assemble((_intent(preview), "bold"), ("".join(rest), look.MUTED))
        self.query_one("#status", Static).update(status)
        if preview.obstacle:
            self.complain(preview.obstacle)
        else:
            self.say("Nothing has been created yet.", look.MUTED)
        self._read()

    def _row(self, item: Item) -> Content:
        if item.dropped:
            fate = ("✗ drop   ", look.BAD)
        elif item.existing:
            glyph, style = _MARKS[item.need.verb]
            fate = (f"{glyph} {item.need.verb} #{item.existing.number} ", style)
        else:
            fate = ("+ write  " if self._is_plan else "+ create ", look.GOOD)
        return Content.assemble(fate, item.draft.title)

    @on(OptionList.OptionHighlighted)
    def _read(self) -> None:
        if not (self._preview and self._preview.items):
            return
        item = self._preview.items[self.query_one(Choices).highlighted or 0]
        heading = [Content.styled(item.draft.title, "bold")]
        if item.draft.labels and not item.existing:
            heading.append(Content.styled(f"Labels: {', '.join(item.draft.labels)}", look.MUTED))
        if item.existing:
            note = one_line(f"{item.need.verb.title()}: {item.need.note}. {item.existing.url}")
            heading.append(Content.styled(note, look.DOUBT))
        self.query_one(Document).border_title = "Preview"
        self.query_one(Document).show(look.lines(*heading), item.text)


def _intent(preview: Preview) -> str:
    if preview.action == "actionize":
        return f"Write {count(len(preview.to_make), 'task')} to {preview.destination}"
    return preview.intent[0].upper() + preview.intent[1:]
