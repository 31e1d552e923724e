"""Declared language and direction, held against the text itself."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.prose import is_filler
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_exposed

_WHY = "A screen reader pronounces the text by the rules of another language, past understanding."

OF_PAGE = Rule(
    id="page-language-wrong",
    title="The page declares the wrong language",
    why=_WHY,
    severity="serious",
    wcag=("3.1.1",),
    test="Two thirds of the text that takes its language from <html> is clearly in one other "
    "language. Sixty languages are known, and close relatives are not told apart.",
)
OF_PART = Rule(
    id="passage-language-wrong",
    title="Passages are not marked with their language",
    why=_WHY,
    severity="moderate",
    wcag=("3.1.2",),
    level="AA",
    test="Six words or more are clearly in another language than the declared one. Names, code and "
    "lorem ipsum are exempt.",
)
DIRECTION = Rule(
    id="text-direction-wrong",
    title="Text runs in the wrong direction",
    why="Its punctuation, numbers and foreign words land in the wrong places.",
    severity="moderate",
    wcag=("1.3.2",),
    test="A passage of three words or more in a right-to-left script is laid out left to right. "
    "With no closing punctuation, figure or Latin word to misplace, it is advice.",
)

_RELATIVES = (
    {"no", "nb", "nn", "da", "sv"},
    {"hr", "sr", "bs", "sl"},
    {"ms", "id"},
    {"cs", "sk"},
    {"hi", "mr"},
    {"tl", "fil"},
    {"he", "iw"},
    {"ja", "zh"},
)
_FEWEST_WORDS = 6
_CLEAR_LEAD = 1.5
"""How many times the declared language's score another must reach."""
_LOWEST_SCORE = 0.25
"""A language that the detector does not know scores a little as some other."""


@dataclass(frozen=True)
class _Piece:
    passage: Passage
    declarer: Element
    text: str

    @property
    def declared(self) -> str:
        return self.declarer.attributes["lang"].partition("-")[0].strip().lower()


@measured(
    agent="content-copy",
    needs=[PASSAGES],
    rules=[OF_PAGE, OF_PART, DIRECTION],
    depth=Depth.FULL,
    viewports="widest",
)
def language(view: View) -> Iterator[Observation]:
    """Text that is not in its declared language or direction."""
    passages = [each for each in view[PASSAGES].all if is_exposed(each.element)]
    for passage in passages:
        yield from _direction(passage)
    pieces = [
        _Piece(passage, declarer, text)
        for passage in passages
        for declarer, text in passage.prose
        if declarer and _is_language(text)
    ]
    found = {piece: _other_language(piece) for piece in pieces}
    of_page = [piece for piece in found if piece.declarer.tag == "html"]
    shares: Counter[str | None] = Counter()
    for piece in of_page:
        shares[found[piece]] += len(piece.text)
    main, length = shares.most_common(1)[0] if shares else (None, 0)
    is_most_passages = sum(found[piece] == main for piece in of_page) > len(of_page) / 2
    is_page_wrong = bool(main) and is_most_passages and length >= shares.total() * 2 / 3
    if is_page_wrong:
        yield Observation(
            rule=OF_PAGE,
            element=of_page[0].declarer,
            detail=f'It declares "{of_page[0].declared}", and {length / shares.total():.0%} of its '
            f'text is in "{main}".',
            fix=f'Set lang="{main}" on <html>.',
        )
    for piece, other in found.items():
        if other and not (is_page_wrong and piece.declarer.tag == "html"):
            yield _of_part(piece, other)


def _of_part(piece: _Piece, other: str) -> Observation:
    element = piece.passage.element
    element = piece.declarer if element in piece.declarer.ancestors() else element
    return Observation(
        rule=OF_PART,
        element=element,
        detail=f'"{shorten(piece.text, 60)}" is in "{other}", and is declared as '
        f'"{piece.declared}".',
        fix=f'Set lang="{other}" on {element.label}.',
    )


def _is_language(text: str) -> bool:
    """Enough of it, and in sentences rather than names."""
    if sum(unicodedata.east_asian_width(letter) == "W" and letter.isalpha() for letter in text) > 8:
        return True
    words = [word for word in text.split() if word.strip(".,;:!?\"'“”«»„¿¡()").isalpha()]
    uncapitalised = sum(not word[0].isupper() for word in words)
    return len(words) >= _FEWEST_WORDS and uncapitalised > len(words) / 3 and not is_filler(text)


@cache
def _detector() -> Any:
    # Its tables take 50 MB, which a quick scan should not pay for.
    from eld import LanguageDetector

    return LanguageDetector()


@cache
def _known() -> set[str]:
    from eld.languageData import languageData

    return set(languageData.lang_codes.values())


def _other_language(piece: _Piece) -> str | None:
    alike = next((group for group in _RELATIVES if piece.declared in group), {piece.declared})
    result = _detector().detect(piece.text)
    if not alike & _known() or not result.is_reliable() or result.language in alike:
        return None
    scores = result.scores()
    own = max(scores.get(code, 0) for code in alike)
    is_clear = scores[result.language] >= max(own * _CLEAR_LEAD, _LOWEST_SCORE)
    return str(result.language) if is_clear else None


def _direction(passage: Passage) -> Iterator[Observation]:
    element, text = passage.element, passage.text
    if text.isascii() or element.style.get("direction") == "rtl" or passage.finds_direction:
        return
    kinds = Counter(unicodedata.bidirectional(letter) for letter in text)
    if kinds["R"] + kinds["AL"] > kinds["L"] * 2 and len(passage.words) >= 3:
        is_misplaced = kinds["L"] or kinds["EN"] or text.endswith((".", "!", "?", ":"))
        yield Observation(
            rule=DIRECTION,
            element=element,
            verdict="violation" if is_misplaced else "advice",
            detail="Its script runs right to left, and its direction is ltr.",
            fix=f'Set dir="rtl" on {element.label}, or on <html> if the whole page runs that way.',
        )
