"""A run's events, added up into what a front end shows while it waits."""

import math
import time
from dataclasses import dataclass, field

from agentic_evals.model import events
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Member, Plan
from agentic_evals.model.report import Coverage, PageOutcome
from agentic_evals.model.rubrics import Scorecard
from agentic_evals.model.spending import Spend


@dataclass
class Found:
    """A finding so far. Its places are counted and not kept, since there may be very many."""

    example: Finding
    places: dict[str, set[str]] = field(default_factory=dict)
    """Their ids, by page."""

    @classmethod
    def of(cls, finding: Finding) -> "Found":
        found = cls(finding)
        found.add(finding)
        return found

    @property
    def size(self) -> int:
        return sum(map(len, self.places.values()))

    def add(self, finding: Finding) -> None:
        for place in finding.places:
            self.places.setdefault(place.url, set()).add(place.id)
        histories = {place.history: place for place in (*finding.places, *self.example.places)}
        self.example = self.example.model_copy(update={"places": tuple(histories.values())})


@dataclass
class AgentProgress:
    total: int
    waits_for: str = "a page"
    rows: list[Coverage] = field(default_factory=list)
    working_on: dict[tuple[str, str, str], None] = field(default_factory=dict)
    """The eval, the page and the viewport of each piece of work under way."""
    awaited: dict[tuple[str, str], None] = field(default_factory=dict)
    """The page and the viewport of each view that is still loading."""
    rechecking: dict[tuple[str, str], int] = field(default_factory=dict)
    """For a page and a viewport, how many places are being re-evaluated."""
    findings: dict[str, Found] = field(default_factory=dict)
    withdrawn: set[str] = field(default_factory=set)
    spend: Spend = field(default_factory=Spend)
    cards: list[Scorecard] = field(default_factory=list)
    retries: list[events.ModelRetrying] = field(default_factory=list)
    retry_at: float | None = None
    """When the latest retry is made, by the monotonic clock, until it is answered."""

    @property
    def is_finished(self) -> bool:
        return len(self.rows) >= self.total and not self.rechecking

    @property
    def retrying(self) -> str | None:
        if self.retry_at is None:
            return None
        seconds = math.ceil(self.retry_at - time.monotonic())
        reason = self.retries[-1].reason
        return f"{reason}, retry in {seconds}s" if seconds > 0 else f"{reason}, asking again"


class RunProgress:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.phase: events.Phase = "launch"
        self.agents = {
            member.agent: AgentProgress(
                _checks_of(member, plan),
                "the other agents" if plan.on_files.issuperset(member.evals) else "a page",
            )
            for member in plan.team
        }
        self.states: set[tuple[str, str]] = set()
        """The page and the name of each state that has been found."""
        self.opened: dict[str, None] = {}
        self.finished: dict[str, PageOutcome] = {}
        self.findings: dict[str, Found] = {}
        """In the order in which they were first seen."""
        self.spend = Spend(cost=None if plan.model and not plan.model.price else 0)
        self.debating = ""
        self.reference = ""
        """How far the review of the commit that --since compares with has come."""

    @property
    def fraction(self) -> float:
        agents = self.agents.values()
        return sum(len(agent.rows) for agent in agents) / max(
            1, sum(agent.total for agent in agents)
        )

    def add(self, event: events.Event) -> None:
        match event:
            case events.PhaseStarted():
                self.phase, self.reference = event.phase, ""
            case events.ViewOpened():
                self.opened[event.url] = None
                for member in self.plan.team:
                    if any(event.viewport in map(str, self.plan.views[e]) for e in member.evals):
                        self.agents[member.agent].awaited[event.url, event.viewport] = None
            case events.PageFinished():
                self.opened.pop(event.outcome.url, None)
                self.finished[event.outcome.url] = event.outcome
                self.states |= {(event.outcome.url, name) for name in event.outcome.state_names}
                for progress in self.agents.values():
                    if len(self.finished) == len(self.plan.pages):
                        progress.waits_for = "its turn"
                    progress.awaited = {
                        view: None for view in progress.awaited if view[0] != event.outcome.url
                    }
                    progress.rechecking.pop((event.outcome.url, ""), None)
            case events.StateFound():
                self.states.add((event.url, event.name))
            case events.PagesChanged():
                self.plan = event.plan
                for member in event.plan.team:
                    self.agents[member.agent].total = _checks_of(member, event.plan)
            case events.ReviewingReference():
                self.reference = f"Reviewing {event.name} first: {event.done} of {event.total}"
            case events.EvalStarted():
                self.agents[event.agent].working_on[event.eval, event.url, event.viewport] = None
            case events.Reevaluating():
                rechecking = self.agents[event.agent].rechecking
                rechecking[event.url, event.viewport] = event.places
                if not event.places:
                    del rechecking[event.url, event.viewport]
            case events.ModelRetrying() if agent := self.agents.get(event.agent):
                agent.retries.append(event)
                agent.retry_at = time.monotonic() + event.seconds
            case events.ModelAnswered():
                self.spend = event.total
                if agent := self.agents.get(event.agent):
                    agent.spend += event.spend
                    if event.spend.calls:
                        agent.retry_at = None
            case events.Scored():
                self.agents[event.card.agent].cards.append(event.card)
            case events.Debating():
                self.debating = event.step
            case events.Concluded():
                self.states = set(event.states)
                standing = {finding.id: finding for finding in event.findings}
                self.findings = {
                    n: Found.of(standing[n]) for n in (*self.findings, *standing) if n in standing
                }
            case events.EvalFinished():
                agent, row = self.agents[event.agent], event.coverage
                agent.working_on.pop((row.eval, row.url, row.viewport), None)
                agent.awaited.pop((row.url, row.viewport), None)
                agent.rechecking.pop((row.url, row.viewport), None)
                if row.outcome != "ran":
                    agent.retry_at = None
                agent.withdrawn |= event.withdrawn
                # How many states there are is not known ahead, so they are counted apart.
                if not row.state:
                    agent.rows.append(row)
                for finding in event.findings:
                    found = self.findings.setdefault(finding.id, Found(finding))
                    found.add(finding)
                    agent.findings[finding.id] = found
            case events.PageRetried():
                self._void(event.url)

    def _void(self, url: str) -> None:
        self.opened.pop(url, None)
        self.states = {state for state in self.states if state[0] != url}
        for found in self.findings.values():
            found.places.pop(url, None)
        self.findings = {name: found for name, found in self.findings.items() if found.places}
        for agent in self.agents.values():
            agent.rows = [row for row in agent.rows if row.url != url]
            agent.findings = {name: each for name, each in agent.findings.items() if each.places}


def _checks_of(member: Member, plan: Plan) -> int:
    views = map(plan.views_of, plan.pages)
    on_pages = sum(len(own[name]) for own in views for name in member.evals)
    return on_pages + len(plan.on_files.intersection(member.evals))
