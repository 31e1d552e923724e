"""What a run's results show of an issue: whether its fault is still there, gone, or unchecked."""

from collections.abc import Iterable
from functools import cached_property

from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Options
from agentic_evals.model.report import PageResult
from agentic_evals.publish.issue import Filed, page_key
from agentic_evals.publish.marker import Check
from agentic_evals.swarm.baselining import entry_for, is_clean
from agentic_evals.swarm.deliberation import finding_id


class Standing:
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

    def was_checked(self, check: Check) -> bool:
        entry, results = check.entry, self._pages.get((check.site, check.entry.page))
        return bool(
            results and self._options.checks(entry.rule, entry.level) and is_clean(entry, results)
        )

    def shows_gone(self, filed: Filed) -> bool:
        """Whatever is dismissed, unsure or under another id now is still there."""
        record = filed.body.record
        if not (record and record.checks and all(map(self.was_checked, record.checks))):
            return False
        on_pages = (page_key(n, each.entry.page) for n in record.findings for each in record.checks)
        return not self.shows_any([*filed.body.keys, *on_pages])

    def shows_any(self, keys: Iterable[str]) -> bool:
        return not self._seen.isdisjoint(keys)

    @cached_property
    def _seen(self) -> set[str]:
        seen: set[str] = set()
        for result in (result for own in self._pages.values() for result in own):
            seen |= result.absorbed
            seen |= {each.place.id for each in result.sightings}
            seen |= {page_key(n, result.page.route) for n in set(map(finding_id, result.sightings))}
        return seen


def distinct(checks: Iterable[Check]) -> tuple[Check, ...]:
    """One place stands for all that the same check sees."""
    found: dict[object, Check] = {}
    for check in checks:
        found.setdefault((check.site, check.entry.model_copy(update={"id": ""})), check)
    return tuple(found.values())
