"""The page's text as it is laid out, and the text that its stylesheets add."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class Passage:
    """A run of lines within one block."""

    element: Element
    """The innermost that holds all of it."""
    block: Element
    box: Box
    text: str
    """With its forced line breaks, and the spaces that are not collapsed."""
    prose: tuple[tuple[Element | None, str], ...]
    """Its text apart from code, in pieces, each with the element that declares its language."""
    lines: int
    size: float
    """Of its smallest text, as the weight is of its lightest."""
    weight: float
    is_italic: bool
    is_capitals: bool
    is_justified: bool
    finds_direction: bool

    @property
    def words(self) -> list[str]:
        return [word for _, piece in self.prose for word in piece.split()]


@dataclass(frozen=True)
class Passages:
    all: tuple[Passage, ...]
    """Those of one document that can be seen, in the order of its source."""


@dataclass(frozen=True)
class Generated:
    element: Element
    side: str
    text: str
    alternative: str | None


async def _passages(tab: Tab) -> Passages:
    await tab.top.world.install("js/passages.js")
    found, elements = await tab.top.ask("passages"), tab.top.elements

    def passage(row: dict[str, Any]) -> Passage:
        prose = tuple((None if n is None else elements[n], text) for n, text in row["prose"])
        row |= {"element": elements[row["element"]], "block": elements[row["block"]]}
        row |= {"box": Box(*row["box"]), "prose": prose}
        return Passage(**row)

    return Passages(tuple(map(passage, found)))


async def _generated(tab: Tab) -> list[Generated]:
    await tab.top.world.install("js/passages.js")
    rows = await tab.top.ask("generatedContent")
    return [Generated(**row | {"element": tab.top.elements[row["element"]]}) for row in rows]


PASSAGES = Probe("the passages of text", _passages, needs=(DOM,), in_frames=True)
GENERATED = Probe("generated content", _generated, needs=(DOM,), in_frames=True)
