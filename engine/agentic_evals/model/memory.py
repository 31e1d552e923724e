"""What is remembered of an app from one run to the next."""

from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.report import Conditions, RunSummary
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import Frozen, History, Plentiful


class OpenPlace(Plentiful):
    sighting: Sighting
    views: dict[str, Conditions]
    """By viewport: where the fault was seen, and has not since been shown to be gone."""


class OpenPlaces(Frozen):
    """Of one page."""

    by_id: dict[str, OpenPlace] = {}


class PageMemory(Frozen):
    """What is known of a page without reading its places."""

    site: str
    route: str
    file: str
    places: frozenset[str]
    findings: frozenset[str]
    has_judged: bool


class Memory(Frozen):
    pages: dict[tuple[str, str], PageMemory] = {}
    """By site and route."""
    resolved: frozenset[str] = frozenset()
    runs: tuple[RunSummary, ...] = ()

    def history_of(self, place: Place) -> History:
        page = self.pages.get((place.site, place.route))
        if page and place.id in page.places:
            return "persistent"
        return "regression" if memory_key(place) in self.resolved else "new"


def memory_key(place: Place) -> str:
    """A place's id has no host in it, so the site keeps unrelated hosts apart."""
    return f"{place.id}@{place.site}"


def kind_key(place: Place) -> str:
    """By which a fault in a row is known again, with whatever data it comes back."""
    if not (place.traits and place.traits.row):
        return memory_key(place)
    return f"K-{digest(place.route, place.rule, place.traits.looks)}@{place.site}"
