"""What a calling agent is handed so that it can judge a run's pages, and what it hands in."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

from agentic_evals.app.access import Reach
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.judging.outline import Outline, heading
from agentic_evals.judging.page_judge import TASK, Claim
from agentic_evals.judging.questions import Opinion
from agentic_evals.judging.scoring import rubric_text
from agentic_evals.judging.tiles import BEFORE_AND_AFTER, spans_of, tile
from agentic_evals.judging.walker import HOW_TO_WALK, Move, Turn
from agentic_evals.llm.prompt import tokens_in
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Question
from agentic_evals.model.plan import CALLER, Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.rubrics import Criterion, CriterionScore
from agentic_evals.model.states import Walkthrough
from agentic_evals.model.stored_views import StoredViews
from agentic_evals.model.text import one_line, suggest
from agentic_evals.project.library import Library
from agentic_evals.review.context import RunContext
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.judged.caller import CallerJudge, Submitted, with_judgements
from agentic_evals.review.judged.judged_eval import narrow_questions
from agentic_evals.review.judged.live_page import LivePage
from agentic_evals.review.judged.locating import in_its_spot, locate, view_of
from agentic_evals.review.judged.walkthrough import MAX_TURNS, TOO_LONG, steps_of, take_turn
from agentic_evals.review.screenshots import screenshot_name
from agentic_evals.review.stored_view import freeze, thaw
from agentic_evals.review.view import ViewRecord
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.sessions import SessionStore

__all__ = [
    "BEFORE_AND_AFTER",
    "HOW_TO_WALK",
    "TASK",
    "CallerJudging",
    "Claim",
    "Mark",
    "Move",
    "Opinion",
    "PageBrief",
    "Turn",
    "ViewRecord",
    "heading",
    "spans_of",
    "tile",
    "tokens_in",
]


@dataclass(frozen=True)
class Mark:
    criterion: str
    score: float | None
    evidence: str
    fix: str


@dataclass(frozen=True)
class Pending:
    """A question about one element."""

    eval: str
    question: Question
    ref: str | None
    earlier: Sighting | None = None
    """The finding of an earlier run that it is about."""


@dataclass(frozen=True)
class PageBrief:
    result: PageResult
    views: list[ViewRecord]
    outline: Outline
    earlier: dict[str, Pending]
    """By place: those judged in earlier runs whose elements, or what replaced them, are there."""
    questions: dict[str, Pending]
    """By label."""

    @property
    def rest(self) -> ViewRecord:
        return max((view for view in self.views if not view.state), key=lambda v: v.dom.width)

    def walkthrough(self, goal: str) -> Walkthrough:
        walks = (walk for walk in self.result.outcome.walkthroughs if walk.goal == one_line(goal))
        return next(walks, Walkthrough(goal=goal))

    def end_of(self, walk: Walkthrough) -> ViewRecord:
        return next((v for v in self.views[::-1] if v.state in walk.states[-1:]), self.rest)


class CallerJudging:
    """Criteria are named RUBRIC/CRITERION here, since one submission holds every rubric's."""

    def __init__(
        self,
        plan: Plan,
        evals: Catalogue,
        store: SessionStore,
        history: HistoryStore,
        library: Library,
        reaching: Callable[[], AbstractAsyncContextManager[Reach]],
    ) -> None:
        self._reaching = reaching
        self._plan = plan
        self._evals = evals
        self._store = store
        self._history = history
        self._library = library
        self._rubrics = list(
            dict.fromkeys(filter(None, (evals[name].rubric for name in plan.evals)))
        )

    @cached_property
    def pages(self) -> list[int]:
        """The numbers of those that can be judged."""
        return [n for n in range(len(self._plan.pages)) if self._store.has_views(n)]

    @cached_property
    def criteria(self) -> dict[str, tuple[str, Criterion]]:
        """Each with its rubric."""
        return {
            f"{rubric}/{criterion.id}": (rubric, criterion)
            for rubric in self._rubrics
            for criterion in self._library.rubrics[rubric].rubric.criteria
        }

    def waiting(self) -> list[int]:
        return [number for number in self.pages if number not in self._store.read().judged_pages]

    def reading(self) -> list[str]:
        """Each rubric, and then the project's own guidelines."""
        rubrics = self._library.rubrics
        texts = [rubric_text(rubrics[name].rubric, f"{name}/") for name in self._rubrics]
        documents = (
            document for name in self._rubrics for document in self._library.knowledge_for(name)
        )
        own = dict.fromkeys(document.text for document in documents if document.source == "project")
        return texts + [f"# The team's own guidelines\n\n{text}" for text in own]

    def brief(self, number: int) -> PageBrief:
        result, stored = self._store.page(number), self._store.views(number)
        if not (result and stored):
            raise BadInput(f"Page {number + 1} cannot be judged.", "Go on to the next, or finish.")
        views = thaw(stored, result.page, self._store.folder)
        outline = Outline([view.shown for view in views])
        refs = {cited.element: ref for ref, cited in outline.cited.items()}
        earlier = {}
        for known in (known for known in self._known if known.is_on(result.page)):
            view = view_of(known.place, views)
            if view and (element := locate(known.place, view) or in_its_spot(known.place, view)):
                question = Question(rule=known.rule, element=element, text=known.title)
                earlier[known.place.id] = Pending(
                    known.place.eval, question, refs.get(element), known
                )
        narrow = [
            Pending(name, question, refs[question.element])
            for name in self._plan.evals
            if name in views[0].questions
            for question in narrow_questions(self._evals[name], views[0])
            if question.element in refs
        ]
        questions = {f"q{number}": each for number, each in enumerate(narrow, 1)}
        return PageBrief(result, views, outline, earlier, questions)

    def screenshot_of(self, view: ViewRecord) -> str:
        return str(self._store.folder / screenshot_name(view))

    async def submit(
        self,
        number: int,
        claims: Sequence[Claim],
        marks: Sequence[Mark],
        answers: dict[str, Opinion],
    ) -> PageResult:
        """A rubric of which nothing is said is left as it is, and any other is replaced."""
        brief = await asyncio.to_thread(self.brief, number)
        submitted: dict[str, Submitted] = defaultdict(Submitted)
        for claim in claims:
            rubric, criterion = self._criterion(claim.criterion)
            submitted[rubric].claims.append(claim.model_copy(update={"criterion": criterion.id}))
        for mark in {mark.criterion: mark for mark in marks}.values():
            rubric, criterion = self._criterion(mark.criterion)
            said = {"evidence": brief.outline.in_words(mark.evidence), "fix": mark.fix}
            own = criterion.model_dump(exclude={"guide"})
            submitted[rubric].scores.append(CriterionScore(score=mark.score, **own, **said))
        names = {name for name in self._plan.judged if self._evals[name].rubric in submitted}
        # An eval with nothing to ask on this page has nothing left to do.
        idle = (name for name, asked in brief.views[0].questions.items() if not asked)
        names |= {name for name in idle if not self._evals[name].rubric}
        opinions = {}
        for name, opinion in answers.items():
            if not (pending := (brief.earlier | brief.questions).get(name)):
                raise BadInput(
                    f"Nothing on this page is called {name}.", "Take its id from the piece."
                )
            names.add(pending.eval)
            if rubric_id := self._evals[pending.eval].rubric:
                submitted.setdefault(rubric_id, Submitted())
            opinions[pending.question.rule.id, pending.question.element] = opinion
        judge = CallerJudge(
            name=CALLER,
            library=self._library,
            known=self._known,
            outline=brief.outline,
            submitted=submitted,
            answers=opinions,
        )
        async with self._live(brief) as (live, context):
            result, files = await with_judgements(
                brief.result, brief.views, live, context, judge, names
            )
            self._store.save_page(number, result, files)
            self._store.update(judged_pages=self._store.read().judged_pages | {number})
        return result

    async def walk(self, number: int, goal: str, turn: Turn) -> PageBrief:
        """Take the earlier turns of a task again, and then this one."""
        brief = await asyncio.to_thread(self.brief, number)
        walk, stored = brief.walkthrough(goal), self._store.views(number)
        assert stored
        if brief.result.page.flow:
            raise BadInput(
                "A task cannot begin in a flow, whose steps write.", "Name another page."
            )
        if turn.steps and len(walk.states) >= MAX_TURNS:
            raise BadInput(TOO_LONG, "End it as lost.")
        async with self._live(brief) as (live, _):
            views = [await _take(turn, walk, brief, live)] if turn.steps else []
            files = {
                screenshot_name(view): view.screenshot.png for view in views if view.screenshot
            }
            stored = StoredViews(views=(*stored.views, *map(freeze, views)))
            self._store.save_page(number, _after(turn, walk, views, brief.result), files, stored)
        return await asyncio.to_thread(self.brief, number)

    @asynccontextmanager
    async def _live(self, brief: PageBrief) -> AsyncIterator[tuple[LivePage, RunContext]]:
        """The app is started only if something has to be tried in it."""
        context, turn = RunContext(self._plan, self._evals), asyncio.Lock()
        reached: list[Reach] = []
        async with AsyncExitStack() as stack:
            stack.enter_context(self._store.running())

            async def reach() -> Reach:
                async with turn:
                    if not reached:
                        reached.append(await stack.enter_async_context(self._reaching()))
                return reached[0]

            at_rest = (view for view in brief.views if not view.state)
            yield LivePage(brief.result.page, context, at_rest, reach), context

    @cached_property
    def _known(self) -> tuple[Sighting, ...]:
        judged = self._history.judged()
        return tuple(sighting for sighting in judged if sighting.place.eval in self._plan.judged)

    def _criterion(self, written: str) -> tuple[str, Criterion]:
        known = self.criteria
        found = [name for name in known if written in (name, name.partition("/")[2])]
        if len(found) != 1:
            raise BadInput(f"This review has no one criterion {written}.", suggest(written, known))
        return known[found[0]]


async def _take(turn: Turn, walk: Walkthrough, brief: PageBrief, live: LivePage) -> StateView:
    steps, last = steps_of(turn.steps, brief.outline, brief.views), brief.end_of(walk)
    async with live.walking(last.shown.window, last.way) as tab:
        return await take_turn(tab, walk.goal, last, steps, turn.remark)


def _after(turn: Turn, walk: Walkthrough, views: list[StateView], result: PageResult) -> PageResult:
    """With the state that a turn reached, if any, and how it left its task."""
    ending = "unfinished" if turn.ending == "not-yet" else turn.ending
    walk = Walkthrough(
        goal=walk.goal,
        ending=ending,
        reason=turn.remark if ending != "unfinished" else "",
        states=(*walk.states, *(view.state for view in views)),
    )
    walks = {each.goal: each for each in (*result.outcome.walkthroughs, walk)}
    states = (*result.outcome.states, *(view.reached for view in views))
    update = {"states": states, "walkthroughs": (*walks.values(),)}
    return result.model_copy(update={"outcome": result.outcome.model_copy(update=update)})
