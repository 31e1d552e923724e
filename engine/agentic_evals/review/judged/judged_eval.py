"""One judged eval on one page: ask, test, look closer, and follow up what was found before."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from agentic_evals.evals.api import Eval
from agentic_evals.judging.grounding import Page, Tester, ground
from agentic_evals.judging.outline import Cited, surroundings
from agentic_evals.judging.questions import Opinion, whether, whether_replaced
from agentic_evals.llm.failures import NeedsVision, NoAnswer
from agentic_evals.llm.prompt import quoted
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Note, Observation, Question, Remark
from agentic_evals.model.rubrics import CriterionScore
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import SEVERITIES
from agentic_evals.model.text import count
from agentic_evals.review.judged import claims
from agentic_evals.review.judged.judges import Asked, Judge, Reply, Unanswered
from agentic_evals.review.judged.locating import in_its_spot, locate, view_of
from agentic_evals.review.view import ViewRecord

MAX_QUESTIONS = 12

_MEASURED_AGAIN = Remark(
    step="follow-up",
    by="measurement",
    outcome="confirmed",
    reason="What showed the fault still measures the same.",
)
_NOT_MEASURED = Remark(
    step="follow-up",
    by="measurement",
    outcome="undecided",
    reason="What showed the fault could not be tried again.",
)


@dataclass(eq=False)
class _Case:
    view: ViewRecord
    observation: Observation
    known: Sighting | None = None
    """The same place, as an earlier run saw it."""
    is_replaced: bool = False
    """Its element is the one that stands where the earlier one stood."""
    seen: str = ""
    """What came of the action that once showed it."""


def narrow_questions(chosen: Eval, view: ViewRecord) -> list[Question]:
    questions = view.questions.get(chosen.id, [])
    askable = (q for q in questions if not q.needs_picture or view.shown.is_pictured(q.element))
    return list(askable)[:MAX_QUESTIONS]


class JudgedEval:
    def __init__(self, judge: Judge, chosen: Eval, views: Sequence[ViewRecord], page: Page) -> None:
        """The first of the views is of the page at rest."""
        self._judge = judge
        self._eval = chosen
        self._views = views
        self._page = page
        self._cases: list[_Case] = []
        self.notes: list[Note] = []
        self.scores: tuple[CriterionScore, ...] = ()
        self.cleared: set[str] = set()
        """The earlier places that are shown to have gone."""
        self.found_fine: set[str] = set()

    async def run(self, ask: Callable[[Sequence[Asked]], Awaitable[list[Reply]]]) -> None:
        """All its questions are put at once. Raises NoAnswer if nothing came that can be used."""
        judge, rest = self._judge, self._views[0]
        if self._eval.rubric and not judge.only_follows_up:
            await self._apply(self._eval.rubric)
        narrow = [] if judge.only_follows_up else narrow_questions(self._eval, rest)
        doubts = [case for case in self._cases if judge.gives_second_opinions and _is_grave(case)]
        known = judge.known_on(rest.page, self._eval.id)
        earlier = list(filter(None, [await self._unless_settled(each) for each in known]))
        doubts = [case for case in doubts if case in self._cases]

        # The narrow question about an element also settles what was found there before.
        asked = {question.element: Asked(self._eval.agent, rest, question) for question in narrow}
        about = {case: self._about(case, "A reviewer, who may be wrong, says:") for case in doubts}
        for case in earlier:
            own = asked.pop(case.observation.element, None) if case.observation.element else None
            about[case] = own or self._about(case, "An earlier review said:")
        questions = [*asked.values(), *about.values()]
        replies = dict(zip(questions, await ask(questions), strict=True))

        for question in asked.values():
            self._take_answer(question, replies[question])
        for case in doubts:
            self._look_again(case, replies[about[case]])
        for case in earlier:
            self._follow_up(case, replies[about[case]])
        self._account_for(replies, narrow)

    def observations(self, view: ViewRecord) -> list[Observation]:
        """In an order that does not depend on which reply came first."""
        found = (case.observation for case in self._cases if case.view is view)
        return sorted(found, key=lambda observation: (observation.rule.id, observation.cause))

    async def _apply(self, rubric_id: str) -> None:
        records = {view.shown: view for view in self._views}
        judgement = await self._judge.judge(self._eval, self._views)
        self.scores = judgement.scores
        self.notes += [Note(limit, sampled=True) for limit in judgement.limits]
        made = sorted(judgement.claims, key=lambda claim: SEVERITIES.index(claim.severity))
        tests = (ground(claim, judgement.outline, self._page) for claim in made)
        for claim, grounds in zip(made, await asyncio.gather(*tests), strict=True):
            view = records[grounds.cited.view] if grounds.cited else self._views[0]
            observation = claims.from_claim(claim, grounds, rubric_id, judgement)
            self._add(_Case(view, _placed(view, observation)))

    async def _unless_settled(self, known: Sighting) -> _Case | None:
        """Settle an earlier place by what is said or measured, or give the case to ask about."""
        if not (view := view_of(known.place, self._views)):
            return None
        element = locate(known.place, view)
        for case in self._cases:
            said = case.observation
            is_same = said.cause == known.cause and case.view.state == view.state
            is_there = is_same or (case.view, said.element) == (view, element)
            if is_there and said.rule.id == known.rule.id and not (said.withdrawn or case.known):
                if said.element is element and await self._outweighs(known, case):
                    break
                case.observation = replace(said, subject=known.cause, cause=known.cause)
                case.known = known
                return None
        if not (successor := element or in_its_spot(known.place, view)):
            self.cleared.add(known.place.id)
            return None
        case = _Case(view, _placed(view, claims.from_memory(known, successor)), known, not element)
        shown_by, tester = known.place.shown_by, Tester(Cited(view.shown, successor), self._page)
        action = known.place.after
        if after := action and await self._page.after(tester.cited, action):
            case.observation = claims.after_action(case.observation, after)
            case.seen = f"{after.step} We did, and saw {after.account}."
        if element and await tester.holds_still(shown_by):
            case.observation = replace(case.observation, shown_by=shown_by)
            self._keep(case, _MEASURED_AGAIN)
            return None
        if element and ((action and not after) or not await tester.can_take(shown_by)):
            self._keep(case, _NOT_MEASURED)
            return None
        return case

    async def _outweighs(self, known: Sighting, case: _Case) -> bool:
        """A confirmed finding keeps its own words against new ones that nothing confirms."""
        said = case.observation
        if said.shown_by or not said.element:
            return False
        tester = Tester(Cited(case.view.shown, said.element), self._page)
        return await tester.holds_still(known.place.shown_by)

    def _about(self, case: _Case, who: str) -> Asked:
        said = case.observation
        assert said.element
        first_asked = case.view.questions.get(self._eval.id, ())
        text = whether(who, said.title, said.detail)
        if case.is_replaced:
            text = whether_replaced(said.title, said.detail)
        elif said.debate:
            text += (
                f" Our test of it: {quoted(said.debate[0].reason)} Weigh whether that is a fault."
            )
        text += f" {quoted(case.seen)}" if case.seen else ""
        needs_picture = any(question.needs_picture for question in first_asked)
        question = Question(
            rule=said.rule, element=said.element, text=text, needs_picture=needs_picture
        )
        earlier = case.known.place if case.known else None
        return Asked(self._eval.agent, case.view, question, said.picture, earlier)

    def _take_answer(self, asked: Asked, reply: Reply) -> None:
        if isinstance(reply, Opinion) and reply.answer == "fault":
            observation = claims.from_answer(asked.question, reply, asked.agent)
            self._add(_Case(asked.view, _placed(asked.view, observation)))

    def _look_again(self, case: _Case, reply: Reply) -> None:
        remark = claims.remark_of("re-evaluation", self._eval.agent, reply)
        case.observation = claims.after_second_look(case.observation, remark)
        if case.known and case.observation.withdrawn and not case.known.place.shown_by:
            self.cleared.add(case.known.place.id)
            self.found_fine.add(case.known.place.id)

    def _follow_up(self, case: _Case, reply: Reply) -> None:
        """Not being mentioned resolves nothing: a judge's attention differs from run to run."""
        assert case.known
        remark = claims.remark_of("follow-up", self._eval.agent, reply)
        if remark.outcome != "refuted":
            self._keep(case, remark)
            return
        self.cleared.add(case.known.place.id)
        if isinstance(reply, Opinion) and reply.answer == "fine":
            self.found_fine.add(case.known.place.id)

    def _keep(self, case: _Case, remark: Remark) -> None:
        """The same judge on the same element, but under another criterion, has only reworded it."""
        for other in list(self._cases):
            said = other.observation
            is_new = not (other.known or said.withdrawn or said.shown_by)
            if is_new and said.element is case.observation.element:
                self._cases.remove(other)
                case.observation = claims.restated(case.observation, said)
        case.observation = claims.after_follow_up(case.observation, remark)
        self._cases.append(case)

    def _account_for(self, replies: dict[Asked, Reply], narrow: Sequence[Question]) -> None:
        failures = [reply for reply in replies.values() if isinstance(reply, NoAnswer)]
        if narrow and len(failures) == len(replies):
            raise failures[0]
        lost = [each for each in failures if not isinstance(each, NeedsVision | Unanswered)]
        if lost:
            missed = count(len(lost), "question")
            self.notes.append(Note(f"{missed} got no answer. {lost[0]}", partial=True))
        answered = sum(
            asked.question in narrow and isinstance(reply, Opinion)
            for asked, reply in replies.items()
        )
        if narrow and (left := len(self._views[0].questions[self._eval.id]) - answered):
            self.notes.append(Note(f"{count(left, 'more element')} went unasked.", sampled=True))

    def _add(self, case: _Case) -> None:
        """Opinions on one element under one criterion are one place. A tested claim is its own."""
        new = case.observation
        for earlier in self._cases:
            old = earlier.observation
            if (old.rule.id, old.cause, earlier.view.state) != (
                new.rule.id,
                new.cause,
                case.view.state,
            ):
                continue
            if new.detail in old.detail:
                return
            if old.verdict == new.verdict == "advice" and not (old.shown_by or new.shown_by):
                earlier.observation = replace(old, detail=f"{old.detail} {new.detail}")
                return
            own = digest(new.cause, new.title, new.detail)
            case.observation = replace(new, subject=own, cause=own)
        self._cases.append(case)


def _is_grave(case: _Case) -> bool:
    said = case.observation
    return said.rule.severity in ("critical", "serious") and not said.withdrawn


def _placed(view: ViewRecord, observation: Observation) -> Observation:
    if not observation.element:
        return observation
    cause = observation.cause or view.subject_of(observation.element)
    context = surroundings(view.shown, observation.element)
    return replace(observation, subject=cause, cause=cause, context=context)
