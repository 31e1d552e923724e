"""Running a page's judged evals. That follows the measured ones, and needs no tab."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from agentic_evals.browser.cancellation import until
from agentic_evals.evals.api import Eval
from agentic_evals.llm.failures import CapReached, NeedsVision
from agentic_evals.model.access import is_masked
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import Reevaluating, Scored
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation, Remark
from agentic_evals.model.plan import Member
from agentic_evals.model.rubrics import CriterionScore, Scorecard
from agentic_evals.model.terms import Viewport
from agentic_evals.review.coverage import EvalResult
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.judged.judged_eval import JudgedEval
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.judged.opinions import opinions
from agentic_evals.review.view import ViewRecord


@dataclass
class PageJudgement:
    cards: dict[str, Scorecard] = field(default_factory=dict)
    """By eval."""
    cleared: set[str] = field(default_factory=set)
    """The earlier places that a judge now finds to be gone."""
    opinions: dict[str, Remark] = field(default_factory=dict)
    """On what the measured evals left unsure, by place."""


async def judge_views(views: Mapping[Viewport, ViewRecord], runner: EvalRunner) -> PageJudgement:
    context, judgement = runner.context, PageJudgement()
    if not (views and (judge := context.judge)):
        return judgement
    in_order = [views[viewport] for viewport in context.plan.viewports if viewport in views]

    async def run_eval(chosen: Eval) -> None:
        own = [view for view in in_order if runner.coverage.awaits(chosen.id, view.viewport)]
        work = partial(_judge, chosen, judge, own, runner, judgement)
        await runner.run(chosen, [view.viewport for view in own], work)

    async def give_opinions(agent: str) -> None:
        every_view = [state for view in in_order for state in (view, *view.reviewed_states)]
        announce = _announcer(agent, runner)
        judgement.opinions |= await opinions(judge, agent, every_view, announce)
        announce(0)

    async def run_agent(member: Member) -> None:
        judged = (name for name in member.evals if name in context.plan.judged)
        await asyncio.gather(*(run_eval(context.evals[name]) for name in judged))
        if not judge.only_follows_up:
            await until(context.controls.skipped[member.agent], give_opinions(member.agent))

    async def run_team() -> None:
        await asyncio.gather(*map(run_agent, context.plan.team))

    await until(context.controls.cancelled, run_team())
    return judgement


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
    views: Sequence[ViewRecord],
    runner: EvalRunner,
    judgement: PageJudgement,
) -> dict[str, EvalResult]:
    judged = JudgedEval(judge, chosen, views, _announcer(chosen.agent, runner))
    try:
        await judged.run()
    except (CapReached, NeedsVision) as lack:
        optional = isinstance(lack, NeedsVision) and runner.context.plan.is_optional(chosen.id)
        return {view.viewport: EvalResult.skipped(summarise(lack), optional) for view in views}
    seen = {view: _sightings(chosen, judged, view, judge.name) for view in views}
    judgement.cleared |= judged.cleared
    if judged.scores:
        card = _card(judge, chosen, runner.page.url, judged.scores, None)
        judgement.cards[chosen.id] = card
        runner.context.listener(Scored(card))
    results = {}
    for view, pairs in seen.items():
        view.seen += pairs
        sightings = [sighting for sighting, _ in pairs]
        results[view.viewport] = EvalResult("ran", view.notes + judged.notes, sightings)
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


def _announcer(agent: str, runner: EvalRunner) -> Callable[[int], None]:
    return lambda places: runner.context.listener(Reevaluating(agent, runner.page.url, "", places))


def _sightings(
    chosen: Eval, judged: JudgedEval, view: ViewRecord, judge: str
) -> list[tuple[Sighting, Observation]]:
    observations = [
        observation
        for observation in judged.observations(view)
        if not is_masked(observation.element)
    ]
    if chosen.rubric and view.blocked_styles:
        doubt = f"Left unsure: the styles from {view.blocked_styles} were blocked."
        observations = [
            observation
            if observation.withdrawn
            else replace(observation, verdict="unsure", recheck=doubt)
            for observation in observations
        ]
    return view.sightings(chosen, observations, judge)
