"""Comparing a run with what is remembered: new, persistent, regression and resolved."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from agentic_evals.findings.grouping import own_id
from agentic_evals.findings.matching import Known
from agentic_evals.findings.ranking import deliberate, part_id
from agentic_evals.findings.resolution import Resolution, is_like, still_open_note, unchecked
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.memory import Memory, OpenPlace, kind_key, memory_key
from agentic_evals.model.plan import Options
from agentic_evals.model.report import Conditions, PageResult
from agentic_evals.model.terms import History
from agentic_evals.store.history import Update


class Remembered(NamedTuple):
    resolved: list[Finding]
    notes: list[str]
    """On what passed and yet stays open."""


def with_history(sightings: Iterable[Sighting], memory: Memory) -> list[Sighting]:
    histories = ((sighting, memory.history_of(sighting.place)) for sighting in sightings)
    return [s if s.place.history == now else s.with_place(history=now) for s, now in histories]


def for_report(result: PageResult, histories: Mapping[str, History]) -> PageResult:
    """With its history, and without what finds an element again, which only a result needs."""

    def lean(sighting: Sighting) -> Sighting:
        history = histories.get(memory_key(sighting.place), sighting.place.history)
        return sighting.with_place(history=history, traits=None, area=None)

    own = {"sightings": tuple(map(lean, result.sightings)), "inventories": {}}
    own |= {name: tuple(map(lean, getattr(result, name))) for name in ("withdrawn", "questions")}
    return result.model_copy(update=own)


def remember(
    update: Update,
    results: Iterable[PageResult],
    options: Options,
    rejected: Iterable[Finding] = (),
) -> Remembered:
    """Put a run into the memory, a page at a time.

    The results of one page must come together.
    What deliberation rejected was no fault, so it is forgotten and never reported as resolved.
    """
    forgotten = {memory_key(place) for finding in rejected for place in finding.places}
    gone: list[Sighting] = []
    lacking: list[set[str]] = []
    sites = set()
    for key, own in groupby(results, lambda result: result.page.key):
        sites.add(key[0])
        known = update.open_on(key).values()
        earlier = {Known(o.sighting.place, o.views, o.sighting.in_frame): o for o in known}
        resolution = Resolution(earlier, list(own))
        update.histories |= _histories(resolution, update.before)
        after, cleared = _still_open(earlier, resolution, options)
        gone += cleared
        asked = (
            k for k, o in earlier.items() if options.checks(k.place.rule, o.sighting.rule.level)
        )
        lacking += filter(None, map(resolution.viewports_lacking, asked))
        update.resolved -= {k for each in after.values() for k in _keys(each.sighting.place)}
        after = {n: o for n, o in after.items() if memory_key(o.sighting.place) not in forgotten}
        update.put(key, after, (own_id(each.sighting) for each in after.values()))
    update.resolved |= {key for sighting in gone for key in _keys(sighting.place)}
    remaining = {n for page in update.pages.values() if page.site in sites for n in page.findings}
    resolved = [
        _as_part(finding) if finding.id in remaining else finding for finding in deliberate(gone)
    ]
    return Remembered(resolved, still_open_note(lacking))


def _keys(place: Place) -> tuple[str, str]:
    return memory_key(place), kind_key(place)


def _histories(resolution: Resolution, memory: Memory) -> Iterator[tuple[str, History]]:
    for matches in resolution.matches:
        for place in (sighting.place for sighting in matches.result.sightings):
            is_back = not memory.resolved.isdisjoint(_keys(place))
            is_known = any(place.id in match.then for match in resolution.matches)
            yield (
                memory_key(place),
                "persistent" if is_known else "regression" if is_back else "new",
            )


def _still_open(
    earlier: dict[Known, OpenPlace], resolution: Resolution, options: Options
) -> tuple[dict[str, OpenPlace], list[Sighting]]:
    """What is open after a run, by id, and what that showed to be resolved."""
    still_open: dict[str, OpenPlace] = {}
    unseen: dict[str, dict[str, Conditions]] = {}
    cleared = []
    for known, each in earlier.items():
        rule, now = each.sighting.rule, resolution.seen_as(known)
        checked = _checked(known, resolution) if options.checks(rule.id, rule.level) else []
        if now or (checked and resolution.fate(known, checked).is_resolved):
            views = {name: then for name, then in each.views.items() if name not in checked}
        else:
            views = each.views
        if now and now.place.eval == known.place.eval:
            unseen.setdefault(now.place.id, {}).update(views)
        elif views and not now:
            still_open[known.place.id] = OpenPlace(sighting=each.sighting, views=views)
        elif not now:
            cleared.append(each.sighting)
    for result in (match.result for match in resolution.matches):
        for sighting in result.sightings:
            views = unseen.setdefault(name := sighting.place.id, {})
            views |= {viewport: result.views[viewport] for viewport in sighting.place.viewports}
            # Its pictures belong to this run's session, so a later report must not point at them.
            kept = sighting.with_place(
                evidence=(), outline=None, has_before=False, history="persistent", debate=()
            )
            still_open[name] = OpenPlace(sighting=kept, views=views)
    return still_open, cleared


def _checked(known: Known, resolution: Resolution) -> list[str]:
    """The viewports in which this run would have seen a fault, were it still there."""
    results = [match.result for match in resolution.matches]
    return [
        name
        for name, then in known.views.items()
        if not any(unchecked(replace(known, views={name: then}), result) for result in results)
        if any(is_like(then, result.views[name], known.in_frame) for result in results)
    ]


def _as_part(finding: Finding) -> Finding:
    update = {"id": part_id(finding.id, "resolved"), "title": f"In part: {finding.title}"}
    return finding.model_copy(update=update)
