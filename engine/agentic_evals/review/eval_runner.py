"""Running any eval, and recording how it ended. A crash or a skip costs only that eval."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence

from agentic_evals.browser.cancellation import Stopped, unless
from agentic_evals.evals.api import Eval
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import EvalStarted
from agentic_evals.model.observations import Note
from agentic_evals.model.plan import Page
from agentic_evals.model.report import Coverage
from agentic_evals.review.context import RunContext
from agentic_evals.review.controls import CANCELLED, SKIPPED
from agentic_evals.review.coverage import EvalResult, PageCoverage

Work = Callable[[], Awaitable[Mapping[str, EvalResult]]]
"""It gives a result for each view, by viewport. One that it leaves out is still awaited."""


class EvalRunner:
    """For one page, for one of its states, or for the project's files."""

    def __init__(
        self,
        page: Page,
        context: RunContext,
        rows: Sequence[Coverage] = (),
        state: str | None = None,
    ) -> None:
        self.page = page
        self.context = context
        self.coverage = PageCoverage(page, context, rows, state)

    async def run(
        self, chosen: Eval, viewports: Iterable[str], work: Work, announce: bool = True
    ) -> None:
        """Do an eval's work, unless it has an outcome already or cannot run."""
        context, coverage = self.context, self.coverage
        awaited = [viewport for viewport in viewports if coverage.awaits(chosen.id, viewport)]
        if not awaited:
            return
        agent = context.plan.agent_of(chosen.id)

        async def attempt() -> Mapping[str, EvalResult]:
            if refusal := await self._refusal(chosen):
                return dict.fromkeys(awaited, refusal)
            if announce:
                context.listener(EvalStarted(agent, chosen.id, self.page.url, awaited[0]))
            return await work()

        try:
            results = await unless(context.controls.skipped[agent], attempt())
        except Stopped:
            for name, viewport in coverage.awaited:
                if viewport in awaited and context.plan.agent_of(name) == agent:
                    coverage.record(name, viewport, EvalResult.skipped(SKIPPED))
            return
        except Exception as error:
            results = dict.fromkeys(awaited, EvalResult.errored(summarise(error)))
        for viewport, result in results.items():
            if coverage.awaits(chosen.id, viewport):
                coverage.record(chosen.id, viewport, result)

    def fail_view(self, failed: str, reason: str) -> None:
        """Give an outcome to every eval that was waiting for a view which cannot be reviewed."""
        for name, viewport in self.coverage.awaited:
            if viewport == failed:
                self.coverage.record(name, viewport, EvalResult.errored(reason))

    def close(self, reason: str | None = None) -> tuple[Coverage, ...]:
        """The coverage, in which whatever never ran is accounted for too."""
        is_cancelled = self.context.controls.cancelled.is_set()
        result = (
            EvalResult.skipped(CANCELLED)
            if is_cancelled
            else EvalResult.errored(reason or "It was not reached.")
        )
        for name, viewport in self.coverage.awaited:
            self.coverage.record(name, viewport, result)
        return self.coverage.rows

    async def _refusal(self, chosen: Eval) -> EvalResult | None:
        """The outcome of an eval that is broken, is not trusted, or lacks its tool."""
        evals = self.context.evals
        if chosen.scope == "files":
            # Finding a linter's config reads the disk.
            obstacle = await asyncio.to_thread(evals.obstacle, chosen.id)
        else:
            obstacle = evals.obstacle(chosen.id)
        if not obstacle:
            return None
        optional = obstacle.status == "missing" and self.context.plan.is_optional(chosen.id)
        return EvalResult(obstacle.outcome, [Note(obstacle.reason)], optional=optional)
