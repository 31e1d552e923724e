"""The small dialogs: a question, a reason for dismissing, a model's name, and a text to read."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from agentic_evals.model.code import Code
from agentic_evals_tui import look
from agentic_evals_tui.widgets.choices import Pane
from agentic_evals_tui.widgets.field import Field

Answer = TypeVar("Answer")

_USUAL_REASONS = ("Intended", "False alarm", "Not ours to fix", "Will not fix")
_WHERE_IT_GOES = Content.styled(
    "The reason goes in .evals/dismissed.json, and later runs stay quiet about this.", look.MUTED
)


class Dialog(ModalScreen[Answer | None], Generic[Answer]):
    BINDINGS = [Binding("escape", "dismiss(None)", show=False)]

    def frame(self, title: str, keys: str) -> Vertical:
        box = Vertical(classes="dialog")
        box.border_title, box.border_subtitle = Content(title), Content(keys)
        return box


class YesOrNo(Dialog[bool]):
    """Enter alone answers no."""

    BINDINGS = [
        Binding("y", "dismiss(True)", show=False),
        Binding("n", "dismiss(False)", show=False),
        Binding("left,right,h,l", "app.focus_next", show=False),
    ]

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Question(YesOrNo):
    def __init__(self, question: str, yes: str) -> None:
        super().__init__()
        self._question, self._yes = question, yes

    def compose(self) -> ComposeResult:
        with self.frame("Confirm", "y yes · esc no"):
            yield Static(Content(self._question))
            with Horizontal(classes="buttons"):
                yield Button("Not yet", id="no", compact=True)
                yield Button(f"{self._yes} (y)", id="yes", compact=True)


class TrustDialog(YesOrNo):
    """No runs without the code, unless `yes` names something that cannot be done without it."""

    def __init__(self, code: Sequence[Code], yes: str | None = None) -> None:
        super().__init__()
        self._code = code
        self._yes, self._no = (yes, "Not now") if yes else ("Trust and run", "Run without it")

    def compose(self) -> ComposeResult:
        with self.frame("Trust this project's code?", f"y trust · n {self._no.lower()} · esc back"):
            with Pane():
                yield Static(look.lines(*(look.code(code, False) for code in self._code)))
            hint = "\nIt runs with your permissions. You are asked again when any of it changes."
            yield Static(Content.styled(hint, look.MUTED), id="hint")
            with Horizontal(classes="buttons"):
                yield Button(f"{self._no} (n)", id="no", compact=True)
                yield Button(f"{self._yes} (y)", id="yes", compact=True)


class DismissDialog(Dialog[str]):
    BINDINGS = [Binding("down", "suggest(1)", show=False), Binding("up", "suggest(-1)", show=False)]

    def __init__(self, subject: str) -> None:
        super().__init__()
        self._subject = subject

    def compose(self) -> ComposeResult:
        with self.frame("Dismiss", "enter dismiss · esc cancel"):
            yield Static(Content.styled(self._subject, "bold"))
            yield Field(
                placeholder="Why? Type a reason, or press ↓ for the usual ones", compact=True
            )
            yield Static(_WHERE_IT_GOES, id="hint")

    def on_input_changed(self) -> None:
        self.query_one("#hint", Static).update(_WHERE_IT_GOES)

    def action_suggest(self, steps: int) -> None:
        field = self.query_one(Input)
        now = _USUAL_REASONS.index(field.value) if field.value in _USUAL_REASONS else -1
        if now >= 0 or not field.value:
            field.value = _USUAL_REASONS[(now + steps) % len(_USUAL_REASONS)]
            field.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.dismiss(event.value)
        else:
            needed = "✗ A dismissal needs a reason. Type one, or press ↓."
            self.query_one("#hint", Static).update(Content.styled(needed, look.BAD))


class ModelDialog(Dialog[str]):
    def __init__(self, current: str) -> None:
        super().__init__()
        self._current = current

    def compose(self) -> ComposeResult:
        with self.frame("Model", "enter use it · esc cancel"):
            yield Field(self._current, placeholder="PROVIDER/MODEL; empty for none", compact=True)
            hint = (
                "Any model that litellm knows, such as ollama_chat/gemma3. For a server that "
                "speaks OpenAI's API, set AGENTIC_EVALS_API_BASE and write openai/NAME."
            )
            yield Static(Content.styled(hint, look.MUTED), id="hint")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value.strip())


class WordsDialog(Dialog[str]):
    def __init__(self, subject: str, wanted: str, current: str) -> None:
        super().__init__()
        self._subject, self._wanted, self._current = subject, wanted, current

    def compose(self) -> ComposeResult:
        with self.frame("Words for the fix", "enter use them · esc cancel"):
            yield Static(Content.styled(self._subject, "bold"))
            yield Field(self._current, compact=True)
            yield Static(Content.styled(f"Type {self._wanted}.", look.MUTED), id="hint")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value.strip())


class Reader(Dialog[None]):
    BINDINGS = [Binding("q,enter,question_mark", "dismiss(None)", show=False)]

    def __init__(self, title: str, text: Content) -> None:
        super().__init__()
        self._title, self._text = title, text

    def compose(self) -> ComposeResult:
        with self.frame(self._title, "↑↓ scroll · esc close"), Pane():
            yield Static(self._text)
