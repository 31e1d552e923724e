"""One judged eval on one page: ask, check, look closer, and follow up what was found before."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from agentic_evals.evals.api import Eval
from agentic_evals.judging.grounding import ground
from agentic_evals.judging.outline import surroundings
from agentic_evals.judging.questions import whether
from agentic_evals.llm.failures import NeedsVision, NoAnswer
from agentic_evals.model.dom import Element
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Note, Observation, Question, Remark
from agentic_evals.model.rubrics import CriterionScore
from agentic_evals.model.terms import SEVERITIES
from agentic_evals.model.text import count
from agentic_evals.review.judged import claims
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.judged.locating import locate
from agentic_evals.review.view import ViewRecord

MAX_QUESTIONS = 12


@dataclass
class _Case:
    view: ViewRecord
    observation: Observation
    is_doubtful: bool = False
    known: Sighting | None = None
    """The same place, as an earlier run saw it."""


class JudgedEval:
    def __init__(
        self,
        judge: Judge,
        chosen: Eval,
        views: Sequence[ViewRecord],
        announce: Callable[[int], None],
    ) -> None:
        """`announce` is told how many places get a closer look."""
        self._judge = judge
        self._eval = chosen
        self._views = views
        self._announce = announce
        self._cases: list[_Case] = []
        self._found_fine: set[Element] = set()
        self._failures: list[NoAnswer] = []
        self.notes: list[Note] = []
        self.scores: tuple[CriterionScore, ...] = ()
        self.cleared: set[str] = set()
        """The earlier places that are shown to have gone."""

    async def run(self) -> None:
        """Raises NoAnswer if the model gave nothing that could be used."""
        if not self._judge.only_follows_up:
            await (self._apply(self._eval.rubric) if self._eval.rubric else self._put_questions())
        known = self._judge.known_on(self._views[0].page, self._eval.id)
        unmentioned = list(filter(None, map(self._unless_mentioned, known)))
        doubts = [case for case in self._cases if case.is_doubtful]
        if doubts or unmentioned:
            self._announce(len(doubts) + len(unmentioned))
        await asyncio.gather(*map(self._look_closer, doubts))
        await asyncio.gather(*map(self._follow_up, unmentioned))
        if self._failures:
            missed = count(len(self._failures), "question")
            self.notes.append(Note(f"{missed} got no answer. {self._failures[0]}", partial=True))

    def observations(self, view: ViewRecord) -> list[Observation]:
        """In an order that does not depend on which reply came first."""
        found = (case.observation for case in self._cases if case.view is view)
        return sorted(found, key=lambda observation: (observation.rule.id, observation.cause))

    async def _apply(self, rubric_id: str) -> None:
        records = {view.shown: view for view in self._views}
        judgement = await self._judge.judge(self._eval, self._views)
        self.scores = judgement.scores
        self.notes += [Note(limit, sampled=True) for limit in judgement.limits]
        for claim in sorted(judgement.claims, key=lambda each: SEVERITIES.index(each.severity)):
            grounds = await asyncio.to_thread(ground, claim, judgement.outline)
            view = records[grounds.cited.view] if grounds.cited else self._views[0]
            observation = claims.from_claim(claim, grounds, rubric_id, judgement)
            self._add(_Case(view, _placed(view, observation), claims.is_doubtful(claim, grounds)))

    async def _put_questions(self) -> None:
        view = self._views[0]
        questions = view.questions[self._eval.id]
        askable = (q for q in questions if not q.needs_picture or view.shown.is_pictured(q.element))
        asked = list(askable)[:MAX_QUESTIONS]
        if left := len(questions) - len(asked):
            self.notes.append(Note(f"{count(left, 'more element')} went unasked.", sampled=True))
        await asyncio.gather(*(self._put(view, question) for question in asked))
        if self._failures and len(self._failures) == len(asked):
            raise self._failures[0]

    async def _put(self, view: ViewRecord, question: Question) -> None:
        agent = self._eval.agent
        try:
            opinion = await self._judge.ask(agent, view, question)
        except NoAnswer as failure:
            self._failures.append(failure)
            return
        if opinion.answer == "fault":
            self._add(_Case(view, _placed(view, claims.from_answer(question, opinion, agent))))
        elif opinion.answer == "fine":
            self._found_fine.add(question.element)

    def _unless_mentioned(self, known: Sighting) -> _Case | None:
        """Settle an earlier place by what has been said, or else give the case to ask about."""
        located = locate(known.place, self._views)
        for case in self._cases:
            said = case.observation
            is_there = said.cause == known.cause or (case.view, said.element) == located
            if is_there and said.rule.id == known.rule.id and not (said.withdrawn or case.known):
                case.observation = replace(said, subject=known.cause, cause=known.cause)
                case.known = known
                return None
        if not located or located[1] in self._found_fine:
            self.cleared.add(known.place.id)
            return None
        view, element = located
        return _Case(view, _placed(view, claims.from_memory(known, element)), known=known)

    async def _look_closer(self, case: _Case) -> None:
        remark = await self._ask(case, "re-evaluation", "A reviewer, who may be wrong, says:")
        case.observation = claims.after_closer_look(case.observation, remark)
        if case.known and case.observation.withdrawn:
            self.cleared.add(case.known.place.id)

    async def _follow_up(self, case: _Case) -> None:
        """Not being mentioned resolves nothing: a judge's attention differs from run to run."""
        assert case.known
        who = "An earlier review, perhaps of another version, said:"
        remark = await self._ask(case, "follow-up", who)
        if remark.outcome == "refuted":
            self.cleared.add(case.known.place.id)
            return
        # The same judge on the same element, but under another criterion, has only reworded it.
        for other in [
            each for each in self._cases if not (each.known or each.observation.withdrawn)
        ]:
            if other.observation.element is case.observation.element:
                self._cases.remove(other)
                case.observation = claims.restated(case.observation, other.observation)
        case.observation = claims.after_closer_look(case.observation, remark)
        self._cases.append(case)

    async def _ask(self, case: _Case, step: str, who: str) -> Remark:
        said, agent = case.observation, self._eval.agent
        assert said.element
        asked_first = case.view.questions.get(self._eval.id, ())
        needs_picture = any(each.needs_picture for each in asked_first)
        text = whether(who, said.title, said.detail)
        question = Question(
            rule=said.rule, element=said.element, text=text, needs_picture=needs_picture
        )
        try:
            return claims.remark_of(step, agent, await self._judge.ask(agent, case.view, question))
        except NoAnswer as failure:
            self._failures += [] if isinstance(failure, NeedsVision) else [failure]
            return claims.unanswered(step, agent, failure)

    def _add(self, case: _Case) -> None:
        """One element under one criterion is one place, whatever is said of it."""
        new = case.observation
        for earlier in self._cases:
            old = earlier.observation
            if (old.rule.id, old.cause) == (new.rule.id, new.cause):
                if new.detail not in old.detail:
                    earlier.observation = replace(old, detail=f"{old.detail} {new.detail}")
                return
        self._cases.append(case)


def _placed(view: ViewRecord, observation: Observation) -> Observation:
    if not observation.element:
        return observation
    cause = observation.cause or view.subject_of(observation.element)
    context = surroundings(view.shown, observation.element)
    return replace(observation, subject=cause, cause=cause, context=context)
