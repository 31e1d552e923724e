"""An element's screenshot in half-block cells, two pixels to a cell, with the element outlined."""

from pathlib import Path

from PIL import Image, ImageDraw
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from agentic_evals.model.terms import Box

_MARGIN = 22
_OUTLINE = "#ff1f6b"


class Picture(Widget):
    _source: tuple[Path, Box | None] | None = None
    _strips: list[Strip] | None = None
    is_shown_whole = False

    def show(self, path: Path | None, outline: Box | None) -> None:
        self._source = (path, outline) if path else None
        self._strips = None
        self.display = path is not None
        self.refresh()

    def on_resize(self) -> None:
        self._strips = None

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = self._draw()
        strip = self._strips[y] if y < len(self._strips) else Strip([])
        return strip.extend_cell_length(self.size.width, self.rich_style)

    def _draw(self) -> list[Strip]:
        width, height = self.size
        if not (self._source and width and height):
            return []
        try:
            with Image.open(self._source[0]) as file:
                image = file.convert("RGB")
            if self.is_shown_whole:
                image.thumbnail((width, height * 2), Image.Resampling.LANCZOS)
            else:
                image = fitted(image, self._source[1], width, height * 2)
        except OSError:
            return [Strip([Segment("The screenshot is missing.", self.rich_style)])]
        pixels = image.tobytes()

        def colour(x: int, y: int) -> Color:
            start = (y * image.width + x) * 3
            return Color.from_rgb(*pixels[start : start + 3])

        return [
            Strip(
                Segment("▀", Style(color=colour(x, y), bgcolor=colour(x, y + 1)))
                for x in range(image.width)
            )
            for y in range(0, image.height - 1, 2)
        ]


def fitted(image: Image.Image, outline: Box | None, width: int, height: int) -> Image.Image:
    """The surroundings of an element at the largest scale that shows it whole."""
    box = outline or Box(0, 0, image.width, min(image.height, image.width * height / width))
    box = box._replace(
        width=min(box.width, image.width - box.x), height=min(box.height, image.height - box.y)
    )
    margin = _MARGIN if outline else 0
    scale = max((box.width + margin) / width, (box.height + margin) / height, 1)
    across, down = min(width * scale, image.width), min(height * scale, image.height)
    left = min(max(0, box.x + (box.width - across) / 2), image.width - across)
    top = min(max(0, box.y + (box.height - down) / 2), image.height - down)
    size = (max(1, round(across / scale)), max(2, round(down / scale)))
    small = image.resize(size, Image.Resampling.LANCZOS, (left, top, left + across, top + down))
    if outline:
        # The outline in the file would shrink to a blur, so it is drawn again.
        x, y = max(0, (box.x - left - 4) / scale), max(0, (box.y - top - 4) / scale)
        right = min(size[0] - 1, (box.right - left + 3) / scale)
        bottom = min(size[1] - 1, (box.bottom - top + 3) / scale)
        ImageDraw.Draw(small).rectangle((x, y, max(x, right), max(y, bottom)), outline=_OUTLINE)
    return small
