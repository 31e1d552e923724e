"""Setting aside what .evals/dismissed.json names."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from agentic_evals.findings.grouping import cause_id, finding_ids
from agentic_evals.findings.ranking import deliberate, part_id, rank
from agentic_evals.model.findings import Dismissal, Finding, Place, Sighting
from agentic_evals.model.routes import is_among
from agentic_evals.model.urls import host_of, route_of


def apply_dismissals(
    sightings: list[Sighting], dismissals: Sequence[Dismissal]
) -> tuple[list[Finding], list[Finding]]:
    """The findings that stand, and those that are dismissed."""
    names = [{name, cause_id(s)} for name, s in zip(finding_ids(sightings), sightings, strict=True)]
    ids = set().union(*names)
    by_id: dict[str, list[Dismissal]] = {}
    for entry in (each for each in dismissals if each.finding):
        matching = [each for each in ids if each.startswith(entry.finding or "")]
        for name in entry.places or (matching if len(matching) == 1 else ()):
            by_id.setdefault(name, []).append(entry)
    by_rule = [entry for entry in dismissals if entry.rule]

    groups: dict[Dismissal | None, list[Sighting]] = {None: []}
    for sighting, own in zip(sightings, names, strict=True):
        named = (
            entry for name in (*sorted(own), sighting.place.id) for entry in by_id.get(name, ())
        )
        found = next((entry for entry in (*named, *by_rule) if _covers(entry, sighting)), None)
        groups.setdefault(found, []).append(sighting)

    standing = deliberate(groups.pop(None))
    taken = {finding.id for finding in standing}
    dismissed = []
    for dismissal, group in groups.items():
        for finding in deliberate(group):
            own_id = (
                part_id(finding.id, finding.places[0].id) if finding.id in taken else finding.id
            )
            taken.add(own_id)
            dismissed.append(finding.model_copy(update={"id": own_id, "dismissal": dismissal}))
    return standing, sorted(dismissed, key=rank)


def selectors_in(dismissals: Sequence[Dismissal]) -> tuple[str, ...]:
    """The selectors that a capture must try on every element."""
    return tuple(dict.fromkeys(entry.selector for entry in dismissals if entry.selector))


def _covers(entry: Dismissal, sighting: Sighting) -> bool:
    return (
        entry.rule in (None, sighting.rule.id)
        and (not entry.selector or entry.selector in sighting.matches)
        and (not entry.url or _url_matches(entry.url, sighting.place))
        and (not entry.places or sighting.place.id in entry.places)
    )


def _url_matches(pattern: str, place: Place) -> bool:
    """A pattern may name the target as it was typed, or a route, with any port."""
    if fnmatchcase(place.url, pattern):
        return True
    if not place.is_on_page:
        return False
    if "://" in pattern:
        if host_of(pattern) != host_of(place.url if "://" in place.url else f"//{place.url}"):
            return False
    elif not pattern.startswith(("/", "*")):
        pattern = f"/{pattern}"
    route_pattern = route_of(pattern) if "?" not in pattern else pattern
    # The route of a sample is its pattern.
    routes = [place.route, *([route_of(place.url)] if "://" in place.url else [])]
    return any(is_among(route, [route_pattern]) for route in routes)
