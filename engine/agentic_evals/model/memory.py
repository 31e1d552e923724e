"""What is remembered of an app from one run to the next."""

from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.report import Conditions, RunSummary
from agentic_evals.model.terms import Frozen, History


class OpenPlace(Frozen):
    sighting: Sighting
    views: dict[str, Conditions]
    """By viewport: where the fault was seen, and has not since been shown to be gone."""


class Memory(Frozen):
    open: dict[str, OpenPlace] = {}
    resolved: frozenset[str] = frozenset()
    runs: tuple[RunSummary, ...] = ()

    def history_of(self, place: Place) -> History:
        key = memory_key(place)
        if key in self.open:
            return "persistent"
        return "regression" if key in self.resolved else "new"


def memory_key(place: Place) -> str:
    """A place's id has no host in it, so the site keeps unrelated hosts apart."""
    return f"{place.id}@{place.site}"
