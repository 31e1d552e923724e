"""A picture as the escape codes of Kitty's graphics protocol, or of Sixel."""

import base64
import io
import re

from PIL import Image

_KITTY_CHUNK = 4096
_BAND = 6
"""The rows of pixels in one line of sixels."""
_AS_SIXEL = bytes((value + ord("?")) % 256 for value in range(256))
_RUN = re.compile(rb"(.)\1{3,}")


def kitty(image: Image.Image, number: int) -> str:
    """Draws at the cursor, in place of the picture with that number. It asks for no reply."""
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    data = base64.b64encode(png.getvalue()).decode()
    codes = [kitty_erase(number)]
    for start in range(0, len(data), _KITTY_CHUNK):
        end = start + _KITTY_CHUNK
        keys = "" if start else f"a=T,f=100,i={number},C=1,"
        codes.append(f"\x1b_G{keys}q=2,m={int(end < len(data))};{data[start:end]}\x1b\\")
    return "".join(codes)


def kitty_erase(number: int) -> str:
    return f"\x1b_Ga=d,d=I,i={number},q=2\x1b\\"


def sixel(image: Image.Image, colours: int) -> str:
    """Draws at the cursor. Text that is written over it erases it."""
    indexed = image.quantize(colours, Image.Quantize.FASTOCTREE)
    pixels, palette, (width, height) = indexed.tobytes(), indexed.getpalette() or [], image.size
    codes = [f'\x1bP0;1;0q"1;1;{width};{height}']
    for index in sorted(set(pixels)):
        red, green, blue = (round(part / 2.55) for part in palette[index * 3 : index * 3 + 3])
        codes.append(f"#{index};2;{red};{green};{blue}")
    bands = (pixels[top * width : (top + _BAND) * width] for top in range(0, height, _BAND))
    return "".join(codes) + "-".join(_band(band, width) for band in bands) + "\x1b\\"


def _band(pixels: bytes, width: int) -> str:
    """One pass for each colour. A row is one big integer, so that no loop goes over pixels."""
    passes = []
    for index in sorted(set(pixels)):
        has_colour = pixels.translate(bytes(index) + b"\1" + bytes(255 - index))
        columns = 0
        for row, start in enumerate(range(0, len(pixels), width)):
            columns |= int.from_bytes(has_colour[start : start + width]) << row
        sixels = columns.to_bytes(width).rstrip(b"\0").translate(_AS_SIXEL)
        packed = _RUN.sub(lambda run: b"!%d%b" % (len(run[0]), run[1]), sixels)
        passes.append(f"#{index}{packed.decode()}")
    return "$".join(passes)
