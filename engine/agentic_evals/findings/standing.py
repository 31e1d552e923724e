"""A run's findings as later checks of some of its views leave them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from agentic_evals.findings.changes import Changes, deciding
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.model.findings import Dismissal, Finding, Sighting
from agentic_evals.model.report import PageResult

_View = tuple[str, str]
"""A page's URL, and a viewport."""


class News(NamedTuple):
    fixed: list[Finding]
    """What stood before a check and does not after it, whether of the run or new since."""
    new: list[Finding]
    """The reverse."""
    passing: list[Finding]
    """What now passes in the views that were checked, but was seen in others too."""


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
        self._resolved: set[tuple[str, _View]] = set()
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
        before, fresh = self._failing(), {result.page.url: result for result in results}
        changes = Changes(self._earlier, fresh)
        for place in (p for f in self._findings for p in deciding(f) if p.part in fresh):
            for viewport in place.viewports:
                fate, key = changes.fate(place, [viewport]), (place.id, (place.part, viewport))
                if fate.is_resolved:
                    self._resolved.add(key)
                elif is_everything or fate.outcome == "still-failing":
                    self._resolved.discard(key)
        for url, result in fresh.items():
            self._added[url] = self._added_on(result, changes.unknown(url), is_everything)
        self.fixed = {f.id for f in self._findings if not any(self._unresolved(f))}
        sightings = (sighting for own in self._added.values() for sighting in own)
        self.added = apply_dismissals(list(sightings), self._dismissals)[0]
        after = self._failing()
        checked = {(url, viewport) for url, result in fresh.items() for viewport in result.views}
        return News(
            fixed=[finding for key, (finding, _) in before.items() if key not in after],
            new=[finding for key, (finding, _) in after.items() if key not in before],
            passing=[
                finding
                for key, (finding, views) in after.items()
                if key in before and before[key][1] & checked and not views & checked
            ],
        )

    def _unresolved(self, finding: Finding) -> Iterator[_View]:
        for place in deciding(finding):
            views = ((place.part, viewport) for viewport in place.viewports)
            yield from (view for view in views if (place.id, view) not in self._resolved)

    def _failing(self) -> dict[tuple[str, bool], tuple[Finding, set[_View]]]:
        """By its id and whether it is new, each standing finding, with the views that show it."""
        of_run = (finding for finding in self._findings if finding.id not in self.fixed)
        failing = {(f.id, False): (f, set(self._unresolved(f))) for f in of_run}
        for finding in self.added:
            views = {(place.part, size) for place in finding.places for size in place.viewports}
            failing[finding.id, True] = finding, views
        return failing

    def _added_on(
        self, result: PageResult, unknown: list[Sighting], is_everything: bool
    ) -> list[Sighting]:
        url, rows = result.page.url, [row for row in result.coverage if row.conclusive]
        added = {}
        for sighting in () if is_everything and result.is_whole else self._added.get(url, ()):
            decided = {row.viewport for row in rows if row.covers(sighting.place)}
            if rest := tuple(size for size in sighting.place.viewports if size not in decided):
                added[sighting.place.id] = sighting.with_place(viewports=rest)
        # The run looked at these on another page, which is checked again too.
        shared = tuple(s.name for s in self._earlier[url].outcome.states if s.reviewed_on)
        for sighting in (s for s in unknown if not (s.place.state or "").startswith(shared)):
            place = sighting.place
            others = added[place.id].place.viewports if place.id in added else ()
            viewports = tuple(dict.fromkeys((*place.viewports, *others)))
            added[place.id] = sighting.with_place(viewports=viewports)
        return list(added.values())
