"""The page opened again, for what a judge needs and the review's own tabs did not keep."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, cast

from agentic_evals.app.access import Reach
from agentic_evals.browser.folder_server import url_of
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.judging.grounding import Aftermath
from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.judging.outline import Cited
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.measurements import Action
from agentic_evals.model.plan import Page
from agentic_evals.model.states import State
from agentic_evals.model.terms import Viewport
from agentic_evals.review.context import RunContext
from agentic_evals.review.explore.state_view import StateView, changed
from agentic_evals.review.judged.outcomes import aftermath_of, step_for
from agentic_evals.review.page_evals import read_text
from agentic_evals.review.view import ViewRecord, take_screenshot

if TYPE_CHECKING:
    from agentic_evals.browser.guarded_steps import GuardedSteps, Taken

Result = TypeVar("Result")

MAX_LOADS = 30
"""For the measurements of one page's claims."""
_WIDTHS = range(240, 3841)


@dataclass
class Walk:
    """One tab, in which steps are taken under the guard."""

    steps: GuardedSteps
    rest: ViewRecord
    viewport: Viewport

    async def take(self, steps: Iterable[FlowStep]) -> list[Taken]:
        return [await self.steps.take(step) for step in steps]

    async def read(self, state: State, since: ViewRecord | None, whole: bool = False) -> StateView:
        """The page as it is now. Its picture is of the window, unless it is to be whole."""
        tab, rest = self.steps.tab.in_state(is_whole_page=whole), self.rest
        await tab.top.world.call("hideValues")
        await tab.masker.draw()
        dom = await tab.evidence(DOM)
        view = StateView(
            rest.page,
            str(self.viewport),
            rest.url,
            dom,
            rest.conditions,
            blocked_styles=rest.blocked_styles,
            reached=state,
            adds=changed(dom, since, by_colour=False) if since else set(dom.elements),
            parent=rest,
        )
        await take_screenshot(view, tab)
        await read_text(tab, view)
        return view


class LivePage:
    """A flow's steps write, and are never taken again for it."""

    def __init__(
        self,
        page: Page,
        context: RunContext,
        views: Iterable[ViewRecord],
        reach: Callable[[], Awaitable[Reach]] | None = None,
    ) -> None:
        """`reach` starts the app when it is first needed, if the context's run has not."""
        self._page = page
        self._context = context
        self._views = list(views)
        self._reach = reach
        self._done: dict[object, asyncio.Future[Any]] = {}

    @property
    def can_open(self) -> bool:
        return bool(self._views) and not self._page.flow

    async def at_width(self, view: JudgeView, width: int) -> JudgeView | None:
        kept = (
            each.shown
            for each in self._views
            if each.shown.window.width == width and not each.state
        )
        if not view.state and (found := next(kept, None)):
            return found
        if width not in _WIDTHS:
            return None
        planned = (viewport for viewport in self._context.plan.viewports if viewport.width == width)
        viewport = next(planned, Viewport(width, view.window.height))

        async def read() -> JudgeView:
            async with self.walking(viewport, _steps_to(view)) as walk:
                return (await walk.read(_state_of(view), None, whole=not view.state)).shown

        return await self._once((_steps_to(view), width), read)

    async def after(self, cited: Cited, action: Action) -> Aftermath | None:
        view = cited.view

        async def act() -> Aftermath | None:
            async with self.walking(view.window, _steps_to(view)) as walk:
                if not (step := step_for(action, cited.element, await walk.read(_NO_STATE, None))):
                    return None
                await walk.steps.bring_into_sight(step)
                before = await walk.read(_NO_STATE, None)
                taken = await walk.steps.take(step, follows=False)
                after = await walk.read(_state_of(view), before)
                return await asyncio.to_thread(
                    aftermath_of, action, cited.element, taken, before, after
                )

        return await self._once((cited, action), act)

    async def in_state(self, state: State) -> StateView:
        """Raises Problem if the steps no longer lead there."""
        rest = self.rest_at(state.viewport)
        async with self.walking(rest.shown.window) as walk:
            blocked = (taken.blocked for taken in await walk.take(state.steps) if taken.blocked)
            reached = state.model_copy(update={"blocked": next(blocked, "")})
            return await walk.read(reached, rest)

    def rest_at(self, viewport: str) -> ViewRecord:
        return next((view for view in self._views if view.viewport == viewport), self._views[0])

    @asynccontextmanager
    async def walking(
        self, viewport: Viewport, steps: Sequence[FlowStep] = ()
    ) -> AsyncIterator[Walk]:
        # Importing Playwright takes long enough to stall a front end's first frame.
        from agentic_evals.browser.guarded_steps import GuardedSteps
        from agentic_evals.browser.launch import Browser

        context = self._context
        access, pool = await self._reach() if self._reach else (context.access, context.pool)
        with url_of(self._page) as url:
            async with (
                context.live_tabs,
                Browser(context.plan.options, pool, access) as browser,
                browser.open(url, viewport, context.selectors, is_wary=True) as tab,
            ):
                walk = Walk(GuardedSteps(tab), self.rest_at(str(viewport)), viewport)
                await walk.steps.begin()
                await walk.take(steps)
                yield walk

    async def _once(self, key: object, work: Callable[[], Awaitable[Result]]) -> Result | None:
        """Several judges may claim the same. What cannot be done is a measurement not taken."""
        if key in self._done:
            return cast("Result | None", await asyncio.shield(self._done[key]))
        if not self.can_open or len(self._done) >= MAX_LOADS:
            return None
        done = self._done[key] = asyncio.get_running_loop().create_future()
        result = None
        try:
            result = await work()
        except Exception:
            return None
        finally:
            done.set_result(result)
        return result


_NO_STATE = State(name="", kind="press", viewport="", depth=0)


def _steps_to(view: JudgeView) -> tuple[FlowStep, ...]:
    return view.state.steps if view.state else ()


def _state_of(view: JudgeView) -> State:
    return view.state or _NO_STATE
