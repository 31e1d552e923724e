"""A widget that is drawn by a function of its width."""

from collections.abc import Callable

from textual.content import Content
from textual.widget import Widget


class Drawn(Widget):
    def __init__(self, draw: Callable[[int], Content], *, id: str | None = None) -> None:  # noqa: A002
        super().__init__(id=id)
        self._draw = draw

    def render(self) -> Content:
        return self._draw(self.size.width)
