"""One document of a page, and the elements that have been described in it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from agentic_evals.model.call_sites import CallSite, chain_from
from agentic_evals.model.dom import Element
from agentic_evals.model.sharing import shared, shared_mapping
from agentic_evals.model.terms import Box

if TYPE_CHECKING:
    from agentic_evals.browser.isolated_world import IsolatedWorld


class Frame:
    def __init__(self, world: IsolatedWorld, owner: Element | None = None) -> None:
        self.world = world
        self.owner = owner
        self.is_own = True
        """It is a part of the app, and not embedded from another site."""
        self.origin = (0.0, 0.0)
        """Where this document's top left corner is on the whole page."""
        self.elements: list[Element] = []
        """Indexed by the numbers that the frame's scripts use."""
        self.at_rest = 0
        """How many of them it had before anything was done to it."""
        self.parts: list[Element] = []
        """What the step that led to this state has brought into it."""
        self.insets: dict[int, tuple[float, float]] = {}
        """The border widths of its iframe elements."""
        self.children: dict[int, Frame] = {}
        self._styles: list[Mapping[str, str]] = []
        self._chains: list[tuple[CallSite, ...]] = []

    async def catch_up(self) -> None:
        """Fetch the elements that scripts have numbered since the last time."""
        while True:
            described = await self.world.call("takeDescriptions")
            self._styles += described["styles"]
            self._chains += map(chain_from, described["chains"])
            for description in described["elements"]:
                self._add(description)
            if not described["more"]:
                return

    async def move_to(self, world: IsolatedWorld, selectors: tuple[str, ...]) -> float:
        """Go on in a new load of its document. Gives the share of its kinds of element found."""
        await self.world.move_to(world)
        return await self.find_again(selectors)

    async def find_again(self, selectors: tuple[str, ...]) -> float:
        """Number the elements in their spots again, after a later snapshot."""
        numbers: dict[Element | None, int] = {element: n for n, element in enumerate(self.elements)}
        spots = [
            (
                numbers.get(element.parent),
                element.tag,
                element.position,
                element.boundary == "shadow",
            )
            for element in self.elements
        ]
        self._styles, self._chains = [], []
        found = await self.world.call("adopt", spots, selectors)
        for number, child in self.children.items():
            if child.is_own and found[number]:
                await child.move_to(await self.world.inside(number), selectors)
        at_rest = zip(self.elements[: self.at_rest], found, strict=False)
        shown = [(element.kind, is_found) for element, is_found in at_rest if element.visible]
        return len({kind for kind, is_found in shown if is_found}) / max(1, len(dict(shown)))

    async def ask(self, name: str, *arguments: Any) -> Any:
        """Call one of our scripts, whose answer may give the numbers of new elements."""
        answer = await self.world.call(name, *arguments)
        await self.catch_up()
        return answer

    async def laid_out_again(self) -> dict[Element, Element]:
        """For each of this frame's elements, a copy of it as it is laid out now."""
        await self.catch_up()
        originals = iter(self.elements)
        copies: dict[Element, Element] = {}
        async for part in self.world.in_parts("describeAgain"):
            await self.catch_up()
            for now, original in zip(part, originals, strict=False):
                parent = copies.get(original.parent) if original.parent else None
                is_root = original.parent is self.owner
                if now is None or not (parent or is_root):
                    continue
                copies[original] = copy = replace(
                    original,
                    **self._state(now, (0, 0)),
                    parent=parent or self.owner,
                    slot=copies.get(original.slot) if original.slot else None,
                    children=[],
                )
                if parent:
                    parent.children.append(copy)
        return copies

    async def as_they_are(self, numbers: list[int]) -> tuple[Element, ...]:
        """Copies of some elements, and of what they hold, with what they say now."""
        if not numbers:
            return ()
        await self.ask("numberWithin", numbers)
        copies = await self.laid_out_again()
        return tuple(filter(None, (copies.get(self.elements[number]) for number in numbers)))

    def numbers_of(self, elements: Iterable[Element]) -> list[int]:
        """Of those of some elements that are in this frame."""
        wanted = set(elements)
        return [number for number, element in enumerate(self.elements) if element in wanted]

    def resolve(self, path: list[int]) -> Element:
        """The element at the end of a path of numbers that leads through iframes."""
        number, *rest = path
        return self.children[number].resolve(rest) if rest else self.elements[number]

    def path_to(self, element: Element) -> list[tuple[Frame, int]]:
        """Each frame on the way down to an element, with the number of the next step in it."""
        if element in self.elements:
            return [(self, self.elements.index(element))]
        for number, child in self.children.items():
            if rest := child.path_to(element):
                return [(self, number), *rest]
        return []

    def _state(self, described: dict[str, Any], origin: tuple[float, float]) -> dict[str, Any]:
        """Those of an element's fields that change as the page is used."""
        return {
            "attributes": shared_mapping(described["attributes"]),
            "own_text": shared(described["own_text"]),
            "text": shared(described["text"]),
            "box": Box(*map(shared, Box(*described["box"]).moved(*origin))),
            "scroll_width": shared(described["scroll_width"]),
            "role": shared(described["role"]),
            "name": shared(described["name"]),
            "visible": described["visible"],
            "style": self._styles[described["style"]],
        }

    def _add(self, described: dict[str, Any]) -> None:
        element = Element(
            tag=shared(described["tag"]),
            position=described["position"],
            matches=tuple(described["matches"]),
            call_sites=() if described["chain"] is None else self._chains[described["chain"]],
            **self._state(described, self.origin),
        )
        if described["parent"] is not None:
            element.parent = self.elements[described["parent"]]
            element.boundary = "shadow" if described["in_shadow"] else None
        elif self.owner:
            element.parent = self.owner
            element.boundary = "frame"
        if described["slot"] is not None:
            element.slot = self.elements[described["slot"]]
        if element.parent:
            element.parent.children.append(element)
        if element.tag in ("iframe", "frame"):
            self.insets[len(self.elements)] = tuple(described["inset"])
        self.elements.append(element)
