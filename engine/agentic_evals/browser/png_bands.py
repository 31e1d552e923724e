"""A large PNG, decoded a band of rows at a time. Whole, a page's picture takes up to 77 MB."""

import struct
import threading
from collections.abc import Iterator

from isal import isal_zlib as zlib
from PIL import Image

_PIXELS_IN_A_BAND = 200_000
_LARGE = 1_500_000
_PLAIN_RGB = bytes([8, 2, 0, 0, 0])
"""The end of the header that Chromium writes: three bytes a pixel, and no interlacing."""


class Bands:
    """It crops as a Pillow image does, and fastest from the top down."""

    def __init__(self, png: bytes, tallest_crop: int) -> None:
        self.width, self.height = _size(png)
        self._rows = max(1, _PIXELS_IN_A_BAND // self.width)
        self._most_kept = tallest_crop // self._rows + 2
        self._unread, self._inflater = b"".join(_data_of(png)), zlib.decompressobj()
        self._packed: list[bytes] = []
        self._latest: dict[int, Image.Image] = {}
        self._turn = threading.Lock()

    @staticmethod
    def suit(png: bytes) -> bool:
        width, height = _size(png)
        return png[24:29] == _PLAIN_RGB and width * height > _LARGE

    def crop(self, box: tuple[int, int, int, int]) -> Image.Image:
        left, top, right, bottom = box
        cropped = Image.new("RGB", (right - left, bottom - top))
        with self._turn:
            for number in range(top // self._rows, (bottom - 1) // self._rows + 1):
                while len(self._packed) <= number:
                    self._pack_next()
                cropped.paste(self._band(number), (-left, number * self._rows - 1 - top))
        return cropped

    def _pack_next(self) -> None:
        """A row is written as its difference from the one above, so a band begins with that one."""
        above = bytes(self.width * 3)
        if self._packed:
            last = self._band(len(self._packed) - 1)
            above = last.crop((0, self._rows, self.width, self._rows + 1)).tobytes()
        rows = self._inflater.decompress(self._unread, self._rows * (1 + len(above)))
        self._unread = self._inflater.unconsumed_tail
        self._packed.append(zlib.compress(b"\0" + above + rows, 1))

    def _band(self, number: int) -> Image.Image:
        size = self.width, 1 + min(self._rows, self.height - number * self._rows)
        band = self._latest.pop(number, None)
        self._latest[number] = band or Image.frombytes(
            "RGB", size, self._packed[number], "zip", "RGB"
        )
        if len(self._latest) > self._most_kept:
            del self._latest[next(iter(self._latest))]
        return self._latest[number]


def _size(png: bytes) -> tuple[int, int]:
    return struct.unpack_from(">2I", png, 16)


def _data_of(png: bytes) -> Iterator[bytes]:
    start = 8
    while start < len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind == b"IDAT":
            yield png[start + 8 : start + 8 + length]
        start += length + 12
