"""Plan's target: one that the project offers, or one that is typed."""

import os
import shlex
from collections.abc import Callable, Sequence

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from agentic_evals.model.plan import Options
from agentic_evals.services.offers import Offer
from agentic_evals_tui import look
from agentic_evals_tui.widgets.choices import Choices, picked
from agentic_evals_tui.widgets.field import Field

DEMO = "--demo"

_ANOTHER = Offer("Something else", "type a URL, a sitemap, a file or a folder")
_WIDEST_NAME = 30


class TargetChoice(Vertical):
    BINDINGS = [Binding("up", "leave_field", show=False)]

    def __init__(
        self, offers: Sequence[Offer], options: Options, changed: Callable[[Offer | None], None]
    ) -> None:
        super().__init__(id="targets")
        self._offers, self._changed = offers, changed
        self.offer = next((offer for offer in offers if offer.is_chosen_in(options)), None)
        """None while the target is typed."""
        targets = () if self.offer else options.targets
        if offers and not (self.offer or targets or options.demo):
            self.offer = offers[0]
        self._list = Choices("Target", id="offers")
        self.field = Field(
            DEMO if options.demo else targets[0] if len(targets) == 1 else shlex.join(targets),
            placeholder=f"localhost:3000, a URL, a sitemap, a file, a folder, or {DEMO}",
            id="target",
        )
        self.field.border_title = "Target: ↑ for those that were found" if offers else "Target"

    def compose(self) -> ComposeResult:
        yield self._list
        yield self.field

    def on_mount(self) -> None:
        self._draw()
        self._list.highlighted = [*self._offers, None].index(self.offer)

    @property
    def is_demo(self) -> bool:
        return not self.offer and self.field.value.strip() == DEMO

    @property
    def typed(self) -> tuple[str, ...]:
        """Several targets are separated by spaces, unless the whole text is one path."""
        text = self.field.value.strip()
        if self.is_demo:
            return ()
        if os.path.exists(os.path.expanduser(text)):  # noqa: PTH110, PTH111
            return (text,)
        try:
            return tuple(word.strip("'\"") for word in shlex.split(text, posix=os.name != "nt"))
        except ValueError:
            return (text,)

    def take_focus(self) -> None:
        self.screen.set_focus(self._list if self.offer else self.field)

    def start_typing(self) -> None:
        self._choose(None)
        self._list.highlighted = len(self._offers)
        self.take_focus()

    def remark(self, text: str | None) -> None:
        self._list.border_subtitle = text if self.offer else None
        self.field.border_subtitle = text

    def action_leave_field(self) -> None:
        if self.field.has_focus and self._offers:
            self._choose(self._offers[-1])
            self._list.highlighted = len(self._offers) - 1
            self.take_focus()

    @on(OptionList.OptionHighlighted)
    def _follow_cursor(self) -> None:
        offer = [*self._offers, None][self._list.highlighted or 0]
        if offer != self.offer:
            self._choose(offer)
            self.take_focus()

    def _choose(self, offer: Offer | None) -> None:
        if offer != self.offer:
            self.offer = offer
            self._draw()
            self._changed(offer)

    def _draw(self) -> None:
        rows = [*self._offers, _ANOTHER]
        width = min(_WIDEST_NAME, max(len(offer.name) for offer in rows))
        self._list.show(
            Option(self._row(offer, width), str(number)) for number, offer in enumerate(rows)
        )
        self.set_class(not self._offers, "-none-found")
        self.set_class(not self.offer, "-typing")
        self.field.display = not self.offer

    def _row(self, offer: Offer, width: int) -> Content:
        is_on = offer == (self.offer or _ANOTHER)
        return picked(is_on, f"{offer.name:<{width}}  ", (offer.what, look.MUTED))
