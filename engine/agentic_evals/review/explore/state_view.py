"""The view of a state, which keeps only what the state adds to the page."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.evals.api import Eval
from agentic_evals.evals.shared.sideways import RULE as SIDEWAYS
from agentic_evals.findings.inventory import Inventory
from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.model.colour import alpha_of
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.fields import is_field
from agentic_evals.model.findings import Sighting
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.observations import Observation
from agentic_evals.model.report import Coverage
from agentic_evals.model.semantics import closest
from agentic_evals.model.stable import digest, stable_text, without_numbers
from agentic_evals.model.states import State
from agentic_evals.model.traits import Traits
from agentic_evals.model.visibility import is_seen
from agentic_evals.review.view import ViewRecord

OF_THE_WHOLE_PAGE = ("theme", "data", "delay")
DARK_MODE, DARK_THEME = "dark mode", "in the dark theme"
CRITERIA_OF_COLOUR = frozenset({"1.4.1", "1.4.3", "1.4.6", "1.4.11", "2.4.7"})
_ROWS = frozenset({"tr", "li", "article"})
_READ_BY_FORMAT_1 = ("revealed", "axe", "forms", "link-text", "placeholders")


@dataclass(eq=False, kw_only=True)
class StateView(ViewRecord):
    reached: State
    adds: set[Element]
    parent: ViewRecord | None
    """The view from which its last step was taken. A wall has none."""
    rows: tuple[Coverage, ...] = ()
    is_of_format_1: bool = False
    """The first release reached it too, so its baselines have seen it."""

    @property
    def state(self) -> str:
        return self.reached.name

    @property
    def is_variant(self) -> bool:
        return self.reached.kind in OF_THE_WHOLE_PAGE

    @property
    def is_dark(self) -> bool:
        return self.state in (DARK_MODE, DARK_THEME) or super().is_dark

    @property
    def directions(self) -> str:
        return self.reached.directions

    @property
    def way(self) -> tuple[FlowStep, ...]:
        return self.reached.steps

    @cached_property
    def size(self) -> int:
        return sum(bool(element.own_text) or is_field(element) for element in self.adds)

    @cached_property
    def shown(self) -> JudgeView:
        captured = (self.viewport, self.url, self.dom, self.screenshot, self.prose, self.colours)
        return JudgeView(*captured, self.reached if self.reached.name else None, self.adds)

    @property
    def before(self) -> Screenshot | None:
        is_of_data = self.reached.kind in ("data", "delay")
        return self.parent.screenshot if self.parent and is_of_data else None

    @cached_property
    def content(self) -> str:
        """Equal for two states that add the same things in the same spots."""
        parts = (
            digest(self.inventory.spot(e), _markup(e), stable_text(e.own_text), e.name, _colours(e))
            for e in self.dom.elements
            if e in self.adds
        )
        return digest(self.viewport, *parts)

    @cached_property
    def structure(self) -> str:
        """Equal for two states that one piece of markup makes, whatever their data."""
        return digest(*sorted({_markup(element) for element in self.adds}))

    def is_own(self, element: Element) -> bool:
        return element in self.adds

    def adds_to_page(self, observation: Observation) -> bool:
        element = observation.element
        criteria = observation.rule.wcag
        if self.reached.kind == "theme" and criteria and CRITERIA_OF_COLOUR.isdisjoint(criteria):
            return False
        # What is added may widen the table or the row that holds it.
        return not element or element in self.adds or observation.rule.id == SIDEWAYS.id

    def sightings(
        self, source: Eval, observations: list[Observation], judge: str | None = None
    ) -> list[tuple[Sighting, Observation]]:
        # With no element, our other evals speak of the page as a whole, and not of this state.
        is_of_state = source.finds or LOAD_LOG in source.needs or source.source != "builtin"
        if not (self.parent and is_of_state):
            observations = [found for found in observations if found.element]
        if not self.parent:
            observations = [found for found in observations if found.element in self.adds]
        pairs = super().sightings(source, list(map(self._of_theme, observations)), judge)
        known = self._known_before
        was_seen = self.is_of_format_1 and (source.finds or source.id in _READ_BY_FORMAT_1)
        return [
            (sighting if was_seen else replace(sighting, since=2), observation)
            for sighting, observation in pairs
            if known.isdisjoint(self._keys(sighting))
        ]

    def release(self) -> None:
        """Let go of its elements and its picture, if nothing was found in it."""
        if not self.seen:
            self.packed_inventory, self.size = self.packed_inventory, self.size
            self.dom, self.adds, self.screenshot = Dom([], 0, 0, 0), set(), None
            for cached in ("inventory", "_selectors", "_known_before"):
                vars(self).pop(cached, None)

    def _traits(self, source: Eval, found: Observation, faulty: int) -> Traits:
        return super()._traits(source, found, faulty).model_copy(update={"state": self.reached.key})

    def _of_theme(self, observation: Observation) -> Observation:
        if self.reached.kind != "theme" or not observation.swatch:
            return observation
        where = "in dark mode" if self.state in (DARK_MODE, DARK_THEME) else self.state
        cause, title = f"{observation.cause} {where}", f"{observation.heading} {where}"
        return replace(observation, cause=cause, title=title)

    @cached_property
    def _known_before(self) -> set[object]:
        known: set[object] = set()
        view = self.parent
        while view:
            known |= {key for sighting, _ in view.seen for key in self._keys(sighting)}
            view = view.parent if isinstance(view, StateView) else None
        return known

    def _keys(self, sighting: Sighting) -> set[object]:
        """By which it is the same fault as one on the way here."""
        place, traits = sighting.place, sighting.place.traits or Traits()
        fault = (place.rule, place.swatch and place.swatch.now)
        is_of_layout = place.rule == SIDEWAYS.id
        if self.reached.kind in OF_THE_WHOLE_PAGE or is_of_layout or not traits.spot:
            return {(*fault, clue) for clue in (traits.looks, traits.spot) if clue}
        return {(*fault, traits.spot, place.snippet)}


def brought_in(parts: list[Element], dom: Dom, parent: ViewRecord | None) -> set[Element]:
    """Some parts with all that they hold, but for more rows of a list that was there already."""
    adds = {element for part in parts for element in (part, *part.descendants())}
    if not parent:
        return adds
    now, then = Inventory(dom, parent.url), parent.inventory
    rows = {_shape(e, then) for e in parent.dom.elements if e.tag in _ROWS and is_seen(e)}
    texts = {then.spot(e): e.own_text for e in parent.dom.elements if e.own_text and is_seen(e)}

    touched = {row for element in adds if (row := closest(element, _ROWS))}
    lists = Counter(row.parent for row in touched)
    # A framework may also keep the rows, and put other data in them.
    more_data = {
        element
        for row in touched
        if row.parent not in adds and (row in adds or lists[row.parent] > 1)
        if _shape(row, now) in rows
        for element in (row, *row.descendants())
    }

    def is_recounted(element: Element) -> bool:
        """Such as "Page 2 of 5", where it said "Page 1 of 5"."""
        earlier = texts.get(now.spot(element), element.own_text)
        is_alike = without_numbers(earlier) == without_numbers(element.own_text)
        return earlier != element.own_text and is_alike

    return {element for element in adds - more_data if not is_recounted(element)}


def changed(dom: Dom, parent: ViewRecord, by_colour: bool) -> set[Element]:
    """The elements that the page at rest lacks, or has in other words or other colours."""

    def faces(of: Dom) -> dict[Element, object]:
        inventory = Inventory(of, parent.url)
        grounds: dict[Element | None, str] = {}
        for element in of.elements:
            own = element.style.get("background-color", "")
            outer = grounds.get(element.parent, "")
            grounds[element] = own if alpha_of(own) == 1 else f"{outer} {own}"
        return {
            element: (inventory.spot(element), grounds[element], _colours(element))
            if by_colour
            else (inventory.looks(element), element.own_text)
            for element in of.elements
            if element.visible
        }

    before = set(faces(parent.dom).values())
    return {element for element, face in faces(dom).items() if face not in before}


def _shape(row: Element, inventory: Inventory) -> object:
    """It tells one more row of data from a row of details, or one that is being edited."""
    fields = sum(map(is_field, row.descendants()))
    return inventory.spot(row.parent or row), row.tag, len(row.children), fields


def _markup(element: Element) -> str:
    attributes = element.attributes
    return f"{element.tag} {attributes.get('class')} {sorted(attributes)}"


def _colours(element: Element) -> str:
    names = ("color", "background-color", "border-bottom-color", "fill")
    return " ".join(element.style.get(name, "") for name in names)
