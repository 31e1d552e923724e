"""Holding a run's results against the baseline, and making the next baseline from them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agentic_evals.evals.accessibility.axe import axe_rules
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.baseline import Accepted, Baseline, Comparison, Seen
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Finding, Place, Sighting
from agentic_evals.model.plan import FILES, Options, Plan
from agentic_evals.model.report import Conditions, PageResult
from agentic_evals.model.terms import LEVELS, within
from agentic_evals.project import baseline_file
from agentic_evals.project.root import Project
from agentic_evals.swarm.remembering import checks_of, is_like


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
    baseline: Baseline, results: Sequence[PageResult], evals: Catalogue, options: Options
) -> Comparison:
    known = {each.id for each in baseline.places}
    sightings = [each for result in results for each in result.sightings if _is_proven(each)]
    added = {
        name: _rules_of(name, evals).difference(then) for name, then in baseline.checked.items()
    }

    def is_newer(sighting: Sighting) -> bool:
        name, rule = sighting.place.eval, sighting.rule
        was_checked = within(rule.level, baseline.level) or rule.id in baseline.rules_on
        return name not in added or rule.id in added[name] or not was_checked

    return Comparison(
        accepted=frozenset(each.place.id for each in sightings if each.place.id in known),
        of_newer_rules=frozenset(
            each.place.id for each in sightings if each.place.id not in known and is_newer(each)
        ),
        fixed=tuple(_fixed(baseline, results, options)),
    )


def pruned(baseline: Baseline, results: Sequence[PageResult], options: Options) -> Baseline:
    fixed = {each.id for each in _fixed(baseline, results, options)}
    return baseline.model_copy(
        update={"places": tuple(each for each in baseline.places if each.id not in fixed)}
    )


def accepted(
    baseline: Baseline,
    results: Sequence[PageResult],
    findings: Sequence[Finding],
    evals: Catalogue,
    options: Options,
) -> Baseline:
    """With the findings' violations. What the run did not check again stays as it is."""
    standing = {place.id for finding in findings for place in finding.places}
    places = {each.id: each for each in pruned(baseline, results, options).places}
    for result in results:
        for sighting in filter(_is_proven, result.sightings):
            if (name := sighting.place.id) in standing:
                places[name] = entry_for(sighting, result, places.get(name))
    ran = {row.eval for result in results for row in result.coverage if row.outcome == "ran"}
    measured = (name for name in ran if evals[name].basis == "measured")
    return Baseline(
        level=max(baseline.level, options.level, key=LEVELS.index),
        rules_on=baseline.rules_on | options.rules_on,
        checked=baseline.checked | {name: tuple(_rules_of(name, evals)) for name in measured},
        places=tuple(places.values()),
    )


def in_files(entries: Iterable[Accepted]) -> Iterator[Place]:
    """As places, of which a review of the files says whether it got to them."""
    blank: dict[str, Any] = dict.fromkeys(("route", "selector", "snippet", "detail", "fix"), "")
    for each in (each for each in entries if each.file):
        yield Place(
            **each.model_dump(include={"id", "rule", "eval", "file"}),
            **blank,
            url=each.where,
            site=FILES.site,
            viewports=("",),
        )


def _is_proven(sighting: Sighting) -> bool:
    return (sighting.place.basis, sighting.verdict) == ("measured", "violation")


def _rules_of(name: str, evals: Catalogue) -> set[str]:
    """Those that it declares and are on. A linter's are the project's own, and never newer."""
    own = {rule.id for rule in evals[name].rules} if name in evals else set()
    off = (rule for rule, is_on in evals.project.config.rules.items() if not is_on)
    return (own | axe_rules() if name == "axe" else own).difference(off)


def entry_for(sighting: Sighting, result: PageResult, earlier: Accepted | None = None) -> Accepted:
    place, view = sighting.place, result.views[sighting.place.viewport]
    others = earlier.viewports if earlier and earlier.eval == place.eval else ()
    # A viewport that was checked again and is clean must not keep the entry from being pruned.
    checked = {row.viewport for row in checks_of(place, result, others) if row.conclusive}
    viewports = {*place.viewports, *set(others) - checked} - {""}
    return Accepted(
        page=place.route,
        file=place.file,
        rule=place.rule,
        id=place.id,
        eval=place.eval,
        viewports=tuple(sorted(viewports)),
        state=place.state,
        level=sighting.rule.level,
        seen=Seen(
            final_route=None if view.final_route == place.route else view.final_route,
            blocked=view.blocked,
            asks_password=view.asks_password,
            missing=tuple(sorted(view.missing)),
            in_frame=sighting.in_frame,
        ),
    )


def _fixed(
    baseline: Baseline, results: Sequence[PageResult], options: Options
) -> Iterator[Accepted]:
    """By route alone, so that the host may differ."""
    by_route: dict[str, list[PageResult]] = {}
    for result in results:
        by_route.setdefault(result.page.route, []).append(result)
    seen = {each.place.id for result in results for each in result.sightings}
    for each in baseline.places:
        own = by_route.get(each.page, [])
        is_silent = own and each.id not in seen and options.checks(each.rule, each.level)
        if is_silent and is_clean(each, own):
            yield each


def is_clean(entry: Accepted, results: list[PageResult]) -> bool:
    """All samples of its pattern were checked, the one that showed it among them."""
    viewports, seen = set(entry.viewports or [""]), entry.seen
    then = Conditions(
        final_route=seen.final_route or entry.page,
        blocked=seen.blocked,
        asks_password=seen.asks_password,
        missing=frozenset(seen.missing),
    )
    for result in results:
        if viewports != {r.viewport for r in checks_of(entry, result, viewports) if r.conclusive}:
            return False
    return any(
        all(is_like(then, result.views[each], seen.in_frame) for each in viewports)
        for result in results
    )
