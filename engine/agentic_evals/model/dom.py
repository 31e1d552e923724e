"""A page's elements as plain data, across shadow roots and frames."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from agentic_evals.model.call_sites import CallSite
from agentic_evals.model.terms import Box
from agentic_evals.model.text import one_line, shorten

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track"}
)
_NUMBERED = re.compile(r"\d+|[:_«][rR]\w+[:_»]")
_TELLING_ATTRIBUTES = ("name", "aria-label", "href", "src", "placeholder", "id", "class", "role")


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: Mapping[str, str] = field(default_factory=dict)
    own_text: str = ""
    """The element's own text nodes, without its children's."""
    text: str = ""
    """The start of all the text inside it."""
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    """Measured from the top left of the whole page, not of its frame."""
    scroll_width: float = 0
    visible: bool = True
    style: Mapping[str, str] = field(default_factory=dict, repr=False)
    position: int = 1
    """Its number among the siblings that have the same tag."""
    matches: tuple[str, ...] = ()
    """Those of the project's selectors that it matches."""
    boundary: Literal["shadow", "frame"] | None = None
    """Set on the top elements of a shadow root or of a frame's document."""
    parent: Element | None = field(default=None, repr=False)
    slot: Element | None = field(default=None, repr=False)
    opener: Element | None = field(default=None, repr=False)
    """The control whose use brought it into the page."""
    children: list[Element] = field(default_factory=list, repr=False)
    role: str = ""
    """Its ARIA role, stated or implied, as axe-core works it out."""
    name: str = ""
    """Its accessible name, if it is a control, a picture, a frame or a group, or has a label."""
    call_sites: tuple[CallSite, ...] = field(default=(), repr=False)

    def ancestors(self) -> Iterator[Element]:
        element = self.parent
        while element:
            yield element
            element = element.parent

    def containers(self) -> Iterator[Element]:
        """Its ancestors as they are laid out, which for slotted content pass through the slot."""
        element = self.slot or self.parent
        while element:
            yield element
            element = element.slot or element.parent

    def descendants(self) -> Iterator[Element]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def pixels(self, name: str) -> float:
        """A style that is a length or a number, or 0 if it is a keyword."""
        try:
            return float(self.style.get(name, "").removesuffix("px"))
        except ValueError:
            return 0

    @property
    def kind(self) -> str:
        """Equal for elements that one piece of code is likely to have made."""
        return " ".join([self.tag, *self.attributes.get("class", "").split()[:1]])

    def likeness(self, *names: str) -> tuple[str, ...]:
        """Its tag and some attributes, without the numbers that tell one row's from the next's."""
        is_repeated = any(outer.tag in ("li", "tr", "article") for outer in self.ancestors())
        values = (self.attributes.get(name, "\0") for name in names)
        is_a_row = is_repeated and self.attributes.get("role") != "tab"
        return self.tag, *(_NUMBERED.sub("0", value) if is_a_row else value for value in values)

    @property
    def frame(self) -> Element | None:
        """The iframe that shows it."""
        return next((e.parent for e in (self, *self.ancestors()) if e.boundary == "frame"), None)

    @property
    def in_frame(self) -> bool:
        return any(element.boundary == "frame" for element in (self, *self.ancestors()))

    @property
    def snippet(self) -> str:
        """Its markup on one line, with its children reduced to their text."""
        opening = "<" + " ".join([self.tag, *map(self._attribute, self.attributes)])
        opening = shorten(opening, 300) + ">"
        if self.tag in _VOID_TAGS:
            return one_line(opening)
        holds_much = len(self.children) > 2 or self.tag == "html"
        inside = self.own_text if holds_much else self.text
        inside = shorten(inside, 120) or ("…" if self.children else "")
        return one_line(f"{opening}{inside}</{self.tag}>")

    @property
    def label(self) -> str:
        """A few words by which a person finds it in the source."""
        if self.own_text or (self.text and self.tag in ("a", "button", "label")):
            return one_line(f'the <{self.tag}> "{shorten(self.text, 40)}"')
        for name in _TELLING_ATTRIBUTES:
            if self.attributes.get(name, "") not in ("", "#"):
                return one_line(f"<{self.tag} {self._attribute(name, 48)}>")
        return one_line(f"<{self.tag}>")

    def _attribute(self, name: str, limit: int = 100) -> str:
        value = shorten(self.attributes[name], limit).replace('"', "&quot;")
        return f'{name}="{value}"'


@dataclass(frozen=True)
class Dom:
    elements: list[Element]
    """In document order, with the root first."""
    width: float
    """The width that is visible without scrolling."""
    scroll_width: float
    scroll_height: float
    truncated: bool = False
    unread_frames: tuple[Element, ...] = ()
    silent_frames: tuple[Element, ...] = ()
    """Those of the unread frames that are the app's own, and did load."""
    wide_panes: Mapping[Element, float] = field(default_factory=dict)
    """The panes and frames in which text scrolls sideways, each with by how much."""
    lacks_names: bool = False
    """axe-core could not read the document, so its elements have no roles or names."""

    @property
    def root(self) -> Element:
        return self.elements[0]

    @property
    def body(self) -> Element:
        return next((child for child in self.root.children if child.tag == "body"), self.root)

    @property
    def left_edge(self) -> float:
        """Where the page begins, which is left of 0 if it runs right to left and is too wide."""
        return self.width - self.scroll_width if self.body.style.get("direction") == "rtl" else 0
