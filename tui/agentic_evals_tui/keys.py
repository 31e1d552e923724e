"""Declaring a key once, for the footer, the help and the palette."""

from textual.binding import Binding, BindingType


def key(
    keys: str,
    action: str,
    label: str,
    tooltip: str,
    *,
    show: bool = True,
    display: str | None = None,
) -> Binding:
    """A priority binding is handled before the next key is read, so fast typing stays in order."""
    return Binding(
        keys,
        action,
        label,
        tooltip=tooltip,
        show=show,
        key_display=display,
        priority=True,
        id=action,
    )


def step_keys(
    onward: str, tooltip: str, *, show_back: bool = True, show_quit: bool = False
) -> list[BindingType]:
    return [
        key("n,ctrl+n", "next", onward, tooltip),
        key("escape", "back", "back", "Go back", show=show_back),
        key("question_mark,f1", "app.help", "help", "Show every key"),
        key("colon", "app.command_palette", "palette", "Search all actions and themes", show=False),
        key("q,ctrl+q", "app.quit", "quit", "Quit, with everything saved", show=show_quit),
    ]
