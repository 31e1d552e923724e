"""A page in few tokens: a line for each element that matters, with a reference to cite it by."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.llm.prompt import quoted
from agentic_evals.model.colour import alpha_of
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import holds_field, is_field
from agentic_evals.model.semantics import is_control, is_heading
from agentic_evals.model.stable import stable_text, stable_url
from agentic_evals.model.text import shorten

_MAX_LINES = 400
_MAX_ALIKE = 12
_LONGEST_TEXT = 400
_DEEPEST_INDENT = 8
_GROUPS = frozenset(
    {"body", "header", "nav", "main", "aside", "footer", "section", "article", "form", "fieldset"}
    | {"dialog", "details", "figure", "table", "tr", "ul", "ol", "dl", "iframe"}
)
_PICTURES = frozenset({"img", "svg", "canvas", "video", "audio", "progress", "meter"})
_WORDED = ("role", "type", "alt", "aria-label", "title", "placeholder", "autocomplete")
_STATES = ("disabled", "required", "checked", "aria-current", "aria-expanded", "aria-hidden")
_REFERENCE = re.compile(r"\s*[(\[]e\d+(?:(?:,| and|-)\s*e\d+)*[)\]]|\be(\d+)\b")


@dataclass(frozen=True)
class Cited:
    view: JudgeView
    element: Element


class Outline:
    def __init__(self, views: Sequence[JudgeView]) -> None:
        self.lines: dict[JudgeView, list[str]] = {}
        self.cited: dict[str, Cited] = {}
        self.limits: dict[str, None] = {}
        """What it leaves out."""
        for view in views:
            lines = self.lines[view] = []
            for depth, item in _walk(view, view.dom.body, 0, in_prose=False):
                if len(lines) == _MAX_LINES:
                    self.limits[f"The outline ends after {_MAX_LINES} elements."] = None
                    break
                if isinstance(item, Element):
                    reference = f"e{len(self.cited) + 1}"
                    self.cited[reference] = Cited(view, item)
                    item = f"{reference} {describe(view, item)}"
                else:
                    self.limits[f"The outline has only {_MAX_ALIKE} of like elements."] = None
                lines.append(" " * min(depth, _DEEPEST_INDENT) + item)

    def find(self, written: str) -> Cited | None:
        found = re.search(r"\be?(\d+)\b", written.lower())
        return self.cited.get(f"e{found[1]}") if found else None

    def in_words(self, text: str) -> str:
        """A judge's sentence for a reader who has no outline."""

        def named(found: re.Match[str]) -> str:
            cited = self.cited.get(f"e{found[1]}")
            return "" if not found[1] else cited.element.label if cited else found[0]

        return _REFERENCE.sub(named, text).strip()


def describe(view: JudgeView, element: Element) -> str:
    """Nothing in it changes from one load to the next, so that replies can be cached."""
    attributes, box = element.attributes, element.box
    words = [element.tag]
    if text := _text(view, element):
        words.append(quoted(shorten(text, _LONGEST_TEXT)))
    if field := view.fields.get(element):
        words += [f"label={quoted(field.name)}"]
        words += [f"name={quoted(stable_text(attributes['name']))}"] if "name" in attributes else []
    elif (
        is_control(element) and not text and element.name not in ("", *map(attributes.get, _WORDED))
    ):
        words.append(f"label={quoted(element.name)}")
    words += [f"{n}={quoted(shorten(attributes[n], 200))}" for n in _WORDED if n in attributes]
    words += [name for name in _STATES if attributes.get(name, "false") != "false"]
    if "href" in attributes:
        path, mark, fragment = attributes["href"].partition("#")
        address = (stable_url(path, view.url) if path else "") + mark + stable_text(fragment)
        words.append(f"href={quoted(shorten(address, 60))}")
    if not view.is_visible(element):
        return " ".join([*words, "(not visible)"])
    words.append(f"[{box.x:.0f},{box.y:.0f} {box.width:.0f}x{box.height:.0f}]")
    if text:
        words.append(f"{element.pixels('font-size'):.3g}px/{element.pixels('font-weight'):.0f}")
        if colours := view.colours_of(element):
            words.append(" on ".join(colours))
    return " ".join(words)


def surroundings(view: JudgeView, element: Element) -> str:
    """An element and the text around it, for a question about it alone."""
    own = view.text_of(element)
    around = ""
    for outer in element.ancestors():
        around = view.text_of(outer)
        if len(around) > len(own) + 40:
            break
    start = max(0, around.find(own[:40]) - _LONGEST_TEXT // 2)
    lines = [f"The element: {describe(view, element)}", f"The window: {view.viewport}"]
    if own and own != _text(view, element):
        lines.append(f"Text within it: {quoted(shorten(own, 2 * _LONGEST_TEXT))}")
    if around and len(own) < _LONGEST_TEXT:
        lines.append(f"Text around it: {quoted(shorten(around[start:], 2 * _LONGEST_TEXT))}")
    return "\n".join(lines)


def _text(view: JudgeView, element: Element) -> str:
    if element.tag == "select":
        return " | ".join(inner.text for inner in element.descendants() if inner.tag == "option")
    if element.tag == "input":
        # What was typed or filled into a field is the user's, and stays on this machine.
        return "" if is_field(element) else element.attributes.get("value", "")
    if is_control(element) or is_heading(element):
        return view.text_of(element)
    return view.prose.get(element, element.own_text)


def _walk(
    view: JudgeView, element: Element, depth: int, in_prose: bool
) -> Iterator[tuple[int, Element | str]]:
    is_whole = is_control(element) or is_heading(element)
    is_listed = element is view.dom.body or (
        element.visible
        and (
            is_whole
            or (element.tag in _PICTURES and element.box.width > 2)
            or element in view.prose
            or (bool(element.own_text) and not in_prose)
            or _is_group(element)
        )
    )
    if is_listed:
        yield depth, element
    if element.tag in ("svg", "select") or element.style.get("display") == "none":
        return
    alike: Counter[tuple[str, str]] = Counter()
    for child in view.children(element):
        kind = (child.tag, child.attributes.get("class", ""))
        is_repeat = child.visible and _may_repeat(child)
        alike[kind] += is_repeat
        if not is_repeat or alike[kind] <= _MAX_ALIKE:
            holds_text = in_prose or is_whole or element in view.prose
            yield from _walk(view, child, depth + is_listed, holds_text)
    for (tag, _), number in alike.items():
        if number > _MAX_ALIKE:
            yield depth + is_listed, f"(and {number - _MAX_ALIKE} more {tag} like those)"


def _may_repeat(element: Element) -> bool:
    """A row or a card. Paragraphs, sections and the rows of a form each say something new."""
    if element.tag in ("tr", "li", "article"):
        return True
    return (
        element.tag in ("div", "a") and "class" in element.attributes and not holds_field(element)
    )


def _is_group(element: Element) -> bool:
    """A landmark or a list, or a box that its own background sets apart."""
    style = element.style
    is_painted = style.get("background-image", "none") != "none" or (
        alpha_of(style.get("background-color", "")) > 0 and len(element.children) > 1
    )
    has_role = element.attributes.get("role", "none") not in ("none", "presentation")
    is_item = element.tag == "li" and len(element.children) > 1
    return element.box.height > 2 and (element.tag in _GROUPS or is_painted or has_role or is_item)
