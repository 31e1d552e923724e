"""Grading an answer with no model, where it plainly gives the key's value or another."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from agentic_evals.model.answers import Pair, Scale
from agentic_evals.model.colour import read_css
from agentic_evals.model.text import one_line, shorten
from agentic_evals.texts.answer_judge import Mark

_LONGEST_ANSWER = 40
"""In words. A longer one may say anything about the value that it holds."""
_LONGEST_BARE_ANSWER = 12
_QUALIFIES = re.compile(
    r"\b(not|no|never|cannot|neither|nor|or|but|however|although|unless|except|if|when|depends?"
    r"|maybe|might|may|could|perhaps|probably|possibly|unsure|unknown|about|around|roughly"
    r"|approximately|least|most|than|over|under|above|below|up to|between|instead|was|were"
    r"|previously|formerly|deprecated|used to|avoid|wrong|incorrect|half|twice|double|hundred"
    r"|thousand|million|dozen)\b|n['’]t\b|[?<>≤≥~]",
    re.IGNORECASE,
)
_TAKES_BACK = re.compile(
    r"\b(but|however|although|though|unless|except|if|only|depends?|sometimes|actually|yes|no)\b|\?",
    re.IGNORECASE,
)
_COLOUR = re.compile(
    r"#(?:[\da-f]{8}|[\da-f]{6}|[\da-f]{3,4})\b|\b(?:rgba?|hsla?|oklch|oklab)\([^()]*\)", re.I
)
_NUMBER = re.compile(
    r"(?<![\w.,#/:-])(?P<currency>[$€£])?(?P<value>[-−]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?)"
    r"(?: ?(?P<unit>%|:1\b|(?:px|pixels?|r?em|pt|dp|ms|milliseconds?|s|seconds?)\b))?"
    r"(?![\w-]|[.,:/]\d)",
    re.IGNORECASE,
)
_UNITS = {"pixel": "px", "millisecond": "ms", "second": "s"}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NAME = re.compile(r"[\w@$./-]+(?: [\w./-]+){0,2}")
_PROPER = re.compile(r"[A-Z]\w*(?: [A-Z\d]\w*)*|\S*\w[-_./]\w\S*|[a-z]+[A-Z]\w*")
_BEFORE_A_NAME = re.compile(r".*\b(?:is|are|uses?|called|named):? (?:the )?", re.IGNORECASE)
_NO_NAME = re.compile(r"none|nothing|null|undefined|error|sorry|n/a|tbd|yes|true|false", re.I)


class _Said(NamedTuple):
    value: str
    agrees: bool


def mark_by_rule(pair: Pair, scale: Scale) -> Mark | None:
    """None if only a judge can tell."""
    key, answer = _plain(pair.expected), _plain(pair.answer)
    if len(answer.split()) > _LONGEST_ANSWER or not (said := _rule_for(key)(key, answer, pair)):
        return None
    if said.agrees:
        return Mark(scale.top, f"By rule: it gives {said.value}, as the key does.")
    return Mark(0, f"By rule: it gives {said.value}, and the key has {shorten(key, 60)}.")


def _rule_for(key: str) -> Callable[[str, str, Pair], _Said | None]:
    if key.lower() in ("yes", "no"):
        return _yes_or_no
    if _COLOUR.fullmatch(key):
        return _colour
    return _number if _NUMBER.fullmatch(_with_digits(key)) else _name


def _plain(text: str) -> str:
    return one_line(re.sub(r'[`*"“”]', "", text)).removesuffix(".").strip()


def _yes_or_no(key: str, answer: str, _: Pair) -> _Said | None:
    found = re.fullmatch(r"(yes|no)(?:\s*[.,;:!–—]\s*|\s+-\s+|$)(.*)", answer, re.IGNORECASE)
    if not found or _TAKES_BACK.search(found[2]):
        return None
    return _Said(found[1].lower(), found[1].lower() == key.lower())


def _colour(key: str, answer: str, pair: Pair) -> _Said | None:
    wanted, asked = read_css(key), set(map(read_css, _COLOUR.findall(pair.question)))
    codes = {read_css(code): code for code in _COLOUR.findall(answer)}
    # A colour's name is too vague to be wrong.
    if not codes:
        return _Said(answer, True) if wanted and read_css(answer) == wanted else None
    if (
        len(codes) > 1
        or None in (wanted, *codes)
        or asked & codes.keys()
        or _is_qualified(answer, pair)
    ):
        return None
    [(given, code)] = codes.items()
    # Two notations of one colour may round differently.
    if given != wanted and (code[0], key[0]) != ("#", "#"):
        return None
    return _Said(code, given == wanted)


def _number(key: str, answer: str, pair: Pair) -> _Said | None:
    [wanted] = _amounts(key)
    asked = _amounts(pair.question)
    given = {amount: text for amount, text in _amounts(answer).items() if amount not in asked}
    if len(given) != 1 or wanted in asked or _is_qualified(answer, pair):
        return None
    [((value, unit), text)] = given.items()
    is_bare = len(answer.split()) <= _LONGEST_BARE_ANSWER
    if unit and unit == wanted[1]:
        return _Said(text, value == wanted[0])
    if (unit and wanted[1]) or not is_bare:
        return None
    # With a unit on one side only, another number may be the same amount.
    return _Said(text, value == wanted[0]) if value == wanted[0] or unit == wanted[1] else None


def _amounts(text: str) -> dict[tuple[Decimal, str], str]:
    amounts = {}
    for found in _NUMBER.finditer(_with_digits(text)):
        unit = (found["currency"] or found["unit"] or "").lower()
        value = Decimal(found["value"].replace(",", "").replace("−", "-"))
        amounts[value, _UNITS.get(unit.removesuffix("s"), unit)] = found[0]
    return amounts


def _with_digits(text: str) -> str:
    """The word one is as often a pronoun, so it counts only alone."""
    words = "|".join(word for word in _COUNTS if word != "one" or text.lower() == "one")
    pattern = rf"(?i)(?<![\w-])({words})(?![\w-])"
    return re.sub(pattern, lambda found: str(_COUNTS.index(found[0].lower())), text)


def _name(key: str, answer: str, pair: Pair) -> _Said | None:
    if not _NAME.fullmatch(key):
        return None
    if answer.casefold() == key.casefold():
        return _Said(answer, True)
    given = _BEFORE_A_NAME.sub("", answer, count=1)
    if len(answer.split()) > _LONGEST_BARE_ANSWER or _is_qualified(answer, pair):
        return None
    if given.casefold() == key.casefold():
        return _Said(given, True)
    # Ordinary words have synonyms, and a name may be shortened or spelt out.
    are_names = all(
        _PROPER.fullmatch(name) and not _NO_NAME.fullmatch(name) for name in (key, given)
    )
    if not (are_names and _NAME.fullmatch(given)) or _are_akin(key, given):
        return None
    return _Said(given, False)


def _are_akin(one: str, other: str) -> bool:
    first, second = sorted(
        (re.sub(r"[\W_]", "", name.casefold()) for name in (one, other)), key=len
    )
    letters = iter(second)
    return all(letter in letters for letter in first)


def _is_qualified(answer: str, pair: Pair) -> bool:
    """By a word that it has not merely taken over from the question."""
    asked = {found[0].lower() for found in _QUALIFIES.finditer(pair.question)} - {"?", "or", "not"}
    return any(found[0].lower() not in asked for found in _QUALIFIES.finditer(answer))
