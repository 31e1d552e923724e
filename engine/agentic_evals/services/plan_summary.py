"""What approving a plan means: how long it takes, what it costs, and what leaves the machine."""

from dataclasses import dataclass

from agentic_evals.browser.probe import Stage
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.llm import models
from agentic_evals.llm.client import CALLS_AT_ONCE
from agentic_evals.model.plan import CALLER, Options, Plan
from agentic_evals.model.spending import ModelChoice, Spend, dollars, thousands
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.planning.estimate import estimate
from agentic_evals.project.library import Library
from agentic_evals.review.scheduler import TABS

_SECONDS_TO_START = 2
_SECONDS_FOR_A_VIEW = 2
_SECONDS_FOR_A_CHECK = 0.4
_SECONDS_FOR_A_STEP_OF_DEPTH = 12
_SECONDS_FOR_A_TOOL = 3
_SECONDS_FOR_AN_AUDIT = 15
_TOKENS_IN_A_SECOND = 50
_ACTS = {
    Stage.WAITING: "timers are run early",
    Stage.KEYS: "keys are pressed",
    Stage.CLICKS: "controls are clicked",
    Stage.EXPLORING: "menus are opened, forms are tried",
}


@dataclass(frozen=True)
class PlanSummary:
    seconds: float
    model: str
    cost: str
    network: str
    handling: str
    unavailable: list[str]
    """The evals that lack a tool or are broken."""


def summary(plan: Plan, evals: Catalogue, library: Library) -> PlanSummary:
    checks = sum(len(views) for name, views in plan.views.items() if name not in plan.judged)
    for_a_page = len(plan.viewports) * _SECONDS_FOR_A_VIEW + checks * _SECONDS_FOR_A_CHECK
    if any(evals[name].finds for name in plan.evals):
        for_a_page += plan.depth * _SECONDS_FOR_A_STEP_OF_DEPTH
    hosts = [host_of(page.address) for page in plan.pages if not page.folder]
    remote = some_of(host for host in hosts if not is_loopback(host))
    if plan.options.block_external or not plan.pages:
        network = f"Requests to {remote}, and no others." if remote else "Nothing."
    elif remote:
        network = f"Requests to {remote}, and to whatever its pages load."
    else:
        network = "Only what the pages themselves load."
    seconds = _SECONDS_TO_START + len(plan.pages) * for_a_page / TABS
    ready = [evals[name] for name in plan.evals if not evals.obstacle(name)]
    seconds += sum(_SECONDS_FOR_A_TOOL for chosen in ready if chosen.scope == "files")
    seconds += sum(_SECONDS_FOR_AN_AUDIT * len(plan.audited) for e in ready if e.timing == "alone")
    model, cost = "None, so the judges are left out.", "Nothing: no model is used."
    if plan.caller_judges:
        model = f"None. The judging is left to {CALLER}."
    if plan.model:
        expected = estimate(plan, evals, library)
        seconds += expected.output_tokens / _TOKENS_IN_A_SECOND / CALLS_AT_ONCE
        model, cost = _model(plan, plan.model, library), _cost(expected, plan.options)
        if receiver := models.receiver(plan.model):
            others = network.replace("Only", "Also").removesuffix("Nothing.")
            sent = "text" if plan.model.vision is False else "screenshots and text"
            network = f"The pages' {sent} go to {receiver}. {others}"
    given = plan.options.given
    if given.scheduler:
        network = f"The pages and their login go to the cluster at {given.scheduler}. {network}"
    if given.browser_endpoint:
        network = f"They are loaded in the browser at {host_of(given.browser_endpoint)}. {network}"
    if any(code.kind not in ("spending", "login", "flow") for code in plan.code):
        network = f"{network.strip()} Trusted code can contact whatever it likes."
    return PlanSummary(
        seconds=seconds,
        model=model,
        cost=cost,
        network=f"{network.strip()} GitHub is contacted only if you choose issues.",
        handling=_handling(plan, evals),
        unavailable=[
            f"{name}: {obstacle.reason}"
            for name in plan.evals
            if (obstacle := evals.obstacle(name)) and obstacle.status != "untrusted"
        ],
    )


def _model(plan: Plan, choice: ModelChoice, library: Library) -> str:
    where = "" if models.receiver(choice) else " on this machine"
    blind = ", with no pictures" if choice.vision is False else ""
    own = f" It reads your {some_of(files)}." if (files := library.own_files()) else ""
    return f"{choice.name}{where}{blind}; at most {count(plan.rounds, 'round')} of debate.{own}"


def _cost(expected: Spend, options: Options) -> str:
    tokens, most = thousands(expected.tokens), thousands(options.max_tokens)
    if expected.cost is None:
        text = f"Unknown, unless you give --price. About {tokens} tokens; the cap is {most}."
    else:
        caps = f"{dollars(options.max_cost)} and {most} tokens"
        text = f"About {dollars(expected.cost)} ({tokens} tokens); the caps are {caps}."
    if expected.tokens > options.max_tokens or (expected.cost or 0) > options.max_cost:
        return f"{text} That may leave the run incomplete."
    return f"{text} Unchanged pages cost nothing."


def _handling(plan: Plan, evals: Catalogue) -> str:
    stages = {evals[name].stage for name in plan.evals}
    acts = [act for stage, act in _ACTS.items() if stage in stages]
    usual = "It is only read."
    if acts:
        usual = f"{', '.join(acts).capitalize()}. Writes and navigation are blocked."
    if replays := sum(len(set().union(*plan.views_of(p).values())) for p in plan.pages if p.flow):
        return f"{usual} Flows are replayed {count(replays, 'time')}, and their steps do write."
    return usual
