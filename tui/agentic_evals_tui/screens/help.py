"""Help, made from the keys that a screen declares."""

from textual.content import Content

from agentic_evals_tui import look
from agentic_evals_tui.screens.dialogs import Reader
from agentic_evals_tui.screens.step import StepScreen

_MOVING = ("↑ ↓ j k g G", "Move; tab goes to the next pane, and the mouse works too")


class HelpScreen(Reader):
    def __init__(self, screen: StepScreen) -> None:
        keys = [_MOVING, *((keys, binding.tooltip) for keys, binding in screen.described_keys())]
        rows = [
            Content.assemble((f"{name:<13}", f"bold {look.ACCENT}"), text) for name, text in keys
        ]
        if screen.HELP:
            rows.append(Content.styled(f"\n{screen.HELP}", look.MUTED))
        super().__init__(f"Keys on {screen.heading}", look.lines(*rows))
