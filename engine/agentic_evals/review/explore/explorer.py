"""What every way of finding states shares: getting to one, reviewing it, and keeping the map."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from agentic_evals.browser.navigator import Navigator, Position, likeness_of
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.form_sending import FORM_SENDING
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.browser.probes.presses import PRESSES
from agentic_evals.browser.probes.states import STATE, Added
from agentic_evals.evals.api import Eval
from agentic_evals.model.errors import Crashed, summarise
from agentic_evals.model.evidence import LoadLog
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.harm import Link
from agentic_evals.model.observations import Note
from agentic_evals.model.stable import digest
from agentic_evals.model.states import State, StateKind, Untried
from agentic_evals.model.stories import INDEXES
from agentic_evals.model.urls import is_same_origin, path_of, within_origin
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.explore.reviewing import has_history, opening_step, review_state
from agentic_evals.review.explore.state_view import (
    OF_THE_WHOLE_PAGE,
    StateView,
    brought_in,
    changed,
)
from agentic_evals.review.explore.walls import closing_steps
from agentic_evals.review.page_evals import interactive_evals, run_stage
from agentic_evals.review.tracing import Tracer
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.data_requests import Call
    from agentic_evals.browser.load import Loaded
    from agentic_evals.browser.tab import Tab
    from agentic_evals.browser.traffic import Recording

Result = TypeVar("Result")

MAX_STATES = 150
"""Of one page at one viewport."""
_TOO_MANY = f"Only the first {MAX_STATES} states were reviewed. Split the page, or use full-review."
_NO_WAY_BACK = (
    "The page did not come back as it was when it was loaded again, so some of its controls went "
    "untried. Review what they open with a flow."
)
_NO_WAY_BACK_IN_FLOW = (
    "A flow's steps are not taken again, and an earlier press had left its state."
)


@dataclass(eq=False)
class Node:
    """The page at rest, or one of its states."""

    tab: Tab
    view: ViewRecord
    position: Position
    state: State
    """At rest, one with no name."""
    runner: EvalRunner | None = None
    """Only if it is reviewed."""
    by_key: set[str] = field(default_factory=set)
    """What the keyboard can open from here: the structure of each state, and each address."""

    @property
    def documents(self) -> list[Tab]:
        return [self.tab, *self.tab.frames]


class GoOn(Protocol):
    async def __call__(self, explorer: Explorer, node: Node, is_lasting: bool = False) -> None: ...


class Explorer:
    """For one page at one viewport."""

    def __init__(
        self, runner: EvalRunner, rest: Node, navigator: Navigator, tracer: Tracer
    ) -> None:
        self.context = runner.context
        self.page = runner.page
        self.rest = rest
        self.navigator = navigator
        self.answers: list[tuple[Call, Recording | None]] = []
        """To the requests for data that the page made as it loaded."""
        self.notes: defaultdict[StateKind, list[Note]] = defaultdict(list)
        """By the kind of state that was being looked for."""
        self._tracer = tracer
        self._contents: set[str] = set()
        self._is_lost = False

    @classmethod
    async def at_rest(
        cls, runner: EvalRunner, tab: Tab, view: ViewRecord, tracer: Tracer
    ) -> Explorer | None:
        """Before anything is done to the page. None if no state is to be looked for."""
        page, context = runner.page, runner.context
        if not (context.plan.sought or _planned(runner, tab)):
            return None
        steps = (
            page.flow.steps
            if page.flow
            else (opening_step(page), *closing_steps(tab.loaded.passed))
        )
        navigator = await tab.in_time(Navigator.at_rest(tab), "Reading the page")
        state = State(name="", kind="press", viewport=view.viewport, depth=0, steps=steps)
        explorer = cls(runner, Node(tab, view, navigator.start, state, runner), navigator, tracer)
        # Storybook's own index is not the story's data.
        answers = await tab.traffic.answers()
        explorer.answers = [a for a in answers if not (page.story and a[0].path.endswith(INDEXES))]
        return explorer

    @property
    def evals(self) -> list[Eval]:
        """Those that need the explorer here, unless the user has skipped their agent since."""
        assert self.rest.runner
        skipped, plan = self.context.controls.skipped, self.context.plan
        planned = _planned(self.rest.runner, self.rest.tab)
        return [chosen for chosen in planned if not skipped[plan.agent_of(chosen.id)].is_set()]

    def needs(self, probe: Probe[Any]) -> bool:
        return any(probe in chosen.needs for chosen in self.evals)

    def looks_for(self, *kinds: StateKind) -> bool:
        if self._is_lost:
            return False
        if self.context.plan.sought is not None:
            return bool(self.context.plan.sought)
        return any(kind in chosen.finds for chosen in self.evals for kind in kinds)

    def wants(self, state: State) -> bool:
        is_sought = self.context.plan.sought is None or self.has_history(state)
        return is_sought and self.looks_for(state.kind)

    def has_history(self, state: State) -> bool:
        return has_history(state, self.page, self.context)

    def state_after(
        self,
        node: Node,
        kind: StateKind,
        name: str,
        key: str,
        steps: Sequence[FlowStep],
        directions: str,
    ) -> State:
        """`name` and `key` are those of the last step alone."""
        before = node.state
        if before.name:
            name = f"{before.name}, {name.replace('after ', 'then ', 1)}"
        return State(
            name=name,
            kind=kind,
            viewport=before.viewport,
            within=before.name or None,
            depth=before.depth + 1,
            steps=(*before.steps, *steps),
            directions=f"{before.directions} {directions}",
            key=before.key + key,
        )

    async def do(self, work: Coroutine[Any, Any, Result]) -> Result:
        return await self.rest.tab.in_time(work, "Looking for states")

    @asynccontextmanager
    async def trying(self, node: Node, kind: StateKind, what: str) -> AsyncIterator[None]:
        """Whatever goes wrong within it is a gap, and costs only that try."""
        try:
            yield
        except Crashed:
            raise
        except Exception as error:
            self.navigator.is_astray = True
            self.note(node, kind, Note(f"Trying {what} failed. {summarise(error)}", partial=True))

    async def go_to(self, node: Node, kind: StateKind, afresh: bool = False) -> bool:
        """If that fails, the reason is noted."""
        if not self._is_lost and await self.do(self.navigator.go_to(node.position, afresh)):
            return True
        if not self.navigator.can_reload:
            self.note(node, kind, Note(_NO_WAY_BACK_IN_FLOW, sampled=True))
        else:
            self._is_lost |= node is self.rest
            self.note(node, kind, Note(_NO_WAY_BACK, partial=True))
        return False

    def note(self, node: Node, kind: StateKind, *notes: Note) -> None:
        self.notes[kind] += notes
        if name := {"press": PRESSES.name, "form": FORM_SENDING.name}.get(kind):
            node.tab.notes[name] += notes

    def leave(self, node: Node, what: str, reason: str) -> None:
        """Put on the map something that was not tried."""
        self.rest.view.untried.append(
            Untried(what=what, reason=reason, within=node.state.name or None)
        )

    def follow(self, addresses: Iterable[tuple[str, Link]]) -> None:
        """Offer some addresses to the crawl."""
        tab = self.rest.tab
        for url, link in addresses:
            is_other_page = is_same_origin(url, tab.loaded.url) and path_of(url) != path_of(
                tab.loaded.url
            )
            if is_other_page and not tab.fetcher.caution.against(url, link):
                self.rest.view.leads.append(within_origin(url) if self.page.folder else url)

    async def capture(
        self,
        parent: Node,
        state: State,
        enter: Callable[[], Awaitable[object]] | None = None,
        log: LoadLog | None = None,
        gaps: Iterable[Note] = (),
        loaded: Loaded | None = None,
    ) -> Node:
        """Read the page as a step from a node has left it. `enter` takes that step again."""
        rest, is_whole = self.rest.view, state.kind in OF_THE_WHOLE_PAGE
        tab = self.rest.tab.in_state(is_whole, loaded)
        tab.supply(LOAD_LOG, log or LoadLog(blocked=tab.traffic.log().blocked))
        await self.do(tab.masker.draw())
        dom = await tab.evidence(DOM)
        if is_whole:
            tab.adds = changed(dom, rest, by_colour=state.kind == "theme")
        else:
            parts = [part for document in (tab, *tab.frames) for part in document.top.parts]
            tab.adds = brought_in(parts, dom, parent.view)
        tab.supply(STATE, Added(tab.adds))
        view = StateView(
            self.page,
            rest.viewport,
            rest.url,
            dom,
            rest.conditions,
            blocked_styles=rest.blocked_styles,
            failed_data=rest.failed_data,
            notes=[note for note in (*parent.view.notes, *gaps) if note.partial],
            reached=state,
            adds=tab.adds,
            parent=self._compared_with(state) if is_whole else parent.view,
        )
        errors = (error.message for error in (log.errors if log else ()))
        # What a page does with bad data is its own affair, even where the two look alike.
        own = (self.page.url, state.name) if state.kind in ("data", "delay") else ()
        view.reached = state.model_copy(
            update={
                "content": digest(view.content, *errors, *own),
                "has_history": self.has_history(state),
            }
        )
        position = Position(tab, await self.do(likeness_of(tab)), parent.position, enter)
        return Node(tab, view, position, view.reached)

    def _compared_with(self, state: State) -> ViewRecord:
        """The system's dark mode and the app's own are often alike, and so are their faults."""
        themes = (view for view in self.rest.view.states[::-1] if view.reached.kind == "theme")
        return next(themes, self.rest.view) if state.kind == "theme" else self.rest.view

    async def review(self, node: Node) -> bool:
        """Run the evals that only read, unless the same state has been reviewed already."""
        view, state, states = node.view, node.state, self.rest.view.states
        assert isinstance(view, StateView)
        is_repeat = state.content in self._contents and not state.has_history
        if is_repeat or any(other.state == state.name for other in states) or not self.wants(state):
            return False
        if len(states) >= MAX_STATES:
            self.notes[state.kind].append(Note(_TOO_MANY, partial=True))
            return False
        self._contents.add(state.content)
        states.append(view)
        node.runner = await review_state(node.tab, view, self.context, self._tracer)
        return bool(node.runner)

    async def run(self, node: Node, stage: Stage, is_wanted: Callable[[Eval], bool]) -> None:
        """More evals on a state that is being reviewed."""
        if node.runner and isinstance(node.view, StateView):
            await run_stage(stage, node.runner, node.tab, node.view, is_wanted)
            node.view.rows = node.runner.coverage.rows
            if stage < Stage.CLICKS:
                await self._tracer.trace(node.tab, node.view)

    async def conclude(self, node: Node) -> None:
        """Run the evals that looked for this kind of state, now that their evidence is there."""
        kind = node.state.kind
        await self.run(node, Stage.EXPLORING, lambda e: kind in e.finds and not is_of_steps(e))

    @staticmethod
    def release(node: Node) -> None:
        if isinstance(node.view, StateView):
            node.view.release()


def is_of_steps(chosen: Eval) -> bool:
    """Whether it is about what a view's controls do, and not about a state that they led to."""
    return PRESSES in chosen.needs or FORM_SENDING in chosen.needs


def _planned(runner: EvalRunner, tab: Tab) -> list[Eval]:
    planned = interactive_evals(runner.page, tab.viewport, runner.context)
    return [chosen for chosen in planned if chosen.stage == Stage.EXPLORING]
