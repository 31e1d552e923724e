"""Holding a run's results against the baseline, and making the next baseline from them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from agentic_evals.evals.accessibility.axe import axe_rules
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.matching import Known
from agentic_evals.findings.resolution import Resolution, still_open_note
from agentic_evals.model.baseline import Accepted, Baseline, Comparison, Seen
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.plan import FILES, Options, Page, Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.terms import LEVELS, within
from agentic_evals.project import baseline_file
from agentic_evals.project.root import Project

_ELSEWHERE = "folder:elsewhere"


def baseline_for(plan: Plan, project: Project) -> Baseline | None:
    """It is read for a review of the files too, which must say which of its files it got to."""
    if not (plan.options.new_only or plan.on_files):
        return None
    baseline = baseline_file.read(project.baseline_file)
    if plan.options.new_only and not baseline:
        raise BadInput(
            f"--new-only needs {project.baseline_file}.",
            "Run agentic-evals baseline accept, and commit that file.",
        )
    return baseline


def compare(
    baseline: Baseline, results: Iterable[PageResult], evals: Catalogue, options: Options
) -> Comparison:
    """The results of one page must come together."""
    added = {
        name: _rules_of(name, evals).difference(then) for name, then in baseline.checked.items()
    }

    finders = (evals[name] for name in baseline.checked if name in evals)
    kinds = {"wall", *(kind for finder in finders for kind in finder.finds)}

    def unseen_states(result: PageResult) -> set[str]:
        """Those of a kind or at a depth that the baseline's runs did not look for."""
        states = result.outcome.states
        unseen = {s.name for s in states if s.kind not in kinds or s.depth > baseline.depth}
        return unseen | {state.name for state in states if state.within in unseen}

    def is_newer(sighting: Sighting) -> bool:
        name, rule = sighting.place.eval, sighting.rule
        was_checked = within(rule.level, baseline.level) or rule.id in baseline.rules_on
        was_seen = sighting.since <= baseline.accepted_in
        return name not in added or rule.id in added[name] or not (was_checked and was_seen)

    known: set[str] = set()
    newer: set[str] = set()
    unknown: set[str] = set()
    fixed: list[Accepted] = []
    for site, resolution in _by_page(baseline, results, shares_states=True):
        fixed += _fixed(site, resolution, options)
        for matches in resolution.matches:
            unseen = unseen_states(matches.result)
            for each in filter(is_proven, matches.result.sightings):
                if each.place.id in matches.then and not matches.is_worse(each):
                    known.add(each.place.id)
                else:
                    only_warns = each.place.state in unseen or is_newer(each)
                    (newer if only_warns else unknown).add(each.place.id)
    # Two sites may each have a place of one id, and one of them being new is what counts.
    return Comparison(
        accepted=frozenset(known - unknown),
        of_newer_rules=frozenset(newer - known - unknown),
        fixed=tuple(fixed),
    )


def pruned(baseline: Baseline, results: Sequence[PageResult], options: Options) -> Baseline:
    pages = _by_page(baseline, sorted(results, key=lambda result: result.page.key))
    fixed = {entry.order for page in pages for entry in _fixed(*page, options)}
    kept = tuple(place for place in baseline.places if place.order not in fixed)
    return baseline.model_copy(update={"places": kept})


def why_kept(baseline: Baseline, results: Sequence[PageResult], options: Options) -> list[str]:
    """A note on the entries that passed, and that only a missing viewport keeps."""
    pages = _by_page(baseline, sorted(results, key=lambda result: result.page.key))
    lacking = (
        page.viewports_lacking(known)
        for _, page in pages
        for known in page.known
        if options.checks(known.place.rule, _entry(known).level)
    )
    return still_open_note(list(filter(None, lacking)))


def accepted(
    baseline: Baseline,
    results: Sequence[PageResult],
    findings: Sequence[Finding],
    evals: Catalogue,
    options: Options,
) -> Baseline:
    """With the findings' violations. What the run did not check again stays as it is."""
    standing = {place.id for finding in findings for place in finding.places}
    kept = pruned(baseline, results, options)
    places = {place.order: place for place in kept.places}
    for site, resolution in _by_page(kept, sorted(results, key=lambda each: each.page.key)):
        earlier: dict[str, Accepted] = {}
        for known in resolution.known:
            now, entry = resolution.seen_as(known), _entry(known)
            if now and now.place.id in standing and is_proven(now) and entry.site in (site, ""):
                earlier.setdefault(now.place.id, places.pop(entry.order))
        for result in (match.result for match in resolution.matches):
            for sighting in filter(is_proven, result.sightings):
                if (name := sighting.place.id) in standing:
                    entry = earlier[name] = _renewed(earlier.get(name), sighting, result)
                    places[entry.order] = entry
    ran = {row.eval for result in results for row in result.coverage if row.outcome == "ran"}
    measured = (name for name in ran if evals[name].basis == "measured")
    return Baseline(
        level=max(baseline.level, options.level, key=LEVELS.index),
        depth=max([baseline.depth, *(result.depth for result in results)]),
        rules_on=baseline.rules_on | options.rules_on,
        checked=baseline.checked | {name: tuple(_rules_of(name, evals)) for name in measured},
        places=tuple(places.values()),
    )


