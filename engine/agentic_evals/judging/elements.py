"""The elements that a claim means: by their kind, by their words, or by where they stand."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.model.colour import alpha_of
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import is_field
from agentic_evals.model.semantics import closest, is_control, is_heading, is_link, rows_of
from agentic_evals.model.stable import digest

_WORDED = ("alt", "aria-label", "title", "placeholder", "value")
_LARGEST_ICON = 64
_ADDRESS = "@"


def _is_dressed_link(element: Element) -> bool:
    is_filled = alpha_of(element.style.get("background-color", "")) > 0
    return is_link(element) and (is_filled or element.pixels("border-bottom-width") > 0)


def is_icon(element: Element) -> bool:
    """A small picture, or an empty element that a font or a style draws one in."""
    is_drawn = element.tag in ("i", "span", "em") and not (element.text or element.children)
    is_small = 0 < max(element.box.width, element.box.height) <= _LARGEST_ICON
    return is_small and (is_drawn or element.tag in ("svg", "img"))


def _is_first_row_cell(element: Element) -> bool:
    table = closest(element, {"table"})
    return bool(table and element in next(iter(rows_of(table)), ()))


_KINDS: dict[str, tuple[Callable[[Element], bool], ...]] = {
    "button": (lambda e: e.role == "button", lambda e: e.role == "button" or _is_dressed_link(e)),
    "link": (is_link, lambda e: is_link(e) and not _is_dressed_link(e)),
    "field": (is_field, lambda e: is_field(e) and e.role not in ("checkbox", "radio")),
    "checkbox": (lambda e: e.role == "checkbox",),
    "label": (lambda e: e.tag == "label",),
    "heading": (is_heading,),
    "image": (lambda e: e.tag == "img", lambda e: e.tag in ("img", "svg") and not is_icon(e)),
    "icon": (is_icon,),
    "table": (lambda e: e.tag == "table",),
    "row": (
        lambda e: e.role == "row",
        lambda e: e.role == "row" and any(cell.tag == "td" for cell in e.children),
    ),
    "column": (_is_first_row_cell,),
    "item": (lambda e: e.tag == "li",),
    "tab": (lambda e: e.role == "tab",),
    "dialog": (lambda e: e.role in ("dialog", "alertdialog"),),
}
"""People mean more than one thing by some of these words, so each reading has its test."""
KINDS = tuple(_KINDS)


def kind_named(words: str) -> str | None:
    word = words.strip().lower()
    return next((kind for kind in _KINDS if word in (kind, f"{kind}s", f"{kind}es")), None)


def of_kind(kind: str, view: JudgeView, scope: Element) -> list[list[Element]]:
    """Those that can be seen in a scope, for each reading of the kind."""
    parts = view.within(scope)
    return [[e for e in parts if test(e) and view.is_visible(e)] for test in _KINDS[kind]]


def saying(words: str, view: JudgeView, scope: Element) -> tuple[list[Element], list[Element]]:
    """The visible elements that show just some words, and those that have them in any way."""
    wanted, exact, loose = _spaced(words), [], []
    for part in view.within(scope) if wanted.strip() else ():
        is_whole = is_control(part) or is_heading(part)
        shown = _spaced(view.text_of(part) if is_whole else view.prose.get(part, part.own_text))
        if wanted in f"{shown}|{'|'.join(map(_spaced, _names(view, part)))}" and view.is_visible(
            part
        ):
            loose.append(part)
            exact += [part] if wanted == shown else []
    return exact, loose


def has_words(view: JudgeView, element: Element, quotation: str) -> bool:
    """In its text, its label or its attributes, whatever the case, spaces and punctuation."""
    texts = [view.text_of(element), element.text if element.tag != "html" else ""]
    texts += [name for part in view.within(element) for name in _names(view, part)]
    if element.tag in ("html", "body"):
        texts += [other.text for other in view.dom.elements if other.tag == "title"]
    whole = " ".join(map(plain, texts))
    return all(plain(piece) in whole for piece in re.split(r"…|\.\.\.", quotation))


def plain(text: str) -> str:
    """Letters, and whole numbers. The edges of elements make spaces that are not on screen."""
    return "".join(_words(text))


def address_of(element: Element) -> str:
    """By which it is found in another load, for as long as it keeps its spot and its words."""
    return _ADDRESS + digest(*map(str, _path(element)), element.text)


def at_address(address: str, view: JudgeView) -> Element | None:
    return next((e for e in view.dom.elements if address_of(e) == address), None)


def is_address(written: str) -> bool:
    return re.fullmatch(f"{_ADDRESS}[0-9a-f]{{6,}}", written) is not None


def counterpart(element: Element, view: JudgeView) -> Element | None:
    """The same element in another view of its page. A layout may have its own copy of it."""
    path = _path(element)
    alike = [e for e in view.dom.elements if e.tag == element.tag]
    if element in alike:
        return element
    classes = element.attributes.get("class")
    in_spot = [
        other
        for other in alike
        if other.position == element.position and _path(other) == path
        if _is_called_alike(element, other) or other.attributes.get("class") == classes
    ]
    if in_spot and view.is_visible(in_spot[0]):
        return in_spot[0]
    copies = [e for e in alike if _is_called_alike(element, e) and view.is_visible(e)]
    has_twins = element.parent and len(copies) > 1
    return copies[0] if copies and not has_twins else next(iter(in_spot), None)


def _is_called_alike(one: Element, other: Element) -> bool:
    return bool(one.text or one.name) and (one.text, one.name) == (other.text, other.name)


def _path(element: Element) -> list[tuple[str, int]]:
    return [(part.tag, part.position) for part in (element, *element.ancestors())]


def _names(view: JudgeView, part: Element) -> Iterator[str]:
    yield from (part.attributes.get(name, "") for name in _WORDED)
    if is_control(part):
        yield part.name
    if part in view.fields:
        yield view.fields[part].name
    if part.tag == "select":
        yield from (inner.text for inner in part.descendants())


def _spaced(text: str) -> str:
    return f" {' '.join(_words(text))} "


def _words(text: str) -> list[str]:
    pieces = re.findall(r"(\d+(?:[.,]\d+)*)|([^\W\d_]+)", unicodedata.normalize("NFKC", text))
    return [f"<{number}>" if number else word.casefold() for number, word in pieces]
