"""Pictures on the whole screen, one at a time or before beside after."""

from collections.abc import Sequence
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Place
from agentic_evals.model.patches import Patch
from agentic_evals_tui import desktop, terminal
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.picture import Picture
from agentic_evals_tui.widgets.tab_row import TabRow

Captioned = tuple[str, Path]

_ZOOM = 2


def before_and_after(patch: Patch, folder: Path) -> list[Captioned]:
    return list(zip(("Before", "After"), (folder / name for name in patch.pictures), strict=False))


def views_of(place: Place, folder: Path) -> list[list[Captioned]]:
    paths = [folder / name for name in place.evidence if name.endswith(".png")]
    views = []
    if place.has_before and len(paths) > 1:
        views.append([("As usual", paths.pop()), ("In this state", paths[0])])
    captions = ("Element", "Page") if place.outline else ("Page",)
    return views + [[captioned] for captioned in zip(captions, paths, strict=False)]


async def view_pictures(
    screen: StepScreen, title: str, views: Sequence[Sequence[Captioned]]
) -> None:
    """A view's pictures are side by side. If the terminal draws none, the desktop opens them."""
    if not views:
        raise BadInput("There is no screenshot of this.")
    if terminal.graphics():
        await screen.app.push_screen(PictureViewer(title, views))
        return
    for _, path in views[0]:
        desktop.open_outside(str(path))
    screen.say("This terminal draws no pictures, so your image viewer was opened.")


class PictureViewer(ModalScreen[None]):
    DEFAULT_CSS = """
    PictureViewer {
        background: $background;
        #title { height: 1; padding: 0 1; background: $panel; text-style: bold; }
        TabRow { margin: 0 1 1 1; }
        VerticalScroll { padding: 0 1; scrollbar-gutter: stable; }
        Horizontal { height: auto; }
        Picture { border: round $foreground 28%; border-title-color: $foreground; }
    }
    """
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS = [
        Binding("right,l,space", "turn(1)", "next picture", priority=True),
        Binding("left,h", "turn(-1)", show=False, priority=True),
        Binding("down,j", "scroll(1)", "scroll", key_display="↑ ↓", priority=True),
        Binding("up,k", "scroll(-1)", show=False, priority=True),
        Binding("escape,v,q", "dismiss", "close"),
    ]

    def __init__(self, title: str, views: Sequence[Sequence[Captioned]]) -> None:
        super().__init__()
        self._title = title
        self._views = {" and ".join(caption for caption, _ in view): view for view in views}

    def compose(self) -> ComposeResult:
        yield Static(Content(self._title), id="title")
        yield TabRow(tuple(self._views), id="views")
        with VerticalScroll(), Horizontal():
            for _ in range(max(map(len, self._views.values()))):
                yield Picture(zoom=_ZOOM)
        yield Footer(show_command_palette=False, compact=True)

    def on_mount(self) -> None:
        self.on_tab_row_changed()

    def on_tab_row_changed(self) -> None:
        view = self._views[self.query_one(TabRow).current]
        for index, picture in enumerate(self.query(Picture)):
            caption, path = view[index] if index < len(view) else ("", None)
            picture.border_title = Content(caption)
            picture.show(path)
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_turn(self, steps: int) -> None:
        self.query_one(TabRow).turn(steps)

    def action_scroll(self, direction: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=direction * 5, animate=False)
