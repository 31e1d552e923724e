"""A row of tabs on one line. The current one has brackets, so it needs no colour."""

from textual import events
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

from agentic_evals_tui import look


class TabRow(Widget):
    counts: reactive[dict[str, int]] = reactive(dict)

    class Changed(Message):
        pass

    def __init__(self, names: tuple[str, ...], id: str) -> None:  # noqa: A002
        super().__init__(id=id)
        self._names = names
        self.current = names[0]

    def turn(self, steps: int) -> None:
        self.select(self._names[(self._names.index(self.current) + steps) % len(self._names)])

    def select(self, name: str) -> None:
        self.current = name
        self.refresh()
        self.post_message(self.Changed())

    def render(self) -> Content:
        return Content("").join(self._labels())

    def on_click(self, event: events.Click) -> None:
        edge = self.styles.padding.left
        for name, label in zip(self._names, self._labels(), strict=True):
            edge += label.cell_length
            if event.x < edge:
                self.select(name)
                return

    def _labels(self) -> list[Content]:
        texts = [f"{name} {self.counts.get(name, '')}".strip() for name in self._names]
        gap = " " if sum(len(text) + 4 for text in texts) <= self.size.width else ""
        return [
            Content.styled(f"[{gap}{text}{gap}]", f"bold {look.ACCENT}")
            if name == self.current
            else Content.styled(f" {gap}{text}{gap} ", look.MUTED)
            for name, text in zip(self._names, texts, strict=True)
        ]
