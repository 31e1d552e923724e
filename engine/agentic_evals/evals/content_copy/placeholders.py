"""Text that stands in for the real thing: file names as alternatives, default titles, leftovers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import fields_of
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.prose import is_code
from agentic_evals.model.semantics import is_control, is_decoration
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_exposed
from agentic_evals.model.words import phrases

USELESS_ALT = Rule(
    id="alt-placeholder",
    title="Alternative text says nothing about its image",
    why="People who use a screen reader hear a file name, and miss what the image shows.",
    severity="serious",
    wcag=("1.1.1",),
    test="The alt is a file name with or without its ending, a camera's number, or only a word "
    "such as image, chart or spacer. One that three different images share is advice.",
)
DEFAULT_TITLE = Rule(
    id="title-placeholder",
    title="The page still has a default title",
    why="The title is the first thing announced, and names the tab and the bookmark.",
    severity="moderate",
    wcag=("2.4.2",),
    test="The title is a file name, or what an editor or a project template puts there.",
)
FRAME_TITLE = Rule(
    id="frame-title-placeholder",
    title="Frames have titles that say nothing",
    why="People who use a screen reader must enter a frame to learn what it is.",
    severity="moderate",
    wcag=("4.1.2", "2.4.1"),
    test="A frame's title is a file name, or only a word such as frame or untitled.",
)
USELESS_NAME = Rule(
    id="name-placeholder",
    title="Controls have names that say nothing",
    why='A screen reader says "button, button" or reads out code, and never what the control does.',
    severity="serious",
    wcag=("2.4.6", "4.1.2"),
    test="A button's or a field's name is not the text that it shows, and is only a word such as "
    "button, icon or field. The ligature of an icon font, such as more_vert, counts too. Another "
    "identifier is advice.",
)
LEFTOVER = Rule(
    id="leaked-value",
    title="The page shows a raw value or a template key",
    why="People see the workings of the program instead of what it meant to tell them.",
    severity="serious",
    test="Visible text has [object Object], Invalid Date, an unfilled {{key}} or a key such as "
    "cart.empty.title, or has undefined, NaN or null where a value belongs. Code samples are "
    "exempt, and in long prose it is unsure.",
)
FILLER = Rule(
    id="filler-text",
    title="The page shows filler text",
    why="Filler tells people that the page is unfinished, and tells them nothing else.",
    severity="minor",
    test="Visible text has lorem ipsum. Always advice.",
)

_NO_WORDS = re.compile(
    r"\S+\.(png|jpe?g|gif|svg|webp|avif|bmp|tiff?)|(img|dscn?|pxl)[_-]?\d{3,}\S*"
    r"|undefined|null|[.…_-]+",
    re.IGNORECASE,
)
"""A file's name, a camera's number or a program's leftover, in any language."""
_LEAK = re.compile(
    r"\[object Object\]|\bInvalid Date\b|\{\{\s*[\w.$-]+\s*\}\}|\$\{[\w.]+\}|translation missing: "
    r"|^(undefined|NaN)$|[$€£¥]\s?(undefined|NaN|null)\b|\b(undefined|NaN)\s?[%€]"
    r"|^[\w ]{1,24}[:,] (undefined|NaN|null)[.!]?$|\bundefined undefined\b"
    r"|^(undefined|NaN) \w+( ago| left)?$"
    r"|^[a-z]{3,}(\.[a-z]\w+)*\.(title|label|heading|placeholder|description|button|cta|message)$"
)
_IDENTIFIER = re.compile(r"[a-z]+(_[a-z0-9]+)+|(icon|btn|fa|mdi)(-[a-z0-9]+)+")
_WIDEST_BULLET = 32
_LONG_PROSE = 100
_VALUE_TAGS = ("span", "div", "p", "dd", "output")


@measured(
    agent="content-copy",
    needs=[DOM],
    rules=[USELESS_ALT, DEFAULT_TITLE, FRAME_TITLE, USELESS_NAME, LEFTOVER, FILLER],
    depth=Depth.FULL,
)
def placeholders(view: View) -> Iterator[Observation]:
    """File names as alt text, default titles, and leftovers such as undefined."""
    captions = {field.element: field.caption for field in fields_of(view[DOM])}
    sources = defaultdict(set)
    for image in view[DOM].elements:
        if image.tag == "img" and (alt := image.attributes.get("alt", "").strip()):
            sources[alt].add(image.attributes.get("src"))
    for element in view[DOM].elements:
        if is_control(element) and element.name and is_exposed(element):
            yield from _name(element, captions)
        if element.tag == "title" and element.parent in view[DOM].root.children:
            yield from _title(element)
        elif element.tag == "iframe" and is_exposed(element):
            yield from _frame_title(element)
        elif "alt" in element.attributes:
            yield from _alternative(element, len(sources[element.attributes["alt"].strip()]))
        elif element.own_text and element.visible:
            yield from _text(element)


