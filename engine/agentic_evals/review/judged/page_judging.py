"""Running a page's judged evals. That follows the measured ones, once their tabs have closed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from agentic_evals.browser.cancellation import Stopped, unless, until
from agentic_evals.evals.api import Eval
from agentic_evals.llm.failures import CapReached, NeedsVision, NoAnswer
from agentic_evals.model.access import is_masked
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import Reevaluating, Scored
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation, Remark
from agentic_evals.model.plan import WALKER
from agentic_evals.model.rubrics import CriterionScore, Scorecard
from agentic_evals.model.states import State, Walkthrough
from agentic_evals.review.context import Mode
from agentic_evals.review.coverage import EvalResult
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.judged import claims
from agentic_evals.review.judged.judged_eval import JudgedEval
from agentic_evals.review.judged.judges import Asked, Judge, ModelJudge, Reply
from agentic_evals.review.judged.live_page import LivePage
from agentic_evals.review.judged.opinions import unsure_places
from agentic_evals.review.judged.question_round import QuestionRound
from agentic_evals.review.judged.states import introduce, replayed, sample_of, states_of
from agentic_evals.review.judged.walkthrough import walk_through
from agentic_evals.review.view import ViewRecord
from agentic_evals.review.visit import Visit


@dataclass
class PageJudgement:
    cards: dict[str, Scorecard] = field(default_factory=dict)
    """By eval."""
    cleared: set[str] = field(default_factory=set)
    """The earlier places that a judge now finds to be gone."""
    found_fine: set[str] = field(default_factory=set)
    opinions: dict[str, Remark] = field(default_factory=dict)
    """On what the measured evals left unsure, by place."""
    walkthroughs: list[Walkthrough] = field(default_factory=list)


async def judge_visit(visit: Visit, runner: EvalRunner) -> PageJudgement:
    """With no judge at hand, it only gathers what the calling agent will be shown."""
    context, judgement = runner.context, PageJudgement()
    views = [
        visit.views[viewport] for viewport in context.plan.viewports if viewport in visit.views
    ]
    if visit.page == context.plan.page_for_tasks and context.mode is Mode.REVIEW:
        judgement.walkthroughs = [
            Walkthrough(goal=goal) for goal in dict.fromkeys(context.plan.options.tasks)
        ]
    if not (views and (context.judge or any(view.questions for view in views))):
        return judgement
    live = LivePage(visit.page, context, views)

    async def work() -> None:
        await _gather_states(visit, views, live, runner, judgement)
        await judge_views([*views, *visit.judged_states], live, runner, judgement)

    await until(context.controls.cancelled, work())
    return judgement


async def _gather_states(
    visit: Visit,
    views: Sequence[ViewRecord],
    live: LivePage,
    runner: EvalRunner,
    judgement: PageJudgement,
) -> None:
    context, page = runner.context, runner.page
    plan, judge = context.plan, context.judge
    widest = max(views, key=lambda view: view.dom.width)
    introduce(widest, visit.trail)
    known = [sighting.place for sighting in judge.known] if judge else context.judged_before
    known = [p for p in known if (p.site, p.route) == page.key and p.eval in plan.judged]
    looks_for_new = not (judge and judge.only_follows_up)
    is_sampled = looks_for_new and any(_sees_states(context.evals[n]) for n in widest.questions)
    sample = sample_of(widest) if is_sampled else []
    visit.judged_states = await replayed([*sample, *states_of(known, views)], live)
    if not (isinstance(judge, ModelJudge) and WALKER in plan.judged):
        return
    agent = plan.agent_of(WALKER)
    for number, task in enumerate(judgement.walkthroughs):
        walking = walk_through(task.goal, judge.model, agent, live, widest)
        with suppress(Stopped):
            ended, states = await unless(context.controls.skipped[agent], walking)
            judgement.walkthroughs[number] = ended
            names = {state.state for state in states}
            visit.judged_states = [v for v in visit.judged_states if v.state not in names] + states
            widest.about.append(ended.summary)


async def judge_views(
    views: Sequence[ViewRecord], live: LivePage, runner: EvalRunner, judgement: PageJudgement
) -> None:
    """The views at rest come first, and then those of states."""
    context = runner.context
    if not (judge := context.judge):
        return
    judged = [context.evals[name] for name in context.plan.evals if name in context.plan.judged]
    agents = [member.agent for member in context.plan.team if judge.gives_second_opinions]
    questions = QuestionRound(judge, [*(chosen.id for chosen in judged), *agents])

    async def ask(member: str, agent: str, asked: Sequence[Asked]) -> list[Reply]:
        if asked:
            context.listener(Reevaluating(agent, runner.page.url, "", len(asked)))
        return await questions.ask(member, asked)

    async def run_eval(chosen: Eval) -> None:
        at_rest = [
            v for v in views if not v.state and runner.coverage.awaits(chosen.id, v.viewport)
        ]
        own = [*at_rest, *_states_for(chosen, judge, views, at_rest)]
        evaluation = JudgedEval(judge, chosen, own, live)
        running = partial(evaluation.run, partial(ask, chosen.id, chosen.agent))
        work = partial(_judge, chosen, judge, evaluation, running, own, runner, judgement)
        try:
            await runner.run(chosen, [view.viewport for view in at_rest], work)
        finally:
            questions.leave(chosen.id)

    async def give_opinions(agent: str) -> None:
        explored = [state for view in views for state in (view, *view.reviewed_states)]
        unsure = unsure_places(agent, explored)
        try:
            replies = await unless(
                context.controls.skipped[agent], ask(agent, agent, list(unsure.values()))
            )
        except Exception as error:
            replies = [NoAnswer(summarise(error))] * len(unsure)
        finally:
            questions.leave(agent)
        for name, reply in zip(unsure, replies, strict=True):
            judgement.opinions[name] = claims.remark_of("question", agent, reply)

    await asyncio.gather(questions.run(), *map(run_eval, judged), *map(give_opinions, agents))
    for agent in agents:
        context.listener(Reevaluating(agent, runner.page.url, "", 0))


def _sees_states(chosen: Eval) -> bool:
    """The sample is taken at one width, so it tells nothing to a judge that compares widths."""
    return bool(chosen.rubric) and chosen.viewports == "widest"


def _states_for(
    chosen: Eval, judge: Judge, views: Sequence[ViewRecord], at_rest: Sequence[ViewRecord]
) -> list[ViewRecord]:
    known = {seen.place.state for seen in judge.known if seen.place.eval == chosen.id}

    def is_shown(state: State) -> bool:
        is_sampled = chosen.id == WALKER if state.kind == "task" else _sees_states(chosen)
        return is_sampled or state.name in known or judge.sees_every_view

    viewports = {view.viewport for view in at_rest}
    return [
        view
        for view in views
        if view.viewport in viewports and view.shown.state and is_shown(view.shown.state)
    ]


def scorecards(judgement: PageJudgement, runner: EvalRunner) -> tuple[Scorecard, ...]:
    """A judge that gave no scores has a card all the same, which says why."""
    context, cards = runner.context, []
    reasons = {row.eval: row.reason for row in runner.coverage.rows if row.outcome != "ran"}
    for chosen in (context.evals[name] for name in context.plan.evals):
        if context.judge and chosen.rubric:
            reason = reasons.get(chosen.id, "No scores were given.")
            unscored = _card(context.judge, chosen, runner.page.url, (), reason)
            cards.append(judgement.cards.get(chosen.id, unscored))
    return tuple(cards)


async def _judge(
    chosen: Eval,
    judge: Judge,
    judged: JudgedEval,
    running: Callable[[], Awaitable[None]],
    views: Sequence[ViewRecord],
    runner: EvalRunner,
    judgement: PageJudgement,
) -> dict[str, EvalResult]:
    try:
        await running()
    except (CapReached, NeedsVision) as lack:
        optional = isinstance(lack, NeedsVision) and runner.context.plan.is_optional(chosen.id)
        return {view.viewport: EvalResult.skipped(summarise(lack), optional) for view in views}
    seen = {view: _sightings(chosen, judged, view, judge.name) for view in views}
    judgement.cleared |= judged.cleared
    judgement.found_fine |= judged.found_fine
    if judged.scores:
        card = _card(judge, chosen, runner.page.url, judged.scores, None)
        judgement.cards[chosen.id] = card
        runner.context.listener(Scored(card))
    results: dict[str, EvalResult] = {}
    for view, pairs in seen.items():
        view.seen += pairs
        notes = [*view.notes, *view.judges_notes, *judged.notes]
        found = [s for other in views if other.viewport == view.viewport for s, _ in seen[other]]
        results.setdefault(view.viewport, EvalResult("ran", notes, found))
    return results


def _card(
    judge: Judge, chosen: Eval, url: str, scores: tuple[CriterionScore, ...], reason: str | None
) -> Scorecard:
    assert chosen.rubric
    return Scorecard(
        agent=chosen.agent,
        rubric=chosen.rubric,
        name=judge.library.rubrics[chosen.rubric].rubric.name,
        url=url,
        criteria=scores,
        reason=reason,
    )


def _sightings(
    chosen: Eval, judged: JudgedEval, view: ViewRecord, judge: str
) -> list[tuple[Sighting, Observation]]:
    observations = [
        observation
        for observation in judged.observations(view)
        if not is_masked(observation.element)
    ]
    if chosen.rubric and view.blocked_styles:
        doubt = f"The styles from {view.blocked_styles} were blocked."
        observations = [
            observation if observation.withdrawn else claims.left_unsure(observation, doubt)
            for observation in observations
        ]
    return view.sightings(chosen, observations, judge)
