"""Reviewing a consent or welcome wall, before it is closed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.model.evidence import LoadLog
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.plan import Page
from agentic_evals.model.stable import stable_text
from agentic_evals.model.states import State
from agentic_evals.model.text import shorten
from agentic_evals.model.traits import clue
from agentic_evals.review.context import RunContext
from agentic_evals.review.explore.reviewing import has_history, opening_step, review_state
from agentic_evals.review.explore.state_view import StateView, brought_in
from agentic_evals.review.tracing import Tracer
from agentic_evals.review.view import ViewRecord, read_view

if TYPE_CHECKING:
    from agentic_evals.browser.overlays import Wall
    from agentic_evals.browser.tab import Tab


class WallReview:
    """For one load of a page, which may have several walls in a row."""

    def __init__(self, page: Page, context: RunContext) -> None:
        self._page = page
        self._context = context
        self._tried: list[Wall] = []
        self._views: list[StateView] = []

    async def review(self, tab: Tab) -> None:
        page, context, wall = self._page, self._context, tab.loaded.wall
        assert wall
        is_new = all(wall.words != earlier.words for earlier in self._tried)
        state = self._state(wall, str(tab.viewport))
        self._tried.append(wall)
        is_known = has_history(state, page, context)
        if not is_new or (context.plan.sought is not None and not is_known):
            return
        # What fails as the page loads is reported of the page behind.
        tab.supply(LOAD_LOG, LoadLog(blocked=tab.traffic.log().blocked))
        read = await read_view(page, tab)
        tab.adds = brought_in(tab.top.parts, read.dom, None)
        view = StateView(
            page,
            read.viewport,
            read.url,
            read.dom,
            read.conditions,
            reached=state,
            adds=tab.adds,
            parent=None,
            blocked_styles=read.blocked_styles,
        )
        view.reached = state.model_copy(update={"content": view.content, "has_history": is_known})
        await review_state(tab, view, context, Tracer(page, context))
        view.release()
        self._views.append(view)

    def add_to(self, view: ViewRecord, tab: Tab) -> None:
        """A wall that could not be closed is part of the page at rest."""
        if tab.loaded.passed:
            view.states += self._views

    def _state(self, wall: Wall, viewport: str) -> State:
        earlier = list(dict.fromkeys(tried.words for tried in self._tried))
        title = shorten(stable_text(wall.title), 40)
        name = f'before closing "{title}"' if title else "before closing the opening dialog"
        is_repeat = any(view.state == name for view in self._views)
        steps = closing_steps(self._tried)
        return State(
            name=f"{name} ({len(earlier) + 1})" if is_repeat else name,
            kind="wall",
            viewport=viewport,
            depth=0,
            steps=(opening_step(self._page), *steps),
            directions=", then ".join(["Come as a new visitor", *map(str, steps)]) + ".",
            key=clue("wall", str(len(earlier))),
        )


def closing_steps(walls: Iterable[Wall]) -> list[FlowStep]:
    return [
        FlowStep(verb="click", target=wall.button, optional=True)
        if wall.button
        else FlowStep(verb="press", target="Escape")
        for wall in walls
    ]
