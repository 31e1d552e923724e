"""A run's findings as later checks of some of its pages leave them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from agentic_evals.findings.changes import Changes, deciding
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.model.findings import Dismissal, Finding, Sighting
from agentic_evals.model.report import PageResult


class News(NamedTuple):
    fixed: list[Finding]
    """What stood before a check and does not after it, whether of the run or new since."""
    new: list[Finding]
    """The reverse."""


class Standing:
    def __init__(
        self,
        findings: Sequence[Finding],
        earlier: Mapping[str, PageResult],
        dismissals: Sequence[Dismissal],
    ) -> None:
        """`earlier` holds the run's results, by the URL of their page."""
        self._findings = findings
        self._earlier = earlier
        self._dismissals = dismissals
        self._resolved: set[tuple[str, str]] = set()
        self._added: dict[str, list[Sighting]] = {}
        self.fixed: set[str] = set()
        """The ids of the run's findings of which every place is resolved."""
        self.added: list[Finding] = []
        """What the run did not have. One may have the id of a finding that has gained a place."""

    @property
    def findings(self) -> list[Finding]:
        return [*(f for f in self._findings if f.id not in self.fixed), *self.added]

    def update(self, results: Sequence[PageResult], is_everything: bool) -> News:
        """A check of only some things leaves what it could not decide as it was."""
        before, fresh = self._by_id(), {result.page.url: result for result in results}
        changes = Changes(self._earlier, fresh)
        for place in (p for f in self._findings for p in deciding(f) if p.part in fresh):
            fate = changes.fate(place)
            if fate.is_resolved:
                self._resolved.add((place.part, place.id))
            elif is_everything or fate.outcome == "still-failing":
                self._resolved.discard((place.part, place.id))
        for url, result in fresh.items():
            self._added[url] = self._added_on(result, changes.unknown(url), is_everything)
        self.fixed = {
            finding.id
            for finding in self._findings
            if all((place.part, place.id) in self._resolved for place in deciding(finding))
        }
        sightings = (sighting for own in self._added.values() for sighting in own)
        self.added = apply_dismissals(list(sightings), self._dismissals)[0]
        after = self._by_id()
        return News(
            [finding for key, finding in before.items() if key not in after],
            [finding for key, finding in after.items() if key not in before],
        )

    def _by_id(self) -> dict[tuple[str, bool], Finding]:
        standing = {(f.id, False): f for f in self._findings if f.id not in self.fixed}
        return standing | {(finding.id, True): finding for finding in self.added}

    def _added_on(
        self, result: PageResult, unknown: list[Sighting], is_everything: bool
    ) -> list[Sighting]:
        url = result.page.url
        # The run looked at these on another page, which is checked again too.
        shared = tuple(s.name for s in self._earlier[url].outcome.states if s.reviewed_on)
        now = {s.place.id: s for s in unknown if not (s.place.state or "").startswith(shared)}
        rows = [row for row in result.coverage if row.conclusive]
        undecided = (
            sighting
            for sighting in self._added.get(url, ())
            if not (is_everything and result.is_whole)
            if not any(row.covers(sighting.place) for row in rows)
        )
        kept = {sighting.place.id: sighting for sighting in undecided}
        return list((kept | now).values())
