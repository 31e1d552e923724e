"""A model's opinion on what a measured eval left unsure. It is shown, and changes no verdict."""

from collections import Counter
from collections.abc import Sequence

from agentic_evals.findings.grouping import cause_id
from agentic_evals.judging.questions import whether
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Observation, Question, Remark
from agentic_evals.review.judged.judged_eval import MAX_QUESTIONS
from agentic_evals.review.judged.judges import Asked
from agentic_evals.review.view import ViewRecord

_ASKED_OF_A_FINDING = 3


def unsure_places(agent: str, views: Sequence[ViewRecord]) -> dict[str, Asked]:
    """The question about each, by its id."""
    doubts: dict[str, tuple[ViewRecord, Observation]] = {}
    asked: Counter[str] = Counter()
    for view in views:
        for sighting, observation in sorted(view.seen, key=lambda seen: seen[0].place.eval):
            is_new = sighting.place.id not in doubts and len(doubts) < MAX_QUESTIONS
            if is_new and sighting.domain == agent and observation.element and _is_open(sighting):
                asked[cause_id(sighting)] += 1
                if asked[cause_id(sighting)] <= _ASKED_OF_A_FINDING:
                    doubts[sighting.place.id] = (view, observation)

    def ask(view: ViewRecord, observation: Observation) -> Asked:
        rule, element = observation.rule, observation.element
        assert element
        who = "An automatic check could not decide this:"
        text = whether(who, rule.title, f"{observation.detail} {rule.why}")
        return Asked(
            agent, view, Question(rule=rule, element=element, text=text), observation.picture
        )

    return {name: ask(*doubt) for name, doubt in doubts.items()}


def with_opinion(sighting: Sighting, remark: Remark | None) -> Sighting:
    if not (remark and _is_open(sighting)):
        return sighting
    return sighting.with_place(debate=(remark,))


def _is_open(sighting: Sighting) -> bool:
    is_measured = sighting.place.basis == "measured" and not sighting.place.question
    return is_measured and sighting.verdict == "unsure" and not sighting.withdrawn
