"""Turning what a model says into observations: standing, doubtful or withdrawn."""

from dataclasses import replace

from agentic_evals.judging.grounding import Grounds
from agentic_evals.judging.page_judge import Claim, Judgement
from agentic_evals.judging.questions import Opinion
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import summarise
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation, Question, Remark, Rule
from agentic_evals.model.stable import digest

_CONFIDENCE = {"high": 0.8, "medium": 0.6, "low": 0.4}
_CONFIRMED = 0.9
_OUTCOMES = {"fault": "confirmed", "fine": "refuted", "cannot-tell": "undecided"}


def from_claim(claim: Claim, grounds: Grounds, rubric_id: str, judgement: Judgement) -> Observation:
    outline = judgement.outline
    criterion = next(each.name for each in judgement.rubric.criteria if each.id == claim.criterion)
    problem = outline.in_words(claim.problem)
    title = outline.in_words(claim.title).rstrip(".") or problem[:80] or claim.criterion
    rule = Rule(
        id=f"{rubric_id}/{claim.criterion}",
        title=title,
        why=f"This was judged under {criterion}, in the rubric {rubric_id}.",
        severity=claim.severity,
        effort=claim.effort,
    )
    outcome = "failed" if grounds.refuted else "passed"
    observation = Observation(
        rule=rule,
        element=grounds.cited.element if grounds.cited else None,
        verdict="unsure" if claim.confidence == "low" or grounds.unchecked else "advice",
        title=title,
        detail=problem,
        fix=outline.in_words(claim.fix),
        confidence=_CONFIDENCE[claim.confidence],
        debate=(Remark(step="checks", by="measurement", outcome=outcome, reason=grounds.account),),
    )
    return withdrawn(observation, grounds.account) if grounds.refuted else observation


def is_doubtful(claim: Claim, grounds: Grounds) -> bool:
    """Severe, and either the judge doubts it or nothing in it could be borne out."""
    is_open = claim.confidence != "high" or bool(grounds.unchecked) or not grounds.borne_out
    return claim.severity in ("critical", "serious") and is_open and not grounds.refuted


def after_closer_look(observation: Observation, remark: Remark) -> Observation:
    observation = replace(observation, debate=(*observation.debate, remark))
    if remark.outcome == "refuted":
        return withdrawn(observation, f"A closer look refuted it: {remark.reason}")
    if remark.outcome == "confirmed":
        confirmed = f"Confirmed. {remark.reason}"
        return replace(observation, verdict="advice", confidence=_CONFIRMED, recheck=confirmed)
    return replace(observation, verdict="unsure", recheck=f"Left unsure. {remark.reason}")


def from_answer(question: Question, opinion: Opinion, agent: str) -> Observation:
    return Observation(
        rule=question.rule,
        element=question.element,
        verdict="advice",
        detail=opinion.reason,
        fix=opinion.fix or f"Reword {question.element.label}.",
        confidence=_CONFIDENCE["high"],
        debate=(remark_of("question", agent, opinion),),
    )


def from_memory(known: Sighting, element: Element) -> Observation:
    """An earlier run's finding, in its own words and under its own id."""
    return Observation(
        rule=known.rule,
        element=element,
        verdict=known.verdict,
        cause=known.cause,
        title=known.title,
        detail=known.place.detail,
        fix=known.place.fix,
        confidence=known.place.confidence,
    )


def restated(observation: Observation, again: Observation) -> Observation:
    said = f"Under {again.rule.id}: {again.title}. {again.detail}"
    remark = Remark(
        step="judging", by=again.rule.id.partition("/")[0], outcome="restated", reason=said
    )
    return replace(observation, debate=(*observation.debate, remark))


def unanswered(step: str, agent: str, error: Exception) -> Remark:
    return Remark(step=step, by=agent, outcome="unanswered", reason=summarise(error))


def remark_of(step: str, agent: str, opinion: Opinion) -> Remark:
    return Remark(step=step, by=agent, outcome=_OUTCOMES[opinion.answer], reason=opinion.reason)


def withdrawn(observation: Observation, reason: str) -> Observation:
    """Under an id of its own, which a standing finding on the same element does not share."""
    own = digest("withdrawn", observation.title, observation.detail)
    return replace(
        observation, withdrawn=True, recheck=f"Withdrawn. {reason}", subject=own, cause=own
    )
