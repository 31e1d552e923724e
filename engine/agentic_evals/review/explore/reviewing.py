"""Deciding whether a state is reviewed here, and running the evals that only read it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Stage
from agentic_evals.model.events import StateFound
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.plan import Page
from agentic_evals.model.secrets import without_tokens
from agentic_evals.model.states import State
from agentic_evals.model.urls import within_origin
from agentic_evals.review.context import RunContext
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.page_evals import run_stage
from agentic_evals.review.snapshots import take_snapshot
from agentic_evals.review.tracing import Tracer
from agentic_evals.review.view import take_screenshot

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


def has_history(state: State, page: Page, context: RunContext) -> bool:
    """Whether places are known in it, or in a state beyond it."""
    if context.plan.sought is not None:
        return state.leads_to(context.plan.sought)
    return state.leads_to([name for route, name in context.known_states if route == page.route])


def opening_step(page: Page) -> FlowStep:
    return FlowStep(verb="navigate", target=without_tokens(within_origin(page.address)))


async def review_state(
    tab: Tab, view: StateView, context: RunContext, tracer: Tracer
) -> EvalRunner | None:
    """Gives its runner, unless an earlier page has reviewed the same state."""
    page = view.page
    earlier = context.shared_states.earlier_page(view.reached, page)
    if earlier:
        view.reached = view.reached.model_copy(update={"reviewed_on": earlier})
        return None
    context.listener(StateFound(page.url, view.state))
    runner = EvalRunner(page, context, state=view.state)
    await take_screenshot(view, tab)
    if context.keeps_snapshots and view.reached.kind not in ("data", "delay"):
        await take_snapshot(view, tab)
    await run_stage(Stage.AT_REST, runner, tab, view)
    await tracer.trace(tab, view)
    view.rows = runner.coverage.rows
    return runner
