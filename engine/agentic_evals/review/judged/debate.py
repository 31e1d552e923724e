"""Deliberation with a model: merge, challenge and prioritise, where there is a choice.

A measured finding may gain a judged one's places, and a place in the order of its own priority.
Nothing here can change its id, title, verdict, severity, priority or fix, or take it away.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from agentic_evals.findings.duplicates import may_be_one
from agentic_evals.findings.ranking import by_rule, rank
from agentic_evals.judging.debate import CHAIR, Challenge, DebateModel
from agentic_evals.llm.batches import in_batches
from agentic_evals.llm.failures import NoAnswer
from agentic_evals.llm.prompt import MAX_PICTURES
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import Debating, Listener
from agentic_evals.model.findings import SECTIONS, Finding
from agentic_evals.model.observations import Remark
from agentic_evals.model.plan import Plan
from agentic_evals.model.terms import AGENTS, SEVERITIES
from agentic_evals.review.judged.judges import ModelJudge

_PAIRS_AT_ONCE = 150
_NEIGHBOURS = 6
_MAX_ORDERED = 30


class Debate:
    def __init__(
        self,
        findings: Iterable[Finding],
        judge: ModelJudge,
        plan: Plan,
        folder: Path,
        listener: Listener,
    ) -> None:
        self._standing = {finding.id: finding for finding in findings}
        self._model = DebateModel(judge.model, judge.library.protocol, folder)
        self._library = judge.library
        self._plan = plan
        self._listener = listener
        self._offered: set[frozenset[str]] = set()
        self._settled: set[str] = set()
        """Those that were upheld, and have not changed since."""
        self.rejected: list[Finding] = []
        self.rounds = 0
        self.failure: str | None = None

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._standing.values(), key=rank)

    async def run(self) -> None:
        """Whatever was settled before a failure is kept. For the rest, the rules stand."""
        try:
            while self.rounds < self._plan.rounds and self._judged():
                before = self._state()
                await self._merge()
                await self._challenge()
                self.rounds += 1
                if self._state() == before:
                    break
            await self._prioritise()
        except Exception as error:
            self.failure = summarise(error)

    async def _merge(self) -> None:
        self._listener(Debating(f"round {self.rounds + 1}: merging"))
        everything = sorted(self._standing.values(), key=lambda each: each.id)
        pairs = []
        for finding in self._judged():
            for other in [each for each in everything if may_be_one(finding, each)][:_NEIGHBOURS]:
                if (ids := frozenset((finding.id, other.id))) not in self._offered:
                    self._offered.add(ids)
                    pairs.append((finding, other))
        reasons = await in_batches(self._model.merges, pairs, _PAIRS_AT_ONCE)
        for (one, other), reason in zip(pairs, reasons, strict=True):
            if not isinstance(reason, str):
                continue
            lead, follower = sorted((self._now(one), self._now(other)), key=_as_lead)
            if lead is not follower and follower.basis == "judged":
                self._absorb(lead, follower, reason)
        _raise_any(reasons)

    def _absorb(self, lead: Finding, other: Finding, reason: str) -> None:
        said = f'{other.domain} reported the same as "{other.title}". {reason}'
        merged = self._noted(lead, "merge", CHAIR, "merged", said).model_copy(
            update={
                "aliases": (*lead.aliases, other.id, *other.aliases),
                "cause_ids": tuple(dict.fromkeys((*lead.cause_ids, *other.cause_ids))),
                "places": lead.places + other.places,
                "parts": (*(lead.parts or (lead,)), *(other.parts or (other,))),
            }
        )
        if lead.standing == other.standing:
            merged = _rated(
                merged, severity=min(lead.severity, other.severity, key=SEVERITIES.index)
            )
        del self._standing[other.id]
        self._standing[lead.id] = merged

    async def _challenge(self) -> None:
        self._listener(Debating(f"round {self.rounds + 1}: challenging"))
        unsettled = [other for other in self._judged() if other.id not in self._settled]
        agents = [self._challenger(finding.domain) for finding in unsettled]
        rubrics = (self._library.rubrics[agent].rubric for agent in agents)
        cases = list(zip(unsettled, rubrics, strict=True))
        challenges = await in_batches(self._model.challenges, cases, MAX_PICTURES)
        for finding, agent, challenge in zip(unsettled, agents, challenges, strict=True):
            if isinstance(challenge, Challenge):
                self._rule_on(finding, agent, challenge)
        _raise_any(challenges)

    def _rule_on(self, finding: Finding, agent: str, challenge: Challenge) -> None:
        milder = SEVERITIES[SEVERITIES.index(finding.severity) + 1 :]
        outcome = "downgraded" if challenge.outcome == "downgrade" and milder else "upheld"
        if challenge.outcome == "reject":
            # What was measured stands. Only whether it is a fault can be disputed.
            outcome = "disputed" if finding.standing == "confirmed" else "rejected"
        finding = self._noted(finding, "challenge", agent, outcome, challenge.reason)
        if outcome == "rejected":
            why = f"Withdrawn. {agent} rejected it: {challenge.reason}"
            places = tuple(replace(place, recheck=why) for place in finding.places)
            self.rejected.append(finding.model_copy(update={"places": places}))
            del self._standing[finding.id]
            return
        changes: dict[str, object] = {}
        if outcome == "disputed":
            why = f"An opinion. Its facts hold, but {agent} sees no fault: {challenge.reason}"
            changes["places"] = tuple(replace(p, recheck=why, shown_by=()) for p in finding.places)
        elif outcome == "downgraded":
            changes["severity"] = milder[0]
        if challenge.effort != "same":
            changes["effort"] = challenge.effort
        if challenge.fix:
            remark = Remark(step="fix", by=CHAIR, outcome="written", reason=challenge.fix)
            changes |= {"fix": challenge.fix, "debate": (*finding.debate, remark)}
        self._standing[finding.id] = _rated(finding, **changes)
        # Another round is worth its call only for what may still stand too high.
        if outcome != "downgraded" or milder[0] != "serious":
            self._settled.add(finding.id)

    async def _prioritise(self) -> None:
        first = [other for other in self.findings if other.section == "findings"][:_MAX_ORDERED]
        peers = Counter(finding.priority for finding in first)
        if first := [finding for finding in first if peers[finding.priority] > 1]:
            self._listener(Debating("prioritising"))
            for order, (name, reason) in enumerate((await self._model.order(first)).items()):
                finding = self._standing[name]
                remark = Remark(step="priority", by=CHAIR, outcome="ordered", reason=reason)
                update = {"order": order, "debate": (*finding.debate, remark)}
                self._standing[name] = finding.model_copy(update=update)

    def _challenger(self, domain: str) -> str:
        """Another agent in each round: one of the team's, unless it has no other."""
        start = AGENTS.index(domain)
        others = [
            each for each in AGENTS[start + 1 :] + AGENTS[:start] if each in self._library.rubrics
        ]
        team = [each for each in others if any(each == member.agent for member in self._plan.team)]
        return (team or others)[self.rounds % len(team or others)]

    def _judged(self) -> list[Finding]:
        judged = (finding for finding in self._standing.values() if finding.basis == "judged")
        return sorted(judged, key=lambda finding: finding.id)

    def _state(self) -> dict[str, str]:
        return {name: finding.severity for name, finding in self._standing.items()}

    def _now(self, finding: Finding) -> Finding:
        return next(f for f in self._standing.values() if finding.id in (f.id, *f.aliases))

    def _noted(self, finding: Finding, step: str, by: str, outcome: str, reason: str) -> Finding:
        remark = Remark(step=step, by=by, outcome=outcome, reason=reason, round=self.rounds + 1)
        return finding.model_copy(update={"debate": (*finding.debate, remark)})


def _as_lead(finding: Finding) -> tuple[bool, int, str]:
    return finding.basis == "judged", SECTIONS.index(finding.section), finding.id


def _rated(finding: Finding, **fields: object) -> Finding:
    assert finding.basis == "judged"
    changed = finding.model_copy(update=fields)
    return changed.model_copy(update={"priority": by_rule(changed)})


def _raise_any(replies: Iterable[object]) -> None:
    """Once all the others have been applied, so that no paid reply is lost."""
    if failure := next((reply for reply in replies if isinstance(reply, NoAnswer)), None):
        raise failure
