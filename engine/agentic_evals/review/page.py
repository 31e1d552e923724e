"""The review of one page, from its first load to its result."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Stage
from agentic_evals.model.plan import Page
from agentic_evals.review.context import RunContext
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.explore.explorer import Explorer
from agentic_evals.review.explore.order import explore
from agentic_evals.review.judged.page_judging import judge_visit
from agentic_evals.review.page_evals import run_stage
from agentic_evals.review.page_result import Reviewed, result_of
from agentic_evals.review.second_tab import SecondTab
from agentic_evals.review.tracing import Tracer
from agentic_evals.review.view import ViewRecord
from agentic_evals.review.visit import Tabs, Visit

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


async def review_page(page: Page, source: Tabs | Visit, context: RunContext) -> Reviewed | Visit:
    """Review a page in some tabs, or go on from a visit that was made earlier.

    It returns only the visit if a tab crashed, so that the page can be tried again, or if its
    judge is on another machine.
    """
    runner = EvalRunner(page, context, source.rows if isinstance(source, Visit) else ())
    tracer = Tracer(page, context)

    async def review_view(tab: Tab, view: ViewRecord, second: SecondTab | None) -> None:
        explorer = await Explorer.at_rest(runner, tab, view, tracer)
        async with second or nullcontext():
            # 2. Run the evals, in stages that disturb the page more and more.
            for stage in Stage:
                # 3. Trace the faults to their source, before a click can restyle the page for good.
                if stage == Stage.CLICKS and context.traces_sources(page):
                    if second:
                        await second.finish()
                    await tracer.trace(tab, view)
                # 4. Go into the page's states, and run the evals on what each of them adds.
                if stage == Stage.EXPLORING and explorer:
                    if second:
                        await second.finish()
                    await explore(explorer)
                if not (stage == Stage.KEYS and second and await second.takes_over()):
                    await run_stage(stage, runner, tab, view)
            if second:
                await second.finish()
            await tracer.finish(tab, view)

    if isinstance(source, Visit):
        visit = source
    else:
        # 1. Load the page at each viewport, review and close its walls, and read its elements.
        visit = await source.visit(runner, review_view)
        if visit.why_again or context.is_judged_elsewhere:
            return visit

    # 5. With the tabs closed, reach some states again for the judges, walk the tasks, and ask.
    judged = await judge_visit(visit, runner)

    # 6. Join the views into one place for each fault, with its screenshots.
    return await result_of(visit, runner, judged)
