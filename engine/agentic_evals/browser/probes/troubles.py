"""What a page showed when one of its requests for data went wrong."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from agentic_evals.browser.probe import Probe, from_explorer
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import Screenshot, ScriptError
from agentic_evals.model.flows import Trouble
from agentic_evals.model.semantics import closest
from agentic_evals.model.stable import stable_text, without_numbers
from agentic_evals.model.visibility import is_seen


@dataclass(frozen=True)
class Difference:
    """Between the page at rest and the page in trouble, as a person would read them."""

    before: Dom
    after: Dom

    @cached_property
    def lost(self) -> list[Element]:
        """Of the page's own content. What its header or menus lose is no one's errand."""
        has_main = any(element.role == "main" for element in self.before.elements)
        return [
            element
            for element in _beyond(self.before, self.after)
            if (closest(element, {"main"}) if has_main else not closest(element, _FRAME))
        ]

    @cached_property
    def said(self) -> list[Element]:
        """The new texts, be they only for a screen reader."""
        known = {words_of(element) for element in self.before.elements if element.visible}
        return [
            element
            for element in self.after.elements
            if element.visible and element.own_text and words_of(element) not in known
        ]

    @cached_property
    def zeros(self) -> list[Element]:
        """The figures that have turned to nothing."""
        known = {element.own_text for element in self.before.elements}
        return [
            element
            for element in filter(is_seen, self.after.elements)
            if element.own_text not in known and set(filter(str.isdigit, element.own_text)) == {"0"}
        ]

    @property
    def is_blank(self) -> bool:
        return not any(map(_is_content, self.after.elements))


@dataclass(frozen=True)
class Troubled:
    trouble: Trouble
    request: str
    difference: Difference
    screenshot: Screenshot | None
    errors: tuple[ScriptError, ...]
    indicators: tuple[Element, ...]
    """The spinners and skeletons that the page at rest lacks."""
    is_shown: bool
    """Some of the request's data is in the text of the page at rest."""
    fails_anyway: bool = False
    """It had failed by itself, so there is no page with its data to compare."""
    when_empty: frozenset[str] = frozenset()
    """What the page says when the request's list is empty."""
    spills: tuple[tuple[Element, Element, float], ...] = ()
    """Each long text that has run out of its box, with that box and by how many pixels."""
    gives_up: bool = True
    """With no answer, it stops waiting at some time."""

    @property
    def news(self) -> list[Element]:
        """What it says now, apart from that it is loading."""
        loading = {part for sign in self.indicators for part in (sign, *sign.descendants())}
        return [element for element in self.difference.said if element not in loading]


_FRAME = frozenset({"banner", "navigation", "contentinfo", "complementary"})


def words_of(element: Element) -> str:
    return without_numbers(stable_text(element.own_text)) or element.tag


def _is_content(element: Element) -> bool:
    return is_seen(element) and bool(element.own_text or element.tag in ("img", "canvas", "input"))


def _beyond(dom: Dom, other: Dom) -> list[Element]:
    stock = Counter(map(words_of, filter(_is_content, other.elements)))
    extra = []
    for element in filter(_is_content, dom.elements):
        stock[words_of(element)] -= 1
        if stock[words_of(element)] < 0:
            extra.append(element)
    return extra


TROUBLE: Probe[Troubled] = from_explorer("the page with bad data")
