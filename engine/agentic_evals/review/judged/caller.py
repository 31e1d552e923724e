"""The calling agent as the judge of a stored page. Its claims are heard as a model's would be."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from agentic_evals.evals.api import Eval
from agentic_evals.judging.outline import Outline
from agentic_evals.judging.page_judge import Claim, Judgement
from agentic_evals.judging.questions import Opinion
from agentic_evals.model.dom import Element
from agentic_evals.model.report import PageResult
from agentic_evals.model.rubrics import CriterionScore
from agentic_evals.model.stable import digest
from agentic_evals.model.verification import OpenQuestion
from agentic_evals.review.context import RunContext
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.judged.judges import Asked, Judge, Reply, Unanswered
from agentic_evals.review.judged.live_page import LivePage
from agentic_evals.review.judged.page_judging import PageJudgement, judge_views, scorecards
from agentic_evals.review.screenshots import join_views
from agentic_evals.review.view import ViewRecord

_NO_JUDGE = Unanswered("Only a judge can say.", "Pass --model, or have a coding agent verify it.")


@dataclass
class Submitted:
    """For one rubric."""

    claims: list[Claim] = field(default_factory=list)
    scores: list[CriterionScore] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class CallerJudge(Judge):
    outline: Outline
    submitted: Mapping[str, Submitted]
    answers: Mapping[tuple[str, Element], Opinion]
    """By the rule and the element that each is about."""

    @property
    def sees_every_view(self) -> bool:
        return True

    async def judge(self, chosen: Eval, views: Sequence[ViewRecord]) -> Judgement:
        assert chosen.rubric
        rubric, given = self.library.rubrics[chosen.rubric].rubric, self.submitted[chosen.rubric]
        limits = list(self.outline.limits)
        return Judgement(rubric, self.outline, given.claims, tuple(given.scores), limits)

    async def ask(self, questions: Sequence[Asked]) -> list[Reply]:
        keys = ((asked.question.rule.id, asked.question.element) for asked in questions)
        return [self.answers.get(key, Unanswered("It was not answered.")) for key in keys]


@dataclass(frozen=True, kw_only=True)
class CallerVerifier(Judge):
    """It notes the questions for which it has no answer yet, for the calling agent to be asked."""

    answers: Mapping[str, Opinion]
    open: list[OpenQuestion] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)

    async def judge(self, chosen: Eval, views: Sequence[ViewRecord]) -> Judgement:
        raise _NO_JUDGE

    async def ask(self, questions: Sequence[Asked]) -> list[Reply]:
        return await asyncio.to_thread(lambda: [self._reply(asked) for asked in questions])

    def _reply(self, asked: Asked) -> Reply:
        assert asked.earlier
        # So an answer counts only for the page as it was when the question was put.
        name = f"q-{digest(asked.earlier.id, asked.context, asked.question.text)[:8]}"
        if name in self.answers:
            return self.answers[name]
        png, _ = self.picture_for(asked)
        picture = f"evidence/{name}.png" if png else None
        self.pictures.update({picture: png} if picture and png else {})
        question = OpenQuestion(
            id=name,
            place_id=asked.earlier.id,
            text=f"{asked.context}\n{asked.question.text}",
            picture=picture,
        )
        self.open.append(question)
        return _NO_JUDGE


async def with_judgements(
    result: PageResult,
    views: Sequence[ViewRecord],
    live: LivePage,
    context: RunContext,
    judge: CallerJudge,
    names: Collection[str],
) -> tuple[PageResult, dict[str, bytes]]:
    """A page's result with the part of some evals replaced, and its new pictures."""
    plan, judging = context.plan, PageJudgement()
    shown = tuple(v for v in plan.viewports if any(view.viewport == str(v) for view in views))
    # There is one outline for all rubrics, so any of them may cite any view.
    own = {name: shown if context.evals[name].rubric else plan.views[name] for name in names}
    runner = EvalRunner(result.page, replace(context, plan=plan.only(own), judge=judge))
    await judge_views(views, live, runner, judging)
    sightings, files = join_views(list(views))
    others = [s for s in result.sightings + result.withdrawn if s.place.eval not in names]
    followed_up = {sighting.place.id for sighting in judge.known if sighting.place.eval in names}
    update = {
        "coverage": (
            *(row for row in result.coverage if row.eval not in names),
            *runner.coverage.rows,
        ),
        "sightings": tuple(sighting for sighting in others + sightings if not sighting.withdrawn),
        "withdrawn": tuple(sighting for sighting in others + sightings if sighting.withdrawn),
        "cleared": result.cleared - followed_up | judging.cleared,
        "found_fine": result.found_fine - followed_up | judging.found_fine,
        "inventories": {f"{v.viewport} {v.state}": v.packed_inventory for v in views if v.state}
        | result.inventories,
        "scores": (
            *(c for c in result.scores if c.rubric not in judge.submitted),
            *scorecards(judging, runner),
        ),
    }
    return result.model_copy(update=update), files