def _by_page(
    baseline: Baseline, results: Iterable[PageResult], shares_states: bool = False
) -> Iterator[tuple[str, Resolution]]:
    """A host that the baseline does not know, such as a preview's, takes the others' entries.

    A state that many pages have was accepted on one of them, and may now be reviewed on another.
    """
    by_route: dict[str, list[Accepted]] = {}
    by_state: dict[tuple[str, str], list[Accepted]] = {}
    for entry in baseline.places:
        by_route.setdefault(entry.page, []).append(entry)
        if shares_states and entry.state and entry.traits:
            by_state.setdefault((entry.state, entry.traits.state), []).append(entry)
    sites = {entry.site for entry in baseline.places}
    for (_, route), group in groupby(results, lambda result: result.page.key):
        own = list(group)
        site = _site_of(own[0].page)
        lenders = {site} if site in sites else {each for each in sites if _may_lend(each, site)}
        states = {(state.name, state.key): None for r in own for state in r.outcome.states}
        shared = (entry for state in states for entry in by_state.get(state, ()))
        listed = (*by_route.get(route, ()), *(entry for entry in shared if entry.page != route))
        entries = (each for each in listed if each.site in (*lenders, ""))
        yield site, Resolution(map(Known.accepted, entries), own)


def _site_of(page: Page) -> str:
    """A folder outside the project has another path on each machine."""
    is_outside = page.site.startswith("folder:") and Path(page.site.partition(":")[2]).is_absolute()
    return _ELSEWHERE if is_outside else page.site


def _may_lend(known: str, other: str) -> bool:
    """Two folders of a project are two sites, but a folder may be what a host serves."""
    return _ELSEWHERE in (known, other) or not all(e.startswith("folder:") for e in (known, other))


def _fixed(site: str, resolution: Resolution, options: Options) -> Iterator[Accepted]:
    """An entry that names no site is a folder's own only if others of its page are seen there."""
    is_recognised = any(resolution.seen_as(earlier) for earlier in resolution.known)
    own = (site, "") if is_recognised or not site.startswith("folder:") else (site,)
    for known in resolution.known:
        entry = _entry(known)
        is_checked = entry.site in own and options.checks(entry.rule, entry.level)
        if is_checked and resolution.fate(known).is_resolved:
            yield entry


def _entry(known: Known) -> Accepted:
    assert isinstance(known.place, Accepted)
    return known.place


def in_files(entries: Iterable[Accepted]) -> Iterator[Place]:
    """As places, of which a review of the files says whether it got to them."""
    blank: dict[str, Any] = dict.fromkeys(("route", "selector", "snippet", "detail", "fix"), "")
    for entry in (each for each in entries if each.file):
        yield Place(
            **entry.model_dump(include={"id", "rule", "eval", "file"}),
            traits=entry.traits,
            **blank,
            url=entry.where,
            site=FILES.site,
            viewports=("",),
        )


def is_proven(sighting: Sighting) -> bool:
    return (sighting.place.basis, sighting.verdict) == ("measured", "violation")


def _rules_of(name: str, evals: Catalogue) -> set[str]:
    """Those that it declares and are on. A linter's are the project's own, and never newer."""
    own = {rule.id for rule in evals[name].rules} if name in evals else set()
    off = (rule for rule, is_on in evals.project.config.rules.items() if not is_on)
    return (own | axe_rules() if name == "axe" else own).difference(off)


def _renewed(earlier: Accepted | None, sighting: Sighting, result: PageResult) -> Accepted:
    """An entry that still tells the same stays as it is, so that the file's diff is small."""
    entry = entry_for(sighting, result)
    if not (earlier and earlier.eval == entry.eval):
        return entry
    # A viewport that was checked again and is clean must not keep the entry from being pruned.
    checked = {row.viewport for row in result.coverage if row.covers(entry) and row.conclusive}
    viewports = tuple(sorted({*entry.viewports, *set(earlier.viewports) - checked}))
    entry = entry.model_copy(update={"viewports": viewports})
    moving = {"seen": {"code", "port"}, "traits": {"spot"}}
    return (
        earlier if earlier.model_dump(exclude=moving) == entry.model_dump(exclude=moving) else entry
    )


def entry_for(sighting: Sighting, result: PageResult) -> Accepted:
    place, view = sighting.place, result.views[sighting.place.viewport]
    own = {
        "final_route": None if view.final_route == place.route else view.final_route,
        "missing": sorted(view.missing),
        "dismissed": sorted(view.dismissed),
        "in_frame": sighting.in_frame,
    }
    return Accepted(
        site=_site_of(result.page),
        page=place.route,
        file=place.file,
        rule=place.rule,
        id=place.id,
        eval=place.eval,
        viewports=tuple(sorted(filter(None, place.viewports))),
        state=place.state,
        level=sighting.rule.level,
        seen=Seen(**view.model_dump(exclude={"unread_frames"}) | own),
        traits=place.traits,
    )
