"""A view as a judge is shown it, and as the judge's claims are measured against it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from PIL import Image, ImageChops

from agentic_evals.browser import pixels
from agentic_evals.browser.probes.passages import Passage
from agentic_evals.model.colour import distance
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.fields import Field, fields_of
from agentic_evals.model.semantics import is_editable
from agentic_evals.model.states import State
from agentic_evals.model.terms import Box, Viewport
from agentic_evals.model.visibility import can_be_scrolled_to, is_in_picture

_LEAST_BACKGROUND = 0.25
_PIXELS_SAMPLED = 400
_FAINTEST_INK = 16


@dataclass(eq=False)
class JudgeView:
    viewport: str
    url: str
    dom: Dom
    screenshot: Screenshot | None
    prose: Mapping[Element, str] = field(default_factory=dict)
    """The running text of each element that holds some, with that of its inline children."""
    styled_colours: Mapping[Element, tuple[str, str]] = field(default_factory=dict)
    state: State | None = None
    adds: Collection[Element] | None = None
    """In a state, what its last step brought. None if all of it is to be shown."""
    about: Sequence[str] = ()
    """How it was reached, and what the review did not see of it."""
    earlier_steps: Mapping[int, bytes] = field(default_factory=dict)
    """In a flow, the pictures of some steps before it, by their numbers."""

    @cached_property
    def window(self) -> Viewport:
        return Viewport(*map(int, self.viewport.split("x")))

    @cached_property
    def fields(self) -> dict[Element, Field]:
        return {other.element: other for other in fields_of(self.dom)}

    def children(self, element: Element) -> list[Element]:
        """Those that it had at rest. Pressing and opening things has added more since."""
        return [child for child in element.children if child in self._at_rest]

    def within(self, element: Element) -> list[Element]:
        """An element and all that is rendered in it."""
        inner = (part for part in element.descendants() if part.visible and part in self._at_rest)
        return [element, *inner]

    def text_of(self, element: Element) -> str:
        # What is written into an editor is the user's, as a field's value is.
        if is_editable(element):
            return ""
        if element in self.prose and not any(
            part in self.prose or is_editable(part) for part in self.within(element)[1:]
        ):
            return self.prose[element]
        own = self.prose.get(element, element.own_text) if element.visible else ""
        return " ".join(filter(None, [own, *map(self.text_of, self.children(element))]))

    def is_visible(self, element: Element) -> bool:
        return can_be_scrolled_to(element, self.dom)

    def is_pictured(self, element: Element) -> bool:
        return bool(self.screenshot and is_in_picture(element, self.screenshot.area))

    def colours_of(self, element: Element) -> tuple[str, str] | None:
        """Its text's and its background's, unless the pixels show something else behind it."""
        pair = self.styled_colours.get(element)
        if not (pair and self.screenshot and self.is_pictured(element)):
            return pair
        box = element.box.moved(-self.screenshot.area.x, -self.screenshot.area.y)
        sample = pixels.sampled(self.image, box, _PIXELS_SAMPLED)
        plain = sum(distance(pixels.colour(pixel), pair[1]) <= 3 for pixel in sample)
        return pair if plain >= len(sample) * _LEAST_BACKGROUND else None

    def ink_of(self, element: Element) -> Box | None:
        """The part of its box in which something is drawn."""
        if not (self.screenshot and is_in_picture(element, self.screenshot.area, wholly=True)):
            return None
        box = element.box.moved(-self.screenshot.area.x, -self.screenshot.area.y)
        crop = self.image.crop((round(box.x), round(box.y), round(box.right), round(box.bottom)))
        if not (crop.width and crop.height):
            return None
        ground = Image.new(crop.mode, crop.size, crop.getpixel((0, 0)))
        marks = ImageChops.difference(crop, ground).convert("L")
        if not (edges := marks.point(lambda level: level > _FAINTEST_INK).getbbox()):
            return None
        left, top, right, bottom = edges
        return Box(element.box.x + left, element.box.y + top, right - left, bottom - top)

    @cached_property
    def image(self) -> Image.Image:
        assert self.screenshot
        return pixels.decoded(self.screenshot.png)

    @cached_property
    def _at_rest(self) -> frozenset[Element]:
        return frozenset(self.dom.elements)


def prose_of(passages: Sequence[Passage]) -> dict[Element, str]:
    texts = defaultdict(list)
    for passage in passages:
        texts[passage.element].append(" ".join(passage.text.split()))
    return {element: " ".join(pieces) for element, pieces in texts.items()}
