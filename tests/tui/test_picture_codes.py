import re

from PIL import Image

from agentic_evals_tui import picture_codes


def read_sixel(codes):
    """The colour of each pixel that is painted, as a terminal works it out."""
    palette, pixels, x, top, colour = {}, {}, 0, 0, None
    data = re.fullmatch(r'\x1bP0;1;0q"1;1;\d+;\d+(.*)\x1b\\', codes)[1]
    for found in re.finditer(r"#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?([?-~])|[$-]", data):
        if found[2]:
            palette[found[1]] = tuple(round(int(part) * 2.55) for part in found[2].split(";"))
        elif found[1]:
            colour = palette[found[1]]
        elif found[4]:
            bits, length = ord(found[4]) - ord("?"), int(found[3] or 1)
            rows = [top + row for row in range(6) if bits >> row & 1]
            pixels |= {(x + step, y): colour for step in range(length) for y in rows}
            x += length
        else:
            x, top = 0, top + (6 if found[0] == "-" else 0)
    return pixels


def test_sixels_give_back_every_pixel_and_no_more():
    image = Image.new("RGB", (23, 14), "white")
    image.paste("red", (3, 2, 19, 9))
    image.putpixel((22, 13), (0, 0, 255))
    expected = {(x, y): image.getpixel((x, y)) for x in range(23) for y in range(14)}
    assert read_sixel(picture_codes.sixel(image, 16)) == expected
