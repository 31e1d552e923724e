"""A run's events, added up into what a front end shows while it waits."""

from dataclasses import dataclass, field

from agentic_evals.model import events
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Coverage, PageOutcome


@dataclass
class AgentTally:
    total: int
    rows: list[Coverage] = field(default_factory=list)
    working_on: dict[tuple[str, str, str], None] = field(default_factory=dict)
    """The eval, the page and the viewport of each piece of work under way."""
    awaited: dict[tuple[str, str], None] = field(default_factory=dict)
    """The page and the viewport of each view that is still loading."""
    rechecking: dict[tuple[str, str], int] = field(default_factory=dict)
    """For a page and a viewport, how many places are being re-evaluated."""
    findings: dict[str, Finding] = field(default_factory=dict)
    withdrawn: set[str] = field(default_factory=set)

    @property
    def is_finished(self) -> bool:
        return len(self.rows) >= self.total


class Tally:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.phase: events.Phase = "launch"
        self.agents = {
            member.agent: AgentTally(
                len(plan.pages) * sum(len(plan.views[name]) for name in member.evals)
            )
            for member in plan.team
        }
        self.opened: dict[str, None] = {}
        self.finished: dict[str, PageOutcome] = {}
        self.findings: dict[str, Finding] = {}
        """In the order in which they were first seen."""

    @property
    def fraction(self) -> float:
        agents = self.agents.values()
        return sum(len(agent.rows) for agent in agents) / sum(agent.total for agent in agents)

    def add(self, event: events.Event) -> None:
        match event:
            case events.PhaseStarted():
                self.phase = event.phase
            case events.ViewOpened():
                self.opened[event.url] = None
                for member in self._plan.team:
                    if any(event.viewport in map(str, self._plan.views[e]) for e in member.evals):
                        self.agents[member.agent].awaited[event.url, event.viewport] = None
            case events.PageFinished():
                self.opened.pop(event.outcome.url, None)
                self.finished[event.outcome.url] = event.outcome
            case events.EvalStarted():
                self.agents[event.agent].working_on[event.eval, event.url, event.viewport] = None
            case events.Reevaluating():
                self.agents[event.agent].rechecking[event.url, event.viewport] = event.places
            case events.EvalFinished():
                agent, row = self.agents[event.agent], event.coverage
                agent.working_on.pop((row.eval, row.url, row.viewport), None)
                agent.awaited.pop((row.url, row.viewport), None)
                agent.rechecking.pop((row.url, row.viewport), None)
                agent.withdrawn |= event.withdrawn
                agent.rows.append(row)
                for finding in event.findings:
                    agent.findings[finding.id] = self.findings[finding.id] = self._grown(finding)

    def _grown(self, finding: Finding) -> Finding:
        known = self.findings.get(finding.id)
        if known is None:
            return finding
        places = {(place.url, place.id): place for place in (*known.places, *finding.places)}
        return known.model_copy(update={"places": tuple(places.values())})
