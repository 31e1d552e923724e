"""Comparing a run with what is remembered: new, persistent, regression and resolved."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from agentic_evals.model.baseline import Accepted
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.memory import Memory, OpenPlace, memory_key
from agentic_evals.model.plan import Options
from agentic_evals.model.report import Conditions, Coverage, PageResult
from agentic_evals.model.terms import History
from agentic_evals.store.history import Update
from agentic_evals.swarm.deliberation import deliberate, finding_id, part_id


def with_history(sightings: Iterable[Sighting], memory: Memory) -> list[Sighting]:
    histories = ((each, memory.history_of(each.place)) for each in sightings)
    return [s if s.place.history == now else s.with_place(history=now) for s, now in histories]


def for_report(result: PageResult, memory: Memory) -> PageResult:
    """With its history, and without what finds an element again, which only a result needs."""

    def lean(sighting: Sighting, history: History) -> Sighting:
        return sighting.with_place(history=history, anchor=None, area=None)

    sightings = tuple(lean(each, memory.history_of(each.place)) for each in result.sightings)
    withdrawn = tuple(lean(each, each.place.history) for each in result.withdrawn)
    return result.model_copy(update={"sightings": sightings, "withdrawn": withdrawn})


def remember(
    update: Update,
    results: Iterable[PageResult],
    options: Options,
    rejected: Iterable[Finding] = (),
) -> list[Finding]:
    """Put a run into the memory, a page at a time. Returns what it showed to be resolved.

    The results of one page must come together.
    What deliberation rejected was no fault, so it is forgotten and never reported as resolved.
    """
    forgotten = {memory_key(place) for finding in rejected for place in finding.places}
    gone: list[Sighting] = []
    sites = set()
    for key, own in groupby(results, lambda result: result.page.key):
        sites.add(key[0])
        known = update.open_on(key)
        after = _still_open(known, list(own), options)
        gone += [each.sighting for name, each in known.items() if name not in after]
        update.resolved -= {memory_key(each.sighting.place) for each in after.values()}
        after = {n: o for n, o in after.items() if memory_key(o.sighting.place) not in forgotten}
        update.put(key, after, (finding_id(each.sighting) for each in after.values()))
    update.resolved |= {memory_key(each.place) for each in gone}
    remaining = {n for page in update.pages.values() if page.site in sites for n in page.findings}
    return [_as_part(each) if each.id in remaining else each for each in deliberate(gone)]


def _still_open(
    known: dict[str, OpenPlace], results: list[PageResult], options: Options
) -> dict[str, OpenPlace]:
    still_open = {}
    for name, each in known.items():
        sighting, views = each.sighting, each.views
        if options.checks(sighting.rule.id, sighting.rule.level):
            clean = {viewport for result in results for viewport in _rechecked(each, result)}
            # The samples of a pattern share their places, so each of them has a say.
            for result in results:
                clean &= {
                    r.viewport for r in checks_of(sighting.place, result, clean) if r.finished
                }
            views = {viewport: then for viewport, then in views.items() if viewport not in clean}
        if views:
            still_open[name] = OpenPlace(sighting=sighting, views=views)
    for result in results:
        for sighting in result.sightings:
            earlier = still_open.get(sighting.place.id)
            is_same_eval = earlier and earlier.sighting.place.eval == sighting.place.eval
            views = earlier.views if earlier and is_same_eval else {}
            views = views | {name: result.views[name] for name in sighting.place.viewports}
            # Its pictures belong to this run's session, so a later report must not point at them.
            kept = sighting.with_place(evidence=(), outline=None, history="persistent", debate=())
            still_open[sighting.place.id] = OpenPlace(sighting=kept, views=views)
    return still_open


def checks_of(
    place: Place | Accepted, result: PageResult, viewports: Collection[str]
) -> Iterator[Coverage]:
    """The rows of the eval that sees a place, in the views that showed it."""
    if place.id not in result.absorbed and place.id not in result.unchecked:
        for row in result.coverage:
            if row.covers(place) and row.viewport in viewports:
                yield row


def _rechecked(known: OpenPlace, result: PageResult) -> Iterator[str]:
    """The viewports in which this run would have seen a fault, were it still there."""
    place, in_frame = known.sighting.place, known.sighting.in_frame
    for row in checks_of(place, result, known.views):
        is_cleared = row.finished and place.id in result.cleared
        is_decided = is_cleared if place.basis == "judged" else row.conclusive
        if is_decided and is_like(known.views[row.viewport], result.views[row.viewport], in_frame):
            yield row.viewport


def is_like(then: Conditions, now: Conditions, in_frame: bool) -> bool:
    return (
        now.final_route == then.final_route
        and (then.blocked or not now.blocked)
        and (then.asks_password or not now.asks_password)
        and now.missing <= then.missing
        and not (in_frame and now.unread_frames)
    )


def _as_part(finding: Finding) -> Finding:
    update = {"id": part_id(finding.id, "resolved"), "title": f"In part: {finding.title}"}
    return finding.model_copy(update=update)
