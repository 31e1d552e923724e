"""A page in few tokens: a line for each element that matters, with a reference to cite it by."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.llm.prompt import quoted
from agentic_evals.model.colour import alpha_of, from_css
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import holds_field, is_field
from agentic_evals.model.semantics import is_control, is_editable, is_heading
from agentic_evals.model.stable import stable_text, stable_url
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_seen

_MAX_LINES = 400
_MAX_LINES_OF_A_STATE = 100
_MAX_ALIKE = 12
_MAX_ALIKE_AGAIN = 3
_BRIEF_TEXT = 24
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
        """A view that is added later leaves the references of the earlier ones as they are."""
        self.lines: dict[JudgeView, list[str]] = {}
        self.cited: dict[str, Cited] = {}
        self.limits: dict[str, None] = {}
        """What it leaves out."""
        self._said: set[str] = set()
        for view in views:
            self.add(view)

    def add(self, view: JudgeView) -> None:
        is_first = not self.lines
        lines = self.lines[view] = []
        most = _MAX_LINES_OF_A_STATE if view.state else _MAX_LINES
        alike = _MAX_ALIKE if is_first else _MAX_ALIKE_AGAIN
        said, last_looks, is_shown = set(), "", False
        for depth, item in _walk(view, view.dom.body, 0, False, alike):
            if isinstance(item, Element):
                is_shown = view.adds is None or _is_new(item, view.adds)
            if not is_shown:
                continue
            if len(lines) == most:
                self.limits[f"The outline ends after {most} elements."] = None
                break
            if isinstance(item, Element):
                reference = f"e{len(self.cited) + 1}"
                self.cited[reference] = Cited(view, item)
                what, where, looks = _described(view, item)
                said |= {what, f"{what} {looks}"}
                if what in self._said and not view.state:
                    looks = "" if f"{what} {looks}" in self._said else looks
                    what = _briefly(view, item)
                shown_looks, last_looks = "" if looks == last_looks else looks, looks or last_looks
                item = " ".join(filter(None, [reference, what, where, shown_looks]))
            elif is_first:
                self.limits[f"The outline has only {_MAX_ALIKE} of like elements."] = None
            lines.append(" " * min(depth, _DEEPEST_INDENT) + item)
        self._said |= said

    def find(self, written: str) -> Cited | None:
        found = re.search(r"\be?(\d+)\b", written.lower())
        return self.cited.get(f"e{found[1]}") if found else None

    def exactly(self, written: str) -> Cited | None:
        """Only if that is a reference and nothing else."""
        return self.cited.get(written.strip().lower())

    def in_words(self, text: str) -> str:
        """A judge's sentence for a reader who has no outline."""

        def named(found: re.Match[str]) -> str:
            cited = self.cited.get(f"e{found[1]}")
            return "" if not found[1] else cited.element.label if cited else found[0]

        return _REFERENCE.sub(named, text).strip()


def heading(view: JudgeView) -> str:
    """Which view it is, how it was reached, and what the review did not see there."""
    if not (state := view.state):
        return "\n".join([f"Outline at {view.viewport}:", *map(quoted, view.about)])
    said = [f"Outline at {view.viewport}, {quoted(state.name)}. Steps: {quoted(state.directions)}"]
    said += [f"Remark: {quoted(state.remark)}"] if state.remark else []
    if state.blocked:
        said.append(f"We stopped a step, as {quoted(state.blocked)}. Claim nothing of its answer.")
    return "\n".join(said)


def describe(view: JudgeView, element: Element) -> str:
    """Nothing in it changes from one load to the next, so that replies can be cached."""
    return " ".join(filter(None, _described(view, element)))


def _briefly(view: JudgeView, element: Element) -> str:
    words = _text(view, element) or element.name
    return f"{element.tag} {quoted(shorten(words, _BRIEF_TEXT))}" if words else element.tag


def _is_new(element: Element, adds: Collection[Element]) -> bool:
    """A control or a heading is one line, with all that it holds."""
    parts = element.descendants() if is_control(element) or is_heading(element) else ()
    return any(part in adds for part in (element, *parts))


def _described(view: JudgeView, element: Element) -> tuple[str, str, str]:
    """What it is, where it is, and how its text looks."""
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
        return " ".join(words), "(not visible)", ""
    font = f"{element.pixels('font-size'):.3g}px/{element.pixels('font-weight'):.0f}"
    looks = f"{font} {' on '.join(view.colours_of(element) or ())}".strip() if text else ""
    if _is_mark(element) and not is_control(element):
        words.append(f"fill={from_css(element.style['background-color']) or 'translucent'}")
    return " ".join(words), f"[{box.x:.0f},{box.y:.0f} {box.width:.0f}x{box.height:.0f}]", looks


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
    lines += [f"Steps to it: {quoted(view.state.directions)}"] if view.state else []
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
    if is_control(element) or is_heading(element) or is_editable(element):
        return view.text_of(element)
    return view.prose.get(element, element.own_text)


def _walk(
    view: JudgeView, element: Element, depth: int, in_prose: bool, most_alike: int
) -> Iterator[tuple[int, Element | str]]:
    is_whole = is_control(element) or is_heading(element)
    is_ornament = in_prose and element.attributes.get("aria-hidden") == "true"
    is_listed = element is view.dom.body or (
        element.visible
        and (
            is_whole
            or (element.tag in _PICTURES and element.box.width > 2 and not is_ornament)
            or (_is_mark(element) and not in_prose)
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
        if not is_repeat or alike[kind] <= most_alike:
            holds_text = in_prose or is_whole or element in view.prose
            yield from _walk(view, child, depth + is_listed, holds_text, most_alike)
    for (tag, _), number in alike.items():
        if number > most_alike:
            yield depth + is_listed, f"(and {number - most_alike} more {tag} like those)"


def _may_repeat(element: Element) -> bool:
    """A row or a card. Paragraphs, sections and the rows of a form each say something new."""
    if element.tag in ("tr", "li", "article"):
        return True
    return (
        element.tag in ("div", "a") and "class" in element.attributes and not holds_field(element)
    )


def _is_mark(element: Element) -> bool:
    """A dot or a bar, which says what it has to say by its colour."""
    is_painted = alpha_of(element.style.get("background-color", "")) > 0
    return is_painted and is_seen(element) and not (element.children or element.text)


def _is_group(element: Element) -> bool:
    """A landmark or a list, or a box that its own background sets apart."""
    style = element.style
    is_painted = style.get("background-image", "none") != "none" or (
        alpha_of(style.get("background-color", "")) > 0 and len(element.children) > 1
    )
    has_role = element.attributes.get("role", "none") not in ("none", "presentation")
    is_item = element.tag == "li" and len(element.children) > 1
    return element.box.height > 2 and (element.tag in _GROUPS or is_painted or has_role or is_item)
