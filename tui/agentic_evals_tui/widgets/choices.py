"""Lists and panes that move with j, k, g and G as well as the arrows."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from agentic_evals_tui import look


class Choices(OptionList):
    """Space or a click selects. Enter is left to the screen, for which it means "go on"."""

    BINDINGS = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "first", show=False),
        Binding("G", "last", show=False),
        Binding("space", "select", show=False),
        Binding("enter", "screen.enter", show=False),
    ]

    def __init__(self, title: str, id: str) -> None:  # noqa: A002
        super().__init__(id=id, markup=False)
        self.border_title = title

    @property
    def current(self) -> str | None:
        return self.highlighted_option.id if self.highlighted_option else None

    def show(self, options: Iterable[Option]) -> None:
        """Replace the rows, and leave the cursor where it is."""
        options = list(options)
        if [option.id for option in options] == [option.id for option in self.options]:
            for index, option in enumerate(options):
                self.replace_option_prompt_at_index(index, option.prompt)
        else:
            self.set_options(options)
            self.action_first()


class Pane(VerticalScroll):
    BINDINGS = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
    ]


def ticked(is_on: bool, *rest: Content | str | tuple[str, str]) -> Content:
    return Content.assemble(("[x] ", look.GOOD) if is_on else ("[ ] ", look.MUTED), *rest)


def picked(is_on: bool, *rest: Content | str | tuple[str, str]) -> Content:
    return Content.assemble(("● ", look.ACCENT) if is_on else ("○ ", look.MUTED), *rest)
