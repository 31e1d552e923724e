"""A PNG in true pixels, where the terminal can draw them. Elsewhere, one line that names it.

Textual draws blank cells, and the picture is put over them after the frame.
"""

import asyncio
from functools import lru_cache
from itertools import count
from math import ceil
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from textual.content import Content
from textual.errors import NoWidget
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from agentic_evals.model.text import one_line
from agentic_evals_tui import look, picture_codes, terminal
from agentic_evals_tui.terminal import Graphics

_REST_SECONDS = 0.04
"""While a key is held down, no picture is sent."""
_USUAL_CELL_HEIGHT = 17
"""In pixels. Taller cells mean a dense screen or a large font, and a picture grows with them."""
_UNREADABLE = (OSError, SyntaxError, ValueError, Image.DecompressionBombError)
_numbers = count(1)


class _Part(NamedTuple):
    """What is in sight of a picture."""

    path: Path
    version: int
    scale: float
    pixels: Region
    """Of the scaled picture."""
    graphics: Graphics


class Picture(Widget):
    """It fits the picture to its size. With `height: auto` it is as tall as the picture."""

    DEFAULT_CSS = "Picture { width: 1fr; height: auto; }"

    def __init__(self, path: Path | None = None, *, zoom: float = 1, id: str | None = None) -> None:  # noqa: A002
        """`zoom` is the most by which a small picture is enlarged."""
        super().__init__(id=id)
        self._zoom = zoom
        self._number = next(_numbers)
        self._placed: tuple[Offset, _Part] | None = None
        self._is_due = False
        self._is_wiped = False
        self.show(path)

    def show(self, path: Path | None) -> None:
        """With no path, the widget is hidden."""
        self.path, self._pixels, self._version = path, Size(), 0
        if path:
            try:
                with Image.open(path) as image:
                    self._pixels, self._version = Size(*image.size), path.stat().st_mtime_ns
            except _UNREADABLE:
                pass
        self.display = path is not None
        self.refresh(layout=True)

    def on_mount(self) -> None:
        self.app.screen_change_signal.subscribe(self, self._follow, immediate=True)
        self.screen.screen_layout_refresh_signal.subscribe(self, self._follow, immediate=True)
        self.app.app_resume_signal.subscribe(self, lambda _: self._erase(), immediate=True)

    def on_unmount(self) -> None:
        self._erase()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if not ((graphics := terminal.graphics()) and self._pixels):
            return super().get_content_height(container, viewport, width)
        scale = self._scale(graphics, width)
        return ceil(self._pixels.height * scale / graphics.cell[1])

    def render(self) -> Content:
        if self.path and not self._pixels:
            return Content.styled("The screenshot is missing or damaged.", look.MUTED)
        if self.path and not terminal.graphics():
            where = one_line(str(self.path))
            return Content.styled(f"This terminal draws no pictures. See {where}", look.MUTED)
        return Content("")

    def render_lines(self, crop: Region) -> list[Strip]:
        self._is_wiped = True
        self.call_later(self._follow)
        return super().render_lines(crop)

    def _follow(self, _: object = None) -> None:
        """Take the picture away at once if it no longer belongs there, and draw it again soon."""
        wanted = self._wanted()
        if wanted != self._placed:
            self._erase()
        if wanted and not self._is_due:
            self._is_due = True
            self.set_timer(_REST_SECONDS, self._draw)

    async def _draw(self) -> None:
        self._is_due = False
        if not (wanted := self._wanted()):
            return
        corner, part = wanted
        if wanted == self._placed and not (self._is_wiped and part.graphics.protocol == "sixel"):
            return
        try:
            codes = await asyncio.to_thread(_encoded, part, self._number)
        except _UNREADABLE:
            if self.path == part.path:
                self._pixels = Size()
                self.refresh(layout=True)
            return
        if wanted == self._wanted():
            self._write(f"\x1b7\x1b[{corner.y + 1};{corner.x + 1}H{codes}\x1b8")
            self._placed, self._is_wiped = wanted, False

    def _erase(self) -> None:
        if self._placed and self._placed[1].graphics.protocol == "kitty":
            self._write(picture_codes.kitty_erase(self._number))
        self._placed = None

    def _write(self, codes: str) -> None:
        """Through the driver, so that the codes never land in the middle of a frame."""
        if driver := self.app._driver:
            driver.write(codes)

    def _wanted(self) -> tuple[Offset, _Part] | None:
        graphics = terminal.graphics()
        if not (graphics and self.path and self._pixels and self.is_attached):
            return None
        if not (self.screen.is_active and self in self.screen._compositor.visible_widgets):
            return None
        try:
            geometry = self.screen.find_widget(self)
        except NoWidget:
            return None
        whole = geometry.region.shrink(self.styles.gutter)
        # A Sixel picture that reaches the last row would scroll the screen.
        above_last_row = Region(0, 0, self.screen.size.width, self.screen.size.height - 1)
        seen = whole.intersection(geometry.clip).intersection(above_last_row)
        scale, (across, down) = self._scale(graphics, *whole.size), graphics.cell
        x, y = seen.offset - whole.offset
        width, height = seen.width * across, min(seen.height * down, graphics.largest[1])
        scaled = Region(0, 0, int(self._pixels.width * scale), int(self._pixels.height * scale))
        pixels = Region(x * across, y * down, width, height).intersection(scaled)
        if not pixels.area:
            return None
        return seen.offset, _Part(self.path, self._version, scale, pixels, graphics)

    def _scale(self, graphics: Graphics, columns: int, rows: int | None = None) -> float:
        across, down = graphics.cell
        largest = self._zoom * max(1, down / _USUAL_CELL_HEIGHT)
        scale = min(largest, min(columns * across, graphics.largest[0]) / self._pixels.width)
        return scale if rows is None else min(scale, rows * down / self._pixels.height)


@lru_cache(maxsize=16)
def _encoded(part: _Part, number: int) -> str:
    with Image.open(part.path) as file:
        left, top, right, bottom = (edge / part.scale for edge in part.pixels.corners)
        box = (left, top, min(right, file.width), min(bottom, file.height))
        image = file.convert("RGB").resize(part.pixels.size, Image.Resampling.LANCZOS, box)
    if part.graphics.protocol == "kitty":
        return picture_codes.kitty(image, number)
    return picture_codes.sixel(image, part.graphics.colours)
