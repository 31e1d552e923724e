"""Deliberation with a model: merge, challenge, prioritise and fix.

A measured finding may gain a judged one's places, and a place in the order of its own priority.
Nothing here can change its id, title, verdict, severity, priority or fix, or take it away.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from agentic_evals.findings.ranking import prioritise, rank
from agentic_evals.judging.debate import CHAIR, Challenge, DebateModel
from agentic_evals.model.errors import summarise
from agentic_evals.model.events import Debating, Listener
from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.observations import Remark
from agentic_evals.model.plan import Plan
from agentic_evals.model.terms import AGENTS, SEVERITIES
from agentic_evals.review.judged.judges import ModelJudge

Item = TypeVar("Item")

_MERGED_AT_ONCE = 20
_NEIGHBOURS = 6
_PICTURED_AT_ONCE = 5
_MAX_ORDERED = 30
_NESTED_AREAS = 8
"""Two boxes are one spot if they overlap, and one has at most this many times the other's area."""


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
            await self._fix()
            await self._prioritise()
        except Exception as error:
            self.failure = summarise(error)

    async def _merge(self) -> None:
        self._listener(Debating(f"round {self.rounds + 1}: merging"))
        everything = sorted(self._standing.values(), key=lambda each: each.id)
        pairs = []
        for finding in self._judged():
            for other in [each for each in everything if _may_merge(finding, each)][:_NEIGHBOURS]:
                if (ids := frozenset((finding.id, other.id))) not in self._offered:
                    self._offered.add(ids)
                    pairs.append((finding, other))
        merges = []

        async def ask(batch: Sequence[tuple[Finding, Finding]]) -> None:
            merges.extend(await self._model.merges(batch))

        await _each(ask, _batches(pairs, _MERGED_AT_ONCE))
        for one, other, reason in sorted(merges, key=lambda merge: (merge[0].id, merge[1].id)):
            pair = (self._now(one), self._now(other))
            lead, follower = sorted(pair, key=lambda each: (each.basis == "judged", each.id))
            if lead is not follower and follower.basis == "judged":
                self._absorb(lead, follower, reason)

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
        if lead.basis == "judged":
            merged = _rated(
                merged, severity=min(lead.severity, other.severity, key=SEVERITIES.index)
            )
        del self._standing[other.id]
        self._settled.discard(lead.id)
        self._standing[lead.id] = merged

    async def _challenge(self) -> None:
        self._listener(Debating(f"round {self.rounds + 1}: challenging"))

        async def ask(batch: Sequence[Finding]) -> None:
            agent = self._challenger(batch[0].domain)
            view = self._library.rubrics[agent].rubric
            challenges = await self._model.challenges(agent, view, batch)
            for finding, challenge in zip(batch, challenges, strict=True):
                self._rule_on(finding, agent, challenge)

        unsettled = [other for other in self._judged() if other.id not in self._settled]
        by_agent = ([other for other in unsettled if other.domain == agent] for agent in AGENTS)
        await _each(ask, [b for own in by_agent for b in _batches(own, _PICTURED_AT_ONCE)])

    def _rule_on(self, finding: Finding, agent: str, challenge: Challenge) -> None:
        milder = SEVERITIES[SEVERITIES.index(finding.severity) + 1 :]
        outcome = "downgraded" if challenge.outcome == "downgrade" and milder else "upheld"
        outcome = "rejected" if challenge.outcome == "reject" else outcome
        finding = self._noted(finding, "challenge", agent, outcome, challenge.reason)
        if outcome == "rejected":
            why = f"Withdrawn. {agent} rejected it: {challenge.reason}"
            places = tuple(replace(place, recheck=why) for place in finding.places)
            self.rejected.append(finding.model_copy(update={"places": places}))
            del self._standing[finding.id]
        elif outcome == "downgraded":
            self._standing[finding.id] = _rated(finding, severity=milder[0])
        else:
            self._standing[finding.id] = finding
            self._settled.add(finding.id)

    async def _fix(self) -> None:
        self._listener(Debating("writing fixes"))

        async def ask(batch: Sequence[Finding]) -> None:
            for finding, fix in zip(batch, await self._model.fixes(batch), strict=True):
                remark = Remark(step="fix", by=CHAIR, outcome="written", reason=fix.fix)
                written = {"fix": fix.fix, "debate": (*finding.debate, remark)} if fix.fix else {}
                self._standing[finding.id] = _rated(finding, effort=fix.effort, **written)

        await _each(ask, _batches(self._judged(), _PICTURED_AT_ONCE))

    async def _prioritise(self) -> None:
        first = [other for other in self.findings if other.verdict != "unsure"][:_MAX_ORDERED]
        if len(first) > 1:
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


def _may_merge(judged: Finding, other: Finding) -> bool:
    """A model may join only what is at one spot, or was judged under one criterion."""
    if other.id == judged.id:
        return False
    return other.rule == judged.rule or any(
        _is_one_spot(one, another) for one in judged.places for another in other.places
    )


def _is_one_spot(one: Place, other: Place) -> bool:
    if (one.url, one.state) != (other.url, other.state):
        return False
    if not (one.area and other.area and one.viewport == other.viewport):
        return one.selector == other.selector
    smaller, larger = sorted(box.width * box.height for box in (one.area, other.area))
    return one.area.overlaps(other.area) and larger <= smaller * _NESTED_AREAS


def _rated(finding: Finding, **fields: object) -> Finding:
    assert finding.basis == "judged"
    changed = finding.model_copy(update=fields)
    priority = prioritise(changed.severity, changed.effort, changed.verdict)
    return changed.model_copy(update={"priority": priority})


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


async def _each(work: Callable[[Item], Awaitable[None]], items: Sequence[Item]) -> None:
    """All of them end before the first failure is raised, so that no paid reply is lost."""
    for outcome in await asyncio.gather(*map(work, items), return_exceptions=True):
        if isinstance(outcome, Exception):
            raise outcome
