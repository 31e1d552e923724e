"""Holding a judge's claim against the page: its element, its quotation and its figures."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agentic_evals.judging.outline import Cited, Outline
from agentic_evals.judging.page_judge import Claim, Measure
from agentic_evals.model.colour import contrast, distance, from_css, required_contrast, shown_ratio
from agentic_evals.model.semantics import is_control
from agentic_evals.model.text import some_of

_NEAR_COLOUR = 24
"""In any channel. A colour that is read off a screenshot is never exact."""
_MAX_TEXTS = 200
_TOLERANCES = {"width": (2, 0.1), "height": (2, 0.1), "font-size": (1, 0), "contrast": (0.2, 0.1)}
"""The least, and as a share of the measured value."""
_WORDED = ("alt", "aria-label", "title", "placeholder", "value")

_FIGURE = r"(\d+(?:\.\d+)?)"
_IN_PROSE: tuple[tuple[tuple[Measure, ...], re.Pattern[str]], ...] = (
    (("contrast",), re.compile(rf"\b{_FIGURE} ?(?::|to) ?1\b(?![.:]\d)")),
    (
        ("width", "height"),
        re.compile(rf"\b{_FIGURE} ?(?:px)? ?(?:x|×|by) ?{_FIGURE} ?(?:px|pixels)"),
    ),
    (("font-size",), re.compile(rf"\b{_FIGURE} ?px (?:text|font|type)\b")),
    (
        ("font-size",),
        re.compile(
            rf"\b(?:font[ -]size|text) (?:is |of |at )?(?:only |just )?{_FIGURE} ?px"
            r"(?! (?:wide|tall|high|long|from|away|below|above))"
        ),
    ),
    (("text-colour", "background-colour"), re.compile(r"(#[0-9a-f]{3,6})\b on (#[0-9a-f]{3,6})\b")),
)
# A figure beside these words is what the judge asks for, and not what it claims to see.
_WANTED_BEFORE = re.compile(
    r"\b(below|under|than|least|minimum|needs?|requir\w+|recommend\w+|should|meets?|reach\w*|short"
    r"|fail\w*|miss\w*|wcag|aa|aaa)\b[^.,;\d]{0,24}$"
)
_WANTED_AFTER = re.compile(r"^[^.,;\d]{0,18}\b(minimum|requir\w+|threshold|recommend\w+|needed)")
_SAYS = re.compile(
    r"\b(?:says|reads|labell?ed|titled|headed|states)\W{1,3}?[\"“']([^\"”]{3,}?)[\"”'](?!\w)"
)
_FAINT = re.compile(
    r"\b(low|poor|weak|insufficient|inadequate|not enough|too little|lacks?|fails?)\b[\w -]{0,20}"
    r"contrast|contrast\b[\w -]{0,20}\b(low|poor|weak|insufficient|inadequate|below|fails)\b"
)
_OF_TYPE = re.compile(
    r"(size|weight|scale|typographic) contrast|contrast (in|of) (size|weight|scale)"
)
_OF_PARTS = re.compile(r"border|outline|icon|edge|boundar|placeholder")
_OF_FILLS = re.compile(r"against the \w* ?page|surround|blend|stands? out|fill")
_DENIED = r"\b(no|not|nothing|never|should|would|lacks?|without|missing|instead)\b|n't\b"


@dataclass
class Grounds:
    cited: Cited | None
    borne_out: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    refuted: list[str] = field(default_factory=list)

    @property
    def account(self) -> str:
        if self.refuted:
            return " ".join(self.refuted)
        return " ".join(
            ["The element is on the page and visible.", *self.borne_out, *self.unchecked]
        )


def ground(claim: Claim, outline: Outline) -> Grounds:
    cited = outline.find(claim.ref)
    if not cited:
        cites = f"{claim.ref}, which is not on the page" if claim.ref else "no element"
        return Grounds(None, refuted=[f"It cites {cites}."])
    if not cited.view.is_visible(cited.element):
        return Grounds(cited, refuted=[f"It cites {cited.element.label}, which is not visible."])
    grounds = Grounds(cited)
    prose = f"{claim.title}. {claim.problem}".lower()
    # Only the contrast of text is measured, so a claim about a border or a fill is not refuted.
    is_of_fill = is_control(cited.element) and _OF_FILLS.search(prose)
    is_of_text = not (is_of_fill or _OF_PARTS.search(prose))
    _check_quotations(claim, cited, grounds)
    figures = [(measurement.of, measurement.value.lower()) for measurement in claim.measurements]
    declared = {measure for measure, _ in figures}
    figures += [
        (measure, value) for measure, value in _figures_in(prose) if measure not in declared
    ]
    for measure, value in dict.fromkeys(figures):
        _check_figure(measure, value, cited, grounds, measure != "contrast" or is_of_text)
    if _FAINT.search(prose) and not (_OF_TYPE.search(prose) or grounds.refuted):
        _check_faintness(cited, grounds, is_of_text)
    return grounds


def _check_quotations(claim: Claim, cited: Cited, grounds: Grounds) -> None:
    view, element = cited.view, cited.element
    page = Cited(view, view.dom.root)
    if _plain(claim.quote):
        if _has_words(cited, claim.quote):
            grounds.borne_out.append(f'"{claim.quote}" is there.')
        elif _has_words(page, claim.quote):
            grounds.refuted.append(f'It quotes "{claim.quote}", which is not in {element.label}.')
        else:
            grounds.refuted.append(f'It quotes "{claim.quote}", which is not on the page.')
    for words in _SAYS.findall(claim.problem):
        is_denied = re.search(rf"(?:{_DENIED})[^.]*{re.escape(words)}", claim.problem, re.I)
        if not (is_denied or grounds.refuted or _has_words(page, words)):
            grounds.refuted.append(f'It quotes "{words}", which is not on the page.')


def _has_words(cited: Cited, quotation: str) -> bool:
    view, element = cited.view, cited.element
    texts = [view.text_of(element), element.text if element.tag != "html" else ""]
    for part in view.within(element):
        texts += [part.attributes.get(name, "") for name in _WORDED]
        texts += [part.name] if is_control(part) else []
        texts += [view.fields[part].name] if part in view.fields else []
        texts += [inner.text for inner in part.descendants()] if part.tag == "select" else []
    if element.tag in ("html", "body"):
        texts += [other.text for other in view.dom.elements if other.tag == "title"]
    whole = " ".join(map(_plain, texts))
    return all(_plain(piece) in whole for piece in re.split(r"…|\.\.\.", quotation))


def _plain(text: str) -> str:
    """Letters, and whole numbers. The edges of elements make spaces that are not on screen."""
    pieces = re.findall(r"(\d+(?:[.,]\d+)*)|([^\W\d_]+)", unicodedata.normalize("NFKC", text))
    return "".join(f"<{number}>" if number else word.casefold() for number, word in pieces)


def _figures_in(prose: str) -> Iterator[tuple[Measure, str]]:
    """The first of each kind. A later one is usually that of something it is compared with."""
    for measures, pattern in _IN_PROSE:
        if measures == ("contrast",) and "contrast" not in prose:
            continue
        for found in pattern.finditer(prose):
            before, after = prose[: found.start()], prose[found.end() :]
            if not (_WANTED_BEFORE.search(before) or _WANTED_AFTER.search(after)):
                yield from zip(measures, found.groups(), strict=True)
                break


def _check_figure(
    measure: Measure, value: str, cited: Cited, grounds: Grounds, is_refutable: bool
) -> None:
    name = measure.replace("-", " ")
    measured, is_whole = _measured(measure, cited)
    verdicts = [_agrees(measure, value, each) for each in measured]
    unit = {"contrast": ":1", "text-colour": "", "background-colour": ""}.get(measure, " px")
    shown = [f"{each:.3g}{unit}" if measure == "contrast" else f"{each}{unit}" for each in measured]
    if any(verdicts):
        grounds.borne_out.append(f"Its {name} is {shown[verdicts.index(True)]}, as claimed.")
    elif is_refutable and measured and is_whole and None not in verdicts:
        grounds.refuted.append(f"It claims a {name} of {value}; we measure {some_of(shown)}.")
    else:
        grounds.unchecked.append(f"Its claim of a {name} of {value} could not be measured.")


def _measured(measure: Measure, cited: Cited) -> tuple[Sequence[float | str], bool]:
    """The values in an element, and whether all of it could be measured."""
    view, element = cited.view, cited.element
    if measure in ("width", "height"):
        return [round(getattr(element.box, measure))], True
    texts = [part for part in view.within(element) if part.own_text or is_control(part)]
    if measure == "font-size":
        return [round(text.pixels("font-size")) for text in texts], True
    found = [view.colours_of(part) for part in texts[:_MAX_TEXTS]]
    pairs = [pair for pair in found if pair]
    is_whole = len(pairs) == len(texts)
    if measure == "contrast":
        return [contrast(*pair) for pair in pairs], is_whole
    if measure == "text-colour":
        return [text for text, _ in pairs], is_whole
    own = from_css(element.style.get("background-color", ""))
    return [*filter(None, [own]), *(background for _, background in pairs)], is_whole


def _agrees(measure: Measure, claimed: str, measured: float | str) -> bool | None:
    """None if the claim is in no form that can be compared."""
    if isinstance(measured, str):
        if not (colour := from_css(claimed)):
            return None
        # A name such as "green" stands for many shades.
        return distance(colour, measured) <= _NEAR_COLOUR or (None if claimed.isalpha() else False)
    number = re.fullmatch(rf"\D*?{_FIGURE} ?(?:px|pixels|(?::|to) ?1)?", claimed)
    if not number:
        return None
    if re.match(r"<|under|below|less", claimed):
        return measured < float(number[1])
    least, share = _TOLERANCES[measure]
    return abs(float(number[1]) - measured) <= max(least, measured * share)


def _check_faintness(cited: Cited, grounds: Grounds, is_of_text: bool) -> None:
    """To call contrast low is a claim too, though it comes with no figure."""
    texts = [element for element in cited.view.within(cited.element) if element.own_text][
        :_MAX_TEXTS
    ]
    pairs = {text: pair for text in texts if (pair := cited.view.colours_of(text))}
    if any(contrast(*pair) < required_contrast(element) for element, pair in pairs.items()):
        grounds.borne_out.append("Its text is too faint, as claimed.")
    elif is_of_text and pairs and len(pairs) == len(texts):
        faintest = shown_ratio(*min(pairs.values(), key=lambda pair: contrast(*pair)))
        grounds.refuted.append(f"It calls the contrast low; we measure {faintest}, which passes.")
    else:
        grounds.unchecked.append("Its claim of low contrast could not be measured.")
