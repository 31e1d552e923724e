"""A text field that takes its keys strictly in order."""

from textual import events
from textual.binding import Binding
from textual.widgets import Input

_ACTIONS = {
    key: binding.action
    for binding in Input.BINDINGS
    if isinstance(binding, Binding)
    for key in binding.key.split(",")
}


class Field(Input):
    """Textual inserts a letter at once but acts on End or Enter later, so a burst gets mixed up."""

    async def on_key(self, event: events.Key) -> None:
        if event.key in _ACTIONS and event.key != "ctrl+c":
            event.stop()
            event.prevent_default()
            await self.run_action(_ACTIONS[event.key])
