"""What a run's results show of an issue: whether its fault is still there, gone, or unchecked."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from agentic_evals.findings.baseline import entry_for
from agentic_evals.findings.grouping import cause_id, own_id
from agentic_evals.findings.matching import Known
from agentic_evals.findings.resolution import Fate, Resolution
from agentic_evals.github.issue import Filed, page_key
from agentic_evals.github.marker import Check
from agentic_evals.model.baseline import Accepted
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Options
from agentic_evals.model.report import PageResult


class FaultStatus:
    def __init__(self, results: Iterable[PageResult], options: Options) -> None:
        self._options = options
        self._pages: dict[tuple[str, str], list[PageResult]] = {}
        for result in results:
            self._pages.setdefault(result.page.key, []).append(result)

    def checks_for(self, finding: Finding) -> tuple[Check, ...]:
        """None for a judged finding, whose absence shows nothing."""
        ids = {place.id for place in finding.places if place.basis == "measured"}
        keys = dict.fromkeys((place.site, place.route) for place in finding.places)
        checks = (
            Check(site=result.page.site, entry=entry_for(sighting, result))
            for key in keys
            for result in self._pages.get(key, ())
            for sighting in result.sightings
            if sighting.place.id in ids
        )
        return distinct(checks)

    def were_checked(self, checks: Iterable[Check]) -> bool:
        """Whether each is shown to be still there, or to be resolved."""
        return all(fate and fate.outcome != "unverifiable" for fate in self._fates(checks))

    def are_all(self, checks: Sequence[Check], places: Collection[str]) -> bool:
        """Whether some checks and some of the run's places are the same faults, in any words."""
        matched = set()
        for resolution in self._resolutions(checks):
            if not all(map(resolution.seen_as, resolution.known)):
                return False
            matched |= {name for match in resolution.matches for name in match.then}
        return bool(checks) and matched.issuperset(places)

    def _resolutions(self, checks: Iterable[Check]) -> Iterator[Resolution]:
        pages: dict[tuple[str, str], list[Known]] = {}
        for check in checks:
            pages.setdefault((check.site, check.entry.page), []).append(Known.accepted(check.entry))
        return (
            Resolution(known, self._pages.get(key, []), knows_all=False)
            for key, known in pages.items()
        )

    def _fates(self, checks: Iterable[Check]) -> Iterator[Fate | None]:
        for resolution in self._resolutions(checks):
            for known in resolution.known:
                entry = known.place
                assert isinstance(entry, Accepted)
                is_checked = resolution.matches and self._options.checks(entry.rule, entry.level)
                yield resolution.fate(known) if is_checked else None

    def shows_gone(self, filed: Filed) -> bool:
        """Whatever is dismissed, unsure or under another id now is still there."""
        record = filed.body.record
        if not (record and record.checks):
            return False
        if not all(fate and fate.is_resolved for fate in self._fates(record.checks)):
            return False
        on_pages = (
            page_key(n, check.entry.page) for n in record.findings for check in record.checks
        )
        return not self.shows_any([*filed.body.keys, *on_pages])

    def shows_any(self, keys: Iterable[str]) -> bool:
        return not self._seen.isdisjoint(keys)

    @cached_property
    def _seen(self) -> set[str]:
        seen: set[str] = set()
        for result in (result for own in self._pages.values() for result in own):
            seen |= result.absorbed
            seen |= {sighting.place.id for sighting in result.sightings}
            names = {*map(cause_id, result.sightings), *map(own_id, result.sightings)}
            seen |= {page_key(name, result.page.route) for name in names}
        return seen


def distinct(checks: Iterable[Check]) -> tuple[Check, ...]:
    """One place stands for all that have its traits, or for the same place in other rows."""
    found: dict[object, Check] = {}
    for check in checks:
        entry, traits = check.entry, check.entry.traits
        own = traits and (traits.looks, not (traits.row and traits.kin) and entry.id)
        found.setdefault(
            (
                check.site,
                entry.page,
                entry.file,
                entry.rule,
                entry.eval,
                entry.viewports,
                entry.state,
                own,
            ),
            check,
        )
    return tuple(found.values())
