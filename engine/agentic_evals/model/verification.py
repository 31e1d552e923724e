"""What checking findings again showed."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from agentic_evals.model.findings import Finding
from agentic_evals.model.spending import Spend
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, Prose, count

Outcome = Literal["fixed", "partly-fixed", "still-failing", "gone", "unverifiable"]


class PlaceCheck(Frozen):
    id: str
    url: Line
    selector: Line
    outcome: Outcome
    reason: Line


class Verified(Frozen):
    id: str
    title: Line
    outcome: Outcome
    places: Sequence[PlaceCheck]

    @property
    def summary(self) -> str:
        outcomes = Counter(place.outcome for place in self.places)
        if len(outcomes) > 1:
            return (
                ", ".join(f"{n} {outcome.replace('-', ' ')}" for outcome, n in outcomes.items())
                + "."
            )
        where = f" ({count(len(self.places), 'place')})" if len(self.places) > 1 else ""
        return self.places[0].reason + where


class OpenQuestion(Frozen):
    """About a judged place whose fix only a judge can tell."""

    id: str
    place_id: str
    text: Prose
    picture: str | None
    """By its path within the verification's folder."""


class Verification(Frozen):
    results: tuple[Verified, ...]
    introduced: tuple[Finding, ...]
    """What the pages have now that they did not have then."""
    spend: Spend = Spend()
    questions: tuple[OpenQuestion, ...] = ()

    def has(self, outcome: Outcome) -> bool:
        return any(place.outcome == outcome for result in self.results for place in result.places)
