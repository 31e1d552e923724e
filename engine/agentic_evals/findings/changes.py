"""What changed between the results that findings came from and fresh ones."""

from collections.abc import Collection, Mapping

from agentic_evals.findings.matching import Known
from agentic_evals.findings.resolution import Fate, Resolution
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.report import PageResult
from agentic_evals.model.verification import Outcome, PlaceCheck, Verified


def deciding(finding: Finding) -> list[Place]:
    """The judged places that a measured finding gained have no say in whether it is fixed."""
    return [place for place in finding.places if place.basis == finding.basis]


class Changes:
    """Between the results that findings came from and fresh ones, each by the URL of its page."""

    def __init__(self, earlier: Mapping[str, PageResult], fresh: Mapping[str, PageResult]) -> None:
        self._earlier = earlier
        self._fresh = fresh
        self._resolutions: dict[str, Resolution] = {}
        self._known: dict[tuple[str, str], tuple[Known, Sighting]] = {}

    def checked(self, finding: Finding) -> Verified:
        checks = []
        for place in deciding(finding):
            outcome, reason = self.fate(place)
            where = {"id": place.id, "url": place.url, "selector": place.selector}
            checks.append(PlaceCheck(**where, outcome=outcome, reason=reason))
        outcome = _overall({check.outcome for check in checks})
        return Verified(id=finding.id, title=finding.title, outcome=outcome, places=checks)

    def fate(self, place: Place, viewports: Collection[str] | None = None) -> Fate:
        resolution = self._resolution(place.part) if place.part in self._earlier else None
        if not (resolution and (found := self._known.get((place.part, place.id)))):
            return Fate("unverifiable", "The earlier result of its page is missing.")
        known, then = found
        now = resolution.seen_as(known)
        if now and known.is_judged:
            answer = now.place.debate[-1]
            return Fate(
                "still-failing" if answer.outcome == "confirmed" else "unverifiable", answer.reason
            )
        if now and then.verdict != "unsure" and now.verdict == "unsure":
            return Fate("unverifiable", now.place.detail)
        return resolution.fate(known, viewports)

    def unknown(self, url: str) -> list[Sighting]:
        """What a page has now and did not have, in these words or others."""
        [matches] = self._resolution(url).matches
        return [
            sighting
            for sighting in matches.result.sightings
            if sighting.place.id not in matches.then
        ]

    def introduced(self, url: str) -> list[Sighting]:
        rows = {(row.eval, row.viewport) for row in self._earlier[url].coverage if row.conclusive}
        return [
            sighting
            for sighting in self.unknown(url)
            if any((sighting.place.eval, viewport) in rows for viewport in sighting.place.viewports)
        ]

    def _resolution(self, url: str) -> Resolution:
        if url not in self._resolutions:
            then = self._earlier[url]
            own = {(url, s.place.id): (Known.seen_in(then, s), s) for s in then.sightings}
            self._known |= own
            self._resolutions[url] = Resolution((k for k, _ in own.values()), [self._fresh[url]])
        return self._resolutions[url]


def _overall(outcomes: set[Outcome]) -> Outcome:
    if len(outcomes) == 1:
        return next(iter(outcomes))
    if "still-failing" in outcomes:
        return "partly-fixed" if "fixed" in outcomes else "still-failing"
    return "unverifiable" if "unverifiable" in outcomes else "partly-fixed"
