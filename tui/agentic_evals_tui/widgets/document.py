"""A pane that shows a title and the Markdown under it."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Markdown, Static

from agentic_evals_tui.widgets.choices import Pane

_SETTLE_SECONDS = 0.08


class Document(Pane):
    _markdown = ""

    def compose(self) -> ComposeResult:
        yield Static()
        yield Markdown(open_links=False)

    def show(self, heading: Content, markdown: str) -> None:
        self.query_one(Static).update(heading)
        self._markdown = markdown
        # Markdown is slow to lay out, so rows that the cursor only passes over are never drawn.
        self.set_timer(_SETTLE_SECONDS, self._draw)

    async def _draw(self) -> None:
        body = self.query_one(Markdown)
        if body.source != self._markdown:
            await body.update(self._markdown)
            self.scroll_home(animate=False)
