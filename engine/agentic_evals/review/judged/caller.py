"""The calling agent as the judge of a stored page. Its claims are heard as a model's would be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from agentic_evals.evals.api import Eval
from agentic_evals.judging.outline import Outline
from agentic_evals.judging.page_judge import Claim, Judgement
from agentic_evals.judging.questions import Opinion
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.observations import Question
from agentic_evals.model.report import PageResult
from agentic_evals.model.rubrics import CriterionScore
from agentic_evals.review.context import RunContext
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.judged.page_judging import judge_views, scorecards
from agentic_evals.review.screenshots import join_views
from agentic_evals.review.view import ViewRecord

_UNASKED = Opinion(reason="No second look was taken.", answer="cannot-tell")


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
    """On earlier findings, by their rules and elements."""

    async def judge(self, chosen: Eval, views: Sequence[ViewRecord]) -> Judgement:
        assert chosen.rubric
        rubric, given = self.library.rubrics[chosen.rubric].rubric, self.submitted[chosen.rubric]
        limits = list(self.outline.limits)
        return Judgement(rubric, self.outline, given.claims, tuple(given.scores), limits)

    async def ask(
        self, agent: str, view: ViewRecord, question: Question, picture: Picture | None = None
    ) -> Opinion:
        return self.answers.get((question.rule.id, question.element), _UNASKED)


async def with_judgements(
    result: PageResult, views: Sequence[ViewRecord], context: RunContext, judge: CallerJudge
) -> tuple[PageResult, dict[str, bytes]]:
    """A page's result with the submitted rubrics' part of it replaced, and its new pictures."""
    plan = context.plan
    names = {name for name in plan.judged if context.evals[name].rubric in judge.submitted}
    by_viewport = {v: view for v in plan.viewports for view in views if view.viewport == str(v)}
    # There is one outline for all rubrics, so any of them may cite any view.
    context = replace(
        context, plan=plan.only(dict.fromkeys(names, tuple(by_viewport))), judge=judge
    )
    runner = EvalRunner(result.page, context)
    judging = await judge_views(by_viewport, runner)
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
        "scores": (
            *(c for c in result.scores if c.rubric not in judge.submitted),
            *scorecards(judging, runner),
        ),
    }
    return result.model_copy(update=update), files
