"""Characters that are used for how they look, and that a screen reader takes at their word."""

import re
import unicodedata
from collections.abc import Iterator

from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.prose import is_code
from agentic_evals.model.semantics import closest
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_exposed

SPACED = Rule(
    id="word-spaced-out",
    title="Words are spaced out with real spaces",
    why="A screen reader spells the word, and a search does not find it.",
    severity="moderate",
    wcag=("1.3.2",),
    test="Four or more single letters, with a vowel and not in alphabetical order, follow one "
    "another with spaces between them.",
)
LOOK_ALIKE = Rule(
    id="look-alike-letters",
    title="Words are written in look-alike characters",
    why="A screen reader reads them as symbols of mathematics or of another alphabet, or skips "
    "them.",
    severity="moderate",
    wcag=("1.1.1",),
    test="A word of four letters or more is set in mathematical letters, or mixes Latin with "
    "Cyrillic ones.",
)
ART = Rule(
    id="text-art",
    title="Pictures are drawn with characters",
    why="A screen reader reads out every stroke, and never what is drawn.",
    severity="moderate",
    wcag=("1.1.1",),
    test="Three lines or more, outside code, are over two thirds symbols, with no image role.",
)

_LETTER = "[A-Za-zÀ-ÖØ-öø-žА-я]"
_VOWELS = frozenset("aeiouаеиоуыэюя")
_SPACED = re.compile(rf"(?<![^\s(\"“*])(?:{_LETTER}\s{{1,3}}){{3,}}{_LETTER}(?!\w)")
_MATHEMATICAL = re.compile("[\U0001d400-\U0001d6a3\u24b6-\u24e9]{4,}")
_MIXED = re.compile(r"\b(?=\w*[A-Za-z])(?=\w*[\u0400-\u04ff])[^\W\d_]{4,}\b")


@measured(
    agent="content-copy",
    needs=[PASSAGES],
    rules=[SPACED, LOOK_ALIKE, ART],
    depth=Depth.FULL,
    viewports="widest",
)
def lettering(view: View) -> Iterator[Observation]:
    """Spaced-out words, look-alike letters and pictures made of characters."""
    for passage in view[PASSAGES].all:
        element = passage.element
        if (
            not is_exposed(element)
            or closest(element, {"img"})
            or "aria-label" in element.attributes
        ):
            continue
        if _is_art(passage):
            yield Observation(
                rule=ART,
                element=element,
                detail=f"{passage.lines} lines of symbols have no text alternative.",
                fix=f'Give {element.label} role="img" and an aria-label that says what it shows.',
            )
        elif not is_code(element):
            yield from _in_words(passage)


def _is_art(passage: Passage) -> bool:
    marks = "".join(passage.text.split())
    is_symbols = len(marks) >= 15 and sum(map(str.isalnum, marks)) < len(marks) / 3
    is_program = closest(passage.element, {"code", "samp"}) or passage.element.children
    return passage.text.count("\n") >= 2 and is_symbols and not is_program


def _spaced_word(passage: Passage) -> str | None:
    """Letters that each have an element of their own are keys, or the links of an index."""
    parts = (passage.element, *passage.element.descendants())
    singles = {part.own_text for part in parts if len(part.own_text) == 1}
    for spaced in _SPACED.finditer("".join(piece for _, piece in passage.prose)):
        letters = spaced[0].lower().split()
        is_word = _VOWELS.intersection(letters) and letters != sorted(letters)
        if is_word and not singles.issuperset(spaced[0].split()):
            return " ".join(spaced[0].split())
    return None


def _in_words(passage: Passage) -> Iterator[Observation]:
    element = passage.element
    if spaced := _spaced_word(passage):
        yield Observation(
            rule=SPACED,
            element=element,
            detail=f'It has "{shorten(spaced, 60)}"; a word needs to be written as one.',
            fix=f"Remove the spaces within the words of {element.label}; use letter-spacing.",
        )
    if odd := _MATHEMATICAL.search(passage.text) or _MIXED.search(passage.text):
        names = (unicodedata.name(letter, "") for letter in odd[0] if not letter.isascii())
        yield Observation(
            rule=LOOK_ALIKE,
            element=element,
            detail=f'"{odd[0]}" holds the character {next(names)}.',
            fix=f"Write {element.label} in ordinary letters, and style them with CSS.",
        )
