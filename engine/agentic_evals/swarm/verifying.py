"""Checking findings again on fresh evidence: is each fixed, and did the change break anything?"""

from collections.abc import Mapping, Sequence

from agentic_evals.evals.api import Depth
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.llm.client import Model
from agentic_evals.model.findings import Dismissal, Finding, Place
from agentic_evals.model.flows import state_in
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.spending import Spend
from agentic_evals.model.verification import Outcome, PlaceCheck, Verification, Verified
from agentic_evals.project.library import Library
from agentic_evals.swarm.bench import ModelBench
from agentic_evals.swarm.controls import Controls
from agentic_evals.swarm.crew import Crew
from agentic_evals.swarm.fan_out import Keep
from agentic_evals.swarm.muting import mute, selectors_in
from agentic_evals.swarm.reaching.access import Reach
from agentic_evals.swarm.remembering import is_like
from agentic_evals.swarm.second_check import review_afresh


async def verify(
    findings: Sequence[Finding],
    plan: Plan,
    evals: Catalogue,
    earlier: dict[str, PageResult],
    dismissals: list[Dismissal],
    keep: Keep,
    library: Library,
    model: Model | None,
    reach: Reach,
) -> Verification:
    """`earlier` holds the results that the findings came from, by the URL of their page."""
    places = tuple(place for finding in findings for place in deciding(finding))
    ids = {place.id for place in places}
    sightings = [each for result in earlier.values() for each in result.sightings]
    known = tuple(each for each in sightings if each.place.id in ids)
    seen_before = {each.place.id for each in sightings}
    urls = {place.part for place in places}
    bench = ModelBench.of(model, library, known, only_follows_up=True)
    crew = Crew(
        _narrowed(plan, evals, places),
        evals,
        selectors_in(dismissals),
        Controls(),
        bench=bench,
        warm=reach.warm,
        sought=tuple(s.place for s in sightings if s.place.id in ids or s.place.file),
        only_shows=lambda each: not (each.withdrawn or each.place.id in seen_before),
        access=reach.access,
        tracing="off",
    )
    parts = {number: page for number, page in enumerate(plan.parts) if page.url in urls}
    fresh = {result.page.url: result for result in await review_afresh(parts, crew, keep)}
    new = [
        sighting
        for url, result in fresh.items()
        for sighting in result.sightings
        if url in earlier and _is_new(sighting.place, earlier[url], result)
    ]
    return Verification(
        results=tuple(checked(each, earlier, fresh) for each in findings),
        introduced=tuple(mute(new, dismissals)[0]),
        spend=model.spent if model else Spend(),
    )


def deciding(finding: Finding) -> list[Place]:
    """The judged places that a measured finding gained have no say in whether it is fixed."""
    return [place for place in finding.places if place.basis == finding.basis]


def checked(
    finding: Finding, earlier: Mapping[str, PageResult], fresh: Mapping[str, PageResult]
) -> Verified:
    checks = [_check(p, earlier.get(p.part), fresh[p.part]) for p in deciding(finding)]
    outcome = _overall({check.outcome for check in checks})
    return Verified(id=finding.id, title=finding.title, outcome=outcome, places=checks)


def _narrowed(plan: Plan, evals: Catalogue, places: tuple[Place, ...]) -> Plan:
    """The places' own evals and viewports, with the quick evals to see what the change broke."""
    names = {place.eval for place in places}
    names |= (
        {name for name in plan.evals if evals[name].depth == Depth.QUICK}
        - plan.judged
        - plan.on_files
    )
    wanted = {viewport for place in places for viewport in place.viewports}
    if any(state_in(place.url) for place in places):
        # A flow has viewports of its own, which stand in for those of an eval.
        wanted = set(map(str, plan.viewports))
    plan = plan.model_copy(update={"caller_judges": False})
    return plan.only(
        {name: tuple(v for v in plan.views[name] if str(v) in wanted) for name in names}
    )


def _check(place: Place, then: PageResult | None, now: PageResult) -> PlaceCheck:
    def outcome(result: Outcome, reason: str) -> PlaceCheck:
        return PlaceCheck(
            id=place.id, url=place.url, selector=place.selector, outcome=result, reason=reason
        )

    old = next((s for s in then.sightings if s.place.id == place.id), None) if then else None
    known = {sighting.place.id for sighting in then.sightings} if then else set()
    for sighting in now.sightings:
        is_reworded = sighting.place.id not in known and _is_same(sighting.place, place)
        if sighting.place.id == place.id or is_reworded:
            if place.basis == "judged":
                answer = sighting.place.debate[-1]
                is_there = answer.outcome == "confirmed"
                return outcome("still-failing" if is_there else "unverifiable", answer.reason)
            if old and old.verdict != "unsure" and sighting.verdict == "unsure":
                return outcome("unverifiable", sighting.place.detail)
            return outcome("still-failing", sighting.place.detail)
    if place.id in now.absorbed:
        return outcome("still-failing", "Lighthouse reports it again.")
    if place.id in now.unchecked:
        return outcome("unverifiable", "The check ignored the file, or stopped before its end.")
    if not (then and old):
        return outcome("unverifiable", "The earlier result of its page is missing.")
    rows = [r for r in now.coverage if r.eval == place.eval and r.viewport in place.viewports]
    if not rows:
        return outcome("unverifiable", "The check did not run.")
    for row in [row for row in rows if row.covers(place)] or rows:
        if not row.conclusive:
            return outcome("unverifiable", row.reason or "The check did not run.")
        if not is_like(then.views[row.viewport], now.views[row.viewport], old.in_frame):
            return outcome(
                "unverifiable", "The page now redirects, asks for a password, or lacks a part."
            )
    if not any(row.covers(place) for row in rows):
        return outcome("gone", f"The page no longer has the state {place.state}.")
    if place.id not in now.present:
        what = "The element was deleted or hidden." if place.is_on_page else "The file was deleted."
        return outcome("gone", what)
    if place.basis == "judged":
        return outcome("fixed", "The model no longer finds the fault.")
    return outcome("fixed", "The same check passes.")


def _is_same(now: Place, then: Place) -> bool:
    """Rewording an element changes the id of its place, and mends nothing."""
    if not then.is_on_page:
        return (now.rule, now.file, now.line) == (then.rule, then.file, then.line)
    same_tag = now.snippet.partition(">")[0] == then.snippet.partition(">")[0]
    same_element = bool(now.snippet) and (now.selector == then.selector or same_tag)
    return (now.rule, now.state) == (then.rule, then.state) and same_element


def _is_new(place: Place, then: PageResult, now: PageResult) -> bool:
    was_checked = any(
        row.conclusive and row.eval == place.eval and row.viewport in place.viewports
        for row in then.coverage
    )
    return was_checked and not had(then, place, now)


def had(then: PageResult, place: Place, now: PageResult) -> bool:
    """Whether a page had a place that it has now, in these words or others."""
    if any(sighting.place.id == place.id for sighting in then.sightings):
        return True
    remaining = {sighting.place.id for sighting in now.sightings}
    lost = (each.place for each in then.sightings if each.place.id not in remaining)
    return any(_is_same(place, old) for old in lost)


def _overall(outcomes: set[Outcome]) -> Outcome:
    if len(outcomes) == 1:
        return next(iter(outcomes))
    if "still-failing" in outcomes:
        return "partly-fixed" if "fixed" in outcomes else "still-failing"
    return "unverifiable" if "unverifiable" in outcomes else "partly-fixed"
