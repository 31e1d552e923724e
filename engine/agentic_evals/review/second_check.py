"""Reviewing some of a plan's pages again with some of its evals, and storing nothing."""

from collections.abc import Sequence

from agentic_evals.app.access import reaching
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.baseline import in_files
from agentic_evals.model.baseline import Accepted
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.report import PageResult
from agentic_evals.project.root import Project
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import Controls
from agentic_evals.review.lighthouse import audit
from agentic_evals.review.page_review import Reviewed
from agentic_evals.review.scheduler import Keep, fan_out


async def second_check(
    entries: Sequence[Accepted], plan: Plan, project: Project
) -> list[PageResult]:
    routes, names = {each.page for each in entries}, {each.eval for each in entries}
    evals = Catalogue.for_plan(plan, project)
    plan = plan.only({name: plan.views[name] for name in names}).of_pages(
        [page for page in plan.pages if page.route in routes]
    )
    async with reaching(plan, project, None) as (access, pool):
        context = RunContext(
            plan,
            evals,
            (),
            Controls(),
            pool=pool,
            sought=tuple(in_files(entries)),
            only_shows=lambda _: False,
            access=access,
            tracing="off",
        )
        return await review_afresh(dict(enumerate(plan.parts)), context)


async def review_afresh(
    parts: dict[int, Page], context: RunContext, keep: Keep | None = None
) -> list[PageResult]:
    """Lighthouse included. The results are held in memory, and not stored."""
    results: dict[int, PageResult] = {}

    async def collect(number: int, reviewed: Reviewed) -> None:
        results[number] = reviewed.result
        if keep:
            await keep(number, reviewed)

    await fan_out(parts, context, collect)
    await audit(results, context, collect)
    return list(results.values())
