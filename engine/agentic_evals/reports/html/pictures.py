"""Pictures as data within the file, up to a size that can still be sent by mail."""

import base64
import html
import io
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from agentic_evals.model.text import shorten

_MAX_BYTES = 8_000_000
_LARGEST = (1100, 800)


class Embedded(NamedTuple):
    uri: str
    width: int
    height: int


class Album:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._room = _MAX_BYTES
        self.left_out = 0

    def embed(self, name: str) -> Embedded | None:
        if self._room > 0:
            with suppress(OSError), Image.open(self._folder / name) as image:
                image.thumbnail(_LARGEST)
                image.save(data := io.BytesIO(), "WEBP", quality=82, method=2)
                uri = _uri("webp", data.getvalue())
                self._room -= len(uri)
                return Embedded(uri, *image.size)
        self.left_out += 1
        return None


def swatch(colours: tuple[str, str], text: str) -> str:
    """As a picture, since text in a colour that fails would be a fault of the report too."""
    ink, paper, words = map(html.escape, (*colours, shorten(text, 22)))
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="44">'
        f'<rect width="200" height="44" fill="{paper}"/><text x="12" y="28" font-size="16" '
        f'font-family="system-ui, sans-serif" fill="{ink}">{words}</text></svg>'
    )
    return _uri("svg+xml", drawing.encode())


def _uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