def _title(element: Element) -> Iterator[Observation]:
    if phrases("default_title", element).fullmatch(element.own_text):
        yield Observation(
            rule=DEFAULT_TITLE,
            element=element,
            detail=f'The title is "{element.own_text}"; it needs to say what the page is.',
            fix="Replace the text of <title> with the name of this page, then of the site.",
        )


def _frame_title(frame: Element) -> Iterator[Observation]:
    title = frame.name
    if phrases("empty_frame_title", frame).fullmatch(title):
        yield Observation(
            rule=FRAME_TITLE,
            element=frame,
            detail=f'Its title is "{title}"; it needs to say what the frame holds.',
            fix=f"Name the content of {frame.label} in its title.",
        )


def _name(control: Element, captions: dict[Element, str]) -> Iterator[Observation]:
    name, parts = control.name, (control, *control.descendants())
    is_identifier = _IDENTIFIER.fullmatch(name)
    is_ligature = is_identifier and any(_is_drawn_as_icon(part, name) for part in parts)
    shown = " ".join([control.text, captions.get(control, ""), control.attributes.get("value", "")])
    is_shown = name.lower() in shown.lower() or name == control.attributes.get("placeholder")
    # An image's own alt is judged as such.
    if (is_shown and not is_ligature) or any(part.attributes.get("alt") == name for part in parts):
        return
    is_empty = is_ligature or phrases("empty_name", control).fullmatch(name)
    if is_empty or is_identifier:
        yield Observation(
            rule=USELESS_NAME,
            element=control,
            verdict="violation" if is_empty else "advice",
            detail=f'Its whole name is "{name}"; it needs to say what it is for.',
            fix=f"Say what {control.label} is for in its aria-label.",
        )


def _is_drawn_as_icon(element: Element, word: str) -> bool:
    """An icon font draws a whole word as one square glyph."""
    return element.own_text == word and 0 < element.box.width <= 1.5 * element.pixels("font-size")


def _alternative(element: Element, sharers: int) -> Iterator[Observation]:
    alt = element.attributes["alt"].strip()
    is_overridden = element.attributes.keys() & {"aria-label", "aria-labelledby"}
    is_stem = re.fullmatch(r"\w+([_-]\w+)+", alt) and f"{alt}." in element.attributes.get("src", "")
    is_useless = _NO_WORDS.fullmatch(alt) or phrases("empty_alt", element).fullmatch(alt) or is_stem
    if (
        (is_useless or sharers >= 3)
        and not (is_overridden or is_decoration(element))
        and is_exposed(element)
    ):
        is_bullet = alt == "-" and element.box.width <= _WIDEST_BULLET
        shared = "" if is_useless else f", as on {sharers} different images"
        yield Observation(
            rule=USELESS_ALT,
            element=element,
            verdict="violation" if is_useless and not is_bullet else "advice",
            title="" if is_useless else "Different images have the same alternative text",
            detail=f'Its alt is "{shorten(alt, 80)}"{shared}; it needs to say what this one shows.',
            fix=f'Describe {element.label} in its alt, or set alt="" if it is decoration.',
        )


def _text(element: Element) -> Iterator[Observation]:
    leak = _LEAK.search(element.own_text)
    if leak and not is_code(element):
        # Prose, a link or a heading may be about such a value rather than show one.
        is_bare = element.own_text in ("undefined", "NaN") and element.tag not in _VALUE_TAGS
        is_topic = is_bare or len(element.own_text) > _LONG_PROSE
        yield Observation(
            rule=LEFTOVER,
            element=element,
            verdict="unsure" if is_topic else "violation",
            title="To check: text that looks like a raw value" if is_topic else "",
            detail=f'It shows "{leak[0]}" where a real value belongs.',
            fix=f"Supply the value that {element.label} is meant to show, or a fallback for it.",
        )
    elif "lorem ipsum" in element.own_text.lower():
        yield Observation(
            rule=FILLER,
            element=element,
            verdict="advice",
            detail="It has lorem ipsum instead of real text.",
            fix=f"Write the real text of {element.label}, or remove it.",
        )
