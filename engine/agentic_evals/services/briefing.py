"""What approving a plan means: how long it takes, what it costs, and what leaves the machine."""

from dataclasses import dataclass

from agentic_evals.browser.probe import Stage
from agentic_evals.evals.catalogue import catalogue
from agentic_evals.model.plan import Plan
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.swarm.fan_out import TABS

_SECONDS_TO_START = 2
_SECONDS_FOR_A_VIEW = 2
_SECONDS_FOR_A_CHECK = 0.4
_ACTS = {
    Stage.WAITING: "timers are run early",
    Stage.KEYS: "keys are pressed",
    Stage.CLICKS: "controls are clicked",
    Stage.OPENING: "menus are opened",
    Stage.SUBMITTING: "empty forms are tried",
}


@dataclass(frozen=True)
class Briefing:
    seconds: float
    cost: str
    network: str
    handling: str
    commands: str


def briefing(plan: Plan) -> Briefing:
    checks = sum(map(len, plan.views.values()))
    for_a_page = len(plan.viewports) * _SECONDS_FOR_A_VIEW + checks * _SECONDS_FOR_A_CHECK
    hosts = [host_of(page.address) for page in plan.pages if not page.folder]
    remote = some_of(host for host in hosts if not is_loopback(host))
    if plan.options.block_external:
        network = f"Requests to {remote}, and no others." if remote else "Nothing."
    elif remote:
        network = f"Requests to {remote}, and to whatever its pages load."
    else:
        network = "Only what the pages themselves load."
    return Briefing(
        seconds=_SECONDS_TO_START + len(plan.pages) * for_a_page / TABS,
        cost="Nothing: no model is used.",
        network=f"{network} GitHub is contacted only if you choose issues.",
        handling=_handling(plan),
        commands="None of the project's code is run outside the browser.",
    )


def _handling(plan: Plan) -> str:
    stages = {catalogue()[name].stage for name in plan.evals}
    acts = [act for stage, act in _ACTS.items() if stage in stages]
    if not acts:
        return "It is only read."
    return f"{', '.join(acts).capitalize()}. Writes and navigation are blocked."
