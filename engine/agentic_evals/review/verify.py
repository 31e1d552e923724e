"""Checking findings again on fresh evidence: is each fixed, and did the change break anything?"""

from collections.abc import Callable, Sequence

from agentic_evals.app.access import Reach, reaching
from agentic_evals.evals.api import Depth
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.baseline import in_files
from agentic_evals.findings.changes import Changes, deciding
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.model.baseline import Accepted
from agentic_evals.model.findings import Dismissal, Finding, Place, Sighting
from agentic_evals.model.flows import state_in
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.verification import Verification
from agentic_evals.project.root import Project
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.scheduler import Keep, review_in_memory


async def verify(
    findings: Sequence[Finding],
    plan: Plan,
    evals: Catalogue,
    earlier: dict[str, PageResult],
    dismissals: list[Dismissal],
    keep: Keep,
    judge_of: Callable[[tuple[Sighting, ...]], Judge],
    reach: Reach,
) -> Verification:
    """`earlier` holds the results that the findings came from, by the URL of their page."""
    places = tuple(place for finding in findings for place in deciding(finding))
    ids = {place.id for place in places}
    sightings = [sighting for result in earlier.values() for sighting in result.sightings]
    known = tuple(sighting for sighting in sightings if sighting.place.id in ids)
    urls = {place.part for place in places}
    is_judged = any(place.basis == "judged" for place in places)
    context = RunContext(
        _narrowed(plan, evals, places),
        evals,
        Mode.VERIFY,
        dismissals,
        judge=judge_of(known) if is_judged else None,
        pool=reach.pool,
        access=reach.access,
        earlier_in_files=tuple(
            seen.place for seen in sightings if seen.place.id in ids or seen.place.file
        ),
        earlier_ids=frozenset(seen.place.id for seen in sightings),
    )
    parts = {number: page for number, page in enumerate(plan.parts) if page.url in urls}
    fresh = {result.page.url: result for result in await review_in_memory(parts, context, keep)}
    changes = Changes(earlier, fresh)
    new = [sighting for url in fresh if url in earlier for sighting in changes.introduced(url)]
    return Verification(
        results=tuple(changes.checked(finding) for finding in findings),
        introduced=tuple(apply_dismissals(new, dismissals)[0]),
    )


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
    ).seeking(places)


async def verify_entries(
    entries: Sequence[Accepted], plan: Plan, project: Project
) -> list[PageResult]:
    """Load again the pages of some issues' places, and run the evals that found those."""
    routes, names = {entry.page for entry in entries}, {entry.eval for entry in entries}
    evals = Catalogue.for_plan(plan, project)
    plan = (
        plan.only({name: plan.views[name] for name in names})
        .seeking(entries)
        .of_pages([page for page in plan.pages if page.route in routes])
    )
    async with reaching(plan, project, None) as (access, pool):
        context = RunContext(
            plan,
            evals,
            Mode.BEFORE_CLOSING,
            pool=pool,
            access=access,
            earlier_in_files=tuple(in_files(entries)),
        )
        return await review_in_memory(dict(enumerate(plan.parts)), context)
