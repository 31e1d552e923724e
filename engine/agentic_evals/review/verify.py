"""Checking findings again on fresh evidence: is each fixed, and did the change break anything?"""

from collections.abc import Mapping, Sequence

from agentic_evals.app.access import Reach
from agentic_evals.evals.api import Depth
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.dismissals import mute, selectors_in
from agentic_evals.findings.matching import Known
from agentic_evals.findings.resolution import Fate, Resolution
from agentic_evals.llm.client import Model
from agentic_evals.model.findings import Dismissal, Finding, Place, Sighting
from agentic_evals.model.flows import state_in
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.spending import Spend
from agentic_evals.model.verification import Outcome, PlaceCheck, Verification, Verified
from agentic_evals.project.library import Library
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import Controls
from agentic_evals.review.judged.judges import ModelJudge
from agentic_evals.review.scheduler import Keep
from agentic_evals.review.second_check import review_afresh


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
    judge = ModelJudge.of(model, library, known, only_follows_up=True)
    context = RunContext(
        _narrowed(plan, evals, places),
        evals,
        selectors_in(dismissals),
        Controls(),
        judge=judge,
        pool=reach.pool,
        sought=tuple(s.place for s in sightings if s.place.id in ids or s.place.file),
        only_shows=lambda each: not (each.withdrawn or each.place.id in seen_before),
        access=reach.access,
        tracing="off",
    )
    parts = {number: page for number, page in enumerate(plan.parts) if page.url in urls}
    fresh = {result.page.url: result for result in await review_afresh(parts, context, keep)}
    changes = Changes(earlier, fresh)
    new = [each for url in fresh if url in earlier for each in changes.introduced(url)]
    return Verification(
        results=tuple(changes.checked(each) for each in findings),
        introduced=tuple(mute(new, dismissals)[0]),
        spend=model.spent if model else Spend(),
    )


def deciding(finding: Finding) -> list[Place]:
    """The judged places that a measured finding gained have no say in whether it is fixed."""
    return [place for place in finding.places if place.basis == finding.basis]


class Changes:
    """Between the results that findings came from and fresh ones, each by the URL of its page."""

    def __init__(self, earlier: Mapping[str, PageResult], fresh: Mapping[str, PageResult]) -> None:
        self._earlier = earlier
        self._fresh = fresh
        self._resolutions: dict[str, Resolution] = {}
        self._known: dict[tuple[str, str], tuple[Known, Sighting]] = {}

    def checked(self, finding: Finding) -> Verified:
        checks = []
        for place in deciding(finding):
            outcome, reason = self.fate(place)
            where = {"id": place.id, "url": place.url, "selector": place.selector}
            checks.append(PlaceCheck(**where, outcome=outcome, reason=reason))
        outcome = _overall({check.outcome for check in checks})
        return Verified(id=finding.id, title=finding.title, outcome=outcome, places=checks)

    def fate(self, place: Place) -> Fate:
        resolution = self._resolution(place.part) if place.part in self._earlier else None
        if not (resolution and (found := self._known.get((place.part, place.id)))):
            return Fate("unverifiable", "The earlier result of its page is missing.")
        known, then = found
        now = resolution.seen_as(known)
        if now and known.is_judged:
            answer = now.place.debate[-1]
            return Fate(
                "still-failing" if answer.outcome == "confirmed" else "unverifiable", answer.reason
            )
        if now and then.verdict != "unsure" and now.verdict == "unsure":
            return Fate("unverifiable", now.place.detail)
        return resolution.fate(known)

    def unknown(self, url: str) -> list[Sighting]:
        """What a page has now and did not have, in these words or others."""
        [matches] = self._resolution(url).matches
        return [each for each in matches.result.sightings if each.place.id not in matches.then]

    def introduced(self, url: str) -> list[Sighting]:
        rows = {(row.eval, row.viewport) for row in self._earlier[url].coverage if row.conclusive}
        return [
            each
            for each in self.unknown(url)
            if any((each.place.eval, viewport) in rows for viewport in each.place.viewports)
        ]

    def _resolution(self, url: str) -> Resolution:
        if url not in self._resolutions:
            then = self._earlier[url]
            own = {(url, s.place.id): (Known.seen_in(then, s), s) for s in then.sightings}
            self._known |= own
            self._resolutions[url] = Resolution((k for k, _ in own.values()), [self._fresh[url]])
        return self._resolutions[url]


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


def _overall(outcomes: set[Outcome]) -> Outcome:
    if len(outcomes) == 1:
        return next(iter(outcomes))
    if "still-failing" in outcomes:
        return "partly-fixed" if "fixed" in outcomes else "still-failing"
    return "unverifiable" if "unverifiable" in outcomes else "partly-fixed"
