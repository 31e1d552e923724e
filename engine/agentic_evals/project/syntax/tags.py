"""A tag in JSX, a Vue or Svelte template, or HTML, in one shape for all four."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from agentic_evals.project.syntax.parsing import Span
from agentic_evals.project.texts import Text

Dialect = Literal["jsx", "vue", "svelte", "html"]


class Attribute(NamedTuple):
    name: str
    """As the DOM has it, in lower case: `class` for `className` and `:class`."""
    span: Span
    value: str | None
    """None if it is worked out as the page runs."""
    inner: Span | None = None
    """What stands between its quotes or braces."""
    expressions: tuple[Span, ...] = ()


class Condition(NamedTuple):
    """What a tag is shown under."""

    test: str
    span: Span
    """Of the test and the tag together."""


@dataclass(eq=False)
class Tag:
    text: Text
    dialect: Dialect
    name: str
    start: int
    end: int
    """Of its opening."""
    outer_end: int
    closing: int | None = None
    """Where the name in its closing tag starts."""
    attributes: list[Attribute] = field(default_factory=list)
    forwards: bool = False
    """It takes whatever attributes its component is given."""
    words: str = ""
    """The text that is written directly within it."""
    phrase: str = ""
    """Likewise, with an ellipsis for each expression."""
    has_expression: bool = False
    component: str = ""
    """The one that it is written in."""
    props: dict[str, str] = field(default_factory=dict)
    """Of that component, by the names that they have within it."""
    is_conditional: bool = False
    condition: Condition | None = None
    """Only if that is a plain "if", which shows this tag alone."""
    is_repeated: bool = False
    parent: Tag | None = field(default=None, repr=False)
    children: list[Tag] = field(default_factory=list, repr=False)

    def get(self, name: str) -> Attribute | None:
        return next((each for each in self.attributes if each.name == name.lower()), None)

    def value(self, name: str) -> str | None:
        attribute = self.get(name)
        return attribute.value if attribute else None

    def ancestors(self) -> Iterator[Tag]:
        tag = self.parent
        while tag:
            yield tag
            tag = tag.parent

    def descendants(self) -> Iterator[Tag]:
        waiting = self.children[::-1]
        while waiting:
            yield (tag := waiting.pop())
            waiting += tag.children[::-1]

    @property
    def is_component(self) -> bool:
        if self.dialect == "html":
            return False
        return not (self.name.isalnum() and self.name[0].islower()) or self.name == "component"

    @property
    def opening(self) -> str:
        return self.text.content[self.start : self.end]

    @property
    def line(self) -> int:
        """From 1."""
        return self.text.position(self.start)[0] + 1

    @property
    def where(self) -> str:
        return f"{self.text.name}:{self.line}"
