"""Turning what a model says into observations: standing, doubtful or withdrawn."""

from dataclasses import replace

from agentic_evals.judging.grounding import Aftermath, Grounds
from agentic_evals.judging.page_judge import Claim, Judgement
from agentic_evals.judging.questions import Opinion
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import summarise
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation, Question, Remark, Rule
from agentic_evals.model.stable import digest

_CONFIDENCE = {"high": 0.8, "medium": 0.6, "low": 0.4}
_CONFIRMED = 0.9
_OUTCOMES = {"fault": "confirmed", "fine": "refuted", "gone": "refuted", "cannot-tell": "undecided"}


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
    is_confirmed = grounds.is_confirmed
    is_open = bool(grounds.unchecked) or (claim.confidence == "low" and not is_confirmed)
    outcome = "failed" if grounds.refuted else "passed" if is_confirmed else "inconclusive"
    standing = "Confirmed." if is_confirmed else "Left unsure." if is_open else "An opinion."
    observation = Observation(
        rule=rule,
        element=grounds.cited.element if grounds.cited else None,
        verdict="unsure" if is_open else "advice",
        title=title,
        detail=problem,
        fix=outline.in_words(claim.fix),
        confidence=_CONFIRMED if is_confirmed else _CONFIDENCE[claim.confidence],
        debate=(Remark(step="checks", by="measurement", outcome=outcome, reason=grounds.account),),
        recheck=f"{standing} {grounds.account}",
        shown_by=tuple(grounds.shown_by) if is_confirmed else (),
    )
    observation = after_action(observation, grounds.after)
    if grounds.refuted:
        return withdrawn(observation, grounds.account)
    blocked = grounds.cited and grounds.cited.view.state and grounds.cited.view.state.blocked
    return left_unsure(observation, f"We stopped a step, as {blocked}.") if blocked else observation


def after_action(observation: Observation, after: Aftermath | None) -> Observation:
    """A fault that shows only after an action is pictured then."""
    if not after:
        return observation
    return replace(observation, picture=after.picture, steps=after.step, after=after.action)


def left_unsure(observation: Observation, reason: str) -> Observation:
    return replace(observation, verdict="unsure", recheck=f"Left unsure. {reason}", shown_by=())


def after_second_look(observation: Observation, remark: Remark) -> Observation:
    """What was measured stands, whatever the model says. Whether it is a fault may be doubted."""
    observation = replace(observation, debate=(*observation.debate, remark))
    if remark.outcome == "refuted" and observation.shown_by:
        doubt = f"An opinion. Its facts hold, but a second look saw no fault: {remark.reason}"
        return replace(observation, shown_by=(), recheck=doubt)
    if remark.outcome == "refuted":
        return withdrawn(observation, f"A closer look refuted it: {remark.reason}")
    if remark.outcome == "confirmed" or observation.shown_by:
        return observation
    return left_unsure(observation, remark.reason)


def after_follow_up(observation: Observation, remark: Remark) -> Observation:
    observation = replace(observation, debate=(*observation.debate, remark))
    if remark.outcome != "confirmed":
        return left_unsure(observation, remark.reason)
    standing = "Confirmed." if observation.shown_by else "An opinion."
    return replace(observation, verdict="advice", recheck=f"{standing} {remark.reason}")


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


def remark_of(step: str, agent: str, reply: Opinion | Exception) -> Remark:
    if isinstance(reply, Exception):
        return Remark(step=step, by=agent, outcome="unanswered", reason=summarise(reply))
    return Remark(step=step, by=agent, outcome=_OUTCOMES[reply.answer], reason=reply.reason)


def withdrawn(observation: Observation, reason: str) -> Observation:
    """Under an id of its own, which a standing finding on the same element does not share."""
    own = digest("withdrawn", observation.title, observation.detail)
    return replace(
        observation,
        withdrawn=True,
        recheck=f"Withdrawn. {reason}",
        subject=own,
        cause=own,
        shown_by=(),
    )
