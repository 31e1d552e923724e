"""Turning a terminal's cells into a PNG, by way of the browser."""

import html
from pathlib import Path

from playwright.async_api import async_playwright
from rich.cells import cell_len
from rich.segment import Segment

from agentic_evals.browser import find, flags

CELL_WIDTH, CELL_HEIGHT = 9, 18

# Box-drawing characters leave gaps between the lines of most fonts, so they are drawn as shapes.
_STROKES = {"─": (1, "lr"), "│": (1, "ud"), "━": (2, "lr"), "┃": (2, "ud")}
_STROKES |= {"╭": (1, "rd"), "╮": (1, "ld"), "╰": (1, "ru"), "╯": (1, "lu")}
_STROKES |= {"┏": (2, "rd"), "┓": (2, "ld"), "┗": (2, "ru"), "┛": (2, "lu")}


def svg_of(lines: list[list[Segment]]) -> str:
    grounds, marks = [], []
    for row, line in enumerate(lines):
        x, y = 0, row * CELL_HEIGHT
        for text, style, _ in line:
            ink = style.color.get_truecolor().hex if style and style.color else "#ddd"
            ground = style.bgcolor.get_truecolor().hex if style and style.bgcolor else "#111"
            if style and style.reverse:
                ink, ground = ground, ink
            grounds.append(_rectangle(x, y, cell_len(text) * CELL_WIDTH, CELL_HEIGHT, ground))
            for character in text:
                marks.append(_mark(character, x, y, ink, style))
                x += cell_len(character) * CELL_WIDTH
    width = max(sum(cell_len(segment.text) for segment in line) for line in lines) * CELL_WIDTH
    return (
        f'<svg width="{width}" height="{len(lines) * CELL_HEIGHT}" font-size="14.5" '
        f'font-family="DejaVu Sans Mono, Menlo, monospace">{"".join(grounds + marks)}</svg>'
    )


async def save_pngs(pictures: dict[Path, str], scale: float = 2) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find.candidates()[0], args=flags.flags(True, "http://127.0.0.1:9")
        )
        page = await browser.new_page(device_scale_factor=scale)
        for path, svg in pictures.items():
            await page.set_content(svg)
            await page.locator("svg").screenshot(path=path)
        await browser.close()


def _mark(character, x, y, ink, style):
    if character in _STROKES:
        weight, arms = _STROKES[character]
        middle_x, middle_y = x + 4.5, y + 9.5
        ends = {
            "l": f"{x} {middle_y}",
            "r": f"{x + CELL_WIDTH} {middle_y}",
            "u": f"{middle_x} {y}",
            "d": f"{middle_x} {y + CELL_HEIGHT}",
        }
        bend = "Q" if character in "╭╮╰╯" else "L"
        path = f"M{ends[arms[0]]} {bend}{middle_x} {middle_y} {ends[arms[1]]}"
        return f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{weight}"/>'
    if character == " ":
        return ""
    bold = ' font-weight="bold"' if style and style.bold else ""
    strike = ' text-decoration="line-through"' if style and style.strike else ""
    return f'<text x="{x}" y="{y + 14}" fill="{ink}"{bold}{strike}>{html.escape(character)}</text>'


def _rectangle(x, y, width, height, fill):
    size = f'x="{x}" y="{y}" width="{width}" height="{height}"'
    return f'<rect {size} fill="{fill}" shape-rendering="crispEdges"/>'
