"""Text fields that take their keys strictly in order.

Textual inserts a letter at once but acts on End or Enter later, so a burst gets mixed up.
"""

from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input, TextArea


class Field(Input):
    async def on_key(self, event: events.Key) -> None:
        await _act_at_once(self, event)


class Lines(TextArea):
    async def on_key(self, event: events.Key) -> None:
        await _act_at_once(self, event)


async def _act_at_once(field: Widget, event: events.Key) -> None:
    for binding in field.BINDINGS if event.key != "ctrl+c" else ():
        if isinstance(binding, Binding) and event.key in binding.key.split(","):
            event.stop()
            event.prevent_default()
            await field.run_action(binding.action)
            return


def titled(title: str, field: Widget) -> Widget:
    field.border_title = title
    return field.add_class("titled")
