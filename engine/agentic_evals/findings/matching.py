"""Pairing the places that were known with those that a page has now, by their traits."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from agentic_evals.model.baseline import Accepted
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.report import Conditions, PageResult
from agentic_evals.model.traits import Counts, Traits, has_any, unpacked

_NO_TRAITS = Traits()
_MUCH_WORSE = 1.2


@dataclass(frozen=True, eq=False)
class Known:
    """A place of an earlier run, whether from its history, a baseline or an issue."""

    place: Place | Accepted
    views: Mapping[str, Conditions]
    """By viewport: how it was seen."""
    in_frame: bool = False

    @classmethod
    def seen_in(cls, result: PageResult, sighting: Sighting) -> Known:
        views = {name: result.views[name] for name in sighting.place.viewports}
        return cls(sighting.place, views, sighting.in_frame)

    @classmethod
    def accepted(cls, entry: Accepted) -> Known:
        seen = entry.seen.model_dump(exclude={"in_frame"})
        then = Conditions(**seen | {"final_route": entry.seen.final_route or entry.page})
        return cls(entry, dict.fromkeys(entry.viewports or [""], then), entry.seen.in_frame)

    @property
    def traits(self) -> Traits:
        return self.place.traits or _NO_TRAITS

    @property
    def is_judged(self) -> bool:
        return isinstance(self.place, Place) and self.place.basis == "judged"


_Key = Callable[[str, Traits], Hashable]
_SURE: tuple[_Key, ...] = (
    lambda place, own: own.edit and (own.edit, place),
    lambda _, own: own.edit and (own.edit, own.words, own.looks),
    lambda place, own: (place, own.looks),
    lambda _, own: own.name,
    lambda _, own: own.words and (own.words, own.looks),
    lambda place, _: place,
    lambda _, own: own.words,
    lambda _, own: own.spot and (own.spot, own.looks),
)
"""From the strongest likeness to the weakest. What is left over may pair by these:"""
_LIKELY: tuple[_Key, ...] = (
    lambda _, own: not own.name and own.looks,
    lambda _, own: own.words and own.spot,
)


class Matches:
    """One to one, except that a fault in a row stands for the same fault in any number of rows."""

    def __init__(self, known: Iterable[Known], result: PageResult) -> None:
        self.result = result
        self.now: dict[Known, Sighting] = {}
        self.then: dict[str, Known] = {}
        """By the id of a place that the page has now."""
        self.inventory = cache(self._inventory)
        self._worst: dict[tuple[str, str], float] = defaultdict(float)
        rules: dict[str, tuple[list[Known], list[Sighting]]] = defaultdict(lambda: ([], []))
        for earlier in known:
            rules[earlier.place.rule][0].append(earlier)
            kind = (earlier.place.rule, earlier.traits.looks)
            self._worst[kind] = max(self._worst[kind], earlier.traits.degree)
        for sighting in result.sightings:
            rules[sighting.place.rule][1].append(sighting)
        for old, new in rules.values():
            for key in _SURE:
                self._pair(old, new, key)
            for key in _LIKELY:
                self._pair([each for each in old if not self._passes(each)], new, key)
            self._pair_rows(old, new)

    @cached_property
    def newcomers(self) -> Counter[tuple[str, str]]:
        """How many places that were not known there are, by rule and looks."""
        unknown = (
            sighting for sighting in self.result.sightings if sighting.place.id not in self.then
        )
        return Counter((sighting.place.rule, _traits(sighting).looks) for sighting in unknown)

    def is_worse(self, sighting: Sighting) -> bool:
        """Than the place that it is paired with, or than any other of the same rows."""
        known, now = self.then[sighting.place.id], _traits(sighting)
        was = known.traits.degree
        if known.traits.row or known.traits.repeats:
            was = self._worst[known.place.rule, known.traits.looks]
        return bool(was) and now.degree > was * _MUCH_WORSE

    def inventories(self, known: Known) -> list[Counts]:
        state = self.result.state_of(known.place)
        found = (self.inventory(viewport, state) for viewport in known.views)
        return list(filter(None, found))

    def _inventory(self, viewport: str, state: str | None) -> Counts:
        return unpacked(self.result.inventories.get(f"{viewport} {state or ''}", ""))

    def _passes(self, known: Known) -> bool:
        """This very element is there, so a fault elsewhere is not its own."""
        return known not in self.now and any(map(known.traits.is_in, self.inventories(known)))

    def _pair(self, old: Sequence[Known], new: Sequence[Sighting], key: _Key) -> None:
        waiting: dict[Hashable, list[Known]] = defaultdict(list)
        for earlier in old:
            if earlier not in self.now:
                waiting[key(earlier.place.id, earlier.traits)].append(earlier)
        for sighting in (seen for seen in new if seen.place.id not in self.then):
            if name := key(sighting.place.id, _traits(sighting)):
                alike = waiting.get(name, [])
                if known := next((each for each in alike if self._may_be(each, sighting)), None):
                    alike.remove(known)
                    self.now[known], self.then[sighting.place.id] = sighting, known

    def _may_be(self, known: Known, sighting: Sighting) -> bool:
        then, now = known.traits, _traits(sighting)
        if known.is_judged or sighting.place.basis == "judged" or not (then.looks and now.looks):
            return known.place.id == sighting.place.id
        if then.variant != now.variant:
            return False
        if then.name and then.name == now.name:
            return True
        stock = self.inventories(known)
        is_alike = then.looks == now.looks
        if then.name and (any(then.name in each for each in stock) or (now.name and not is_alike)):
            return False
        if is_alike or (then.words and now.words):
            return True
        # With no words to go by, it is another if its like remains, or if its icon has changed.
        remains = then.alike and any(each.get(then.looks, 0) >= then.alike for each in stock)
        return not remains and then.icon == now.icon

    def _pair_rows(self, old: Sequence[Known], new: Sequence[Sighting]) -> None:
        olds = {(e.traits.looks, e.traits.variant): e for e in old if e.traits.looks}
        news: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
        for sighting in new:
            news[_traits(sighting).looks, _traits(sighting).variant].append(sighting)
        marked = {name for seen in new for name in _traits(seen).marks}
        grown = set()
        for sighting in (seen for seen in new if seen.place.id not in self.then):
            now = _traits(sighting)
            known = olds.get(key := (now.looks, now.variant))
            if (
                known
                and not known.is_judged
                and (now.row or known.traits.row or known.traits.repeats)
            ):
                self.then[sighting.place.id] = known
                grown.add(key)
        for earlier in (each for each in old if each not in self.now and not each.is_judged):
            key = (earlier.traits.looks, earlier.traits.variant)
            is_of_rows = key in news and (
                earlier.traits.row or earlier.traits.repeats or key in grown
            )
            if is_of_rows and (key in grown or not self._is_fixed(earlier, news[key], marked)):
                self.now[earlier] = news[key][0]

    def _is_fixed(self, known: Known, failing: list[Sighting], marked: set[str]) -> bool:
        """Whether one row passes while others fail, rather than that there are fewer rows."""
        own = {name: 1 for name, n in known.traits.marks.items() if n == 1 and name not in marked}
        if any(has_any(each, own) for each in self.inventories(known)):
            return True
        alike = _traits(failing[0]).alike
        return alike > len(failing) and alike >= known.traits.alike and self._passes(known)


def _traits(sighting: Sighting) -> Traits:
    return sighting.place.traits or _NO_TRAITS
