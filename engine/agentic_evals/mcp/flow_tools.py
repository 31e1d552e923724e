"""The tool that takes a user's steps through an app."""

import asyncio
from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import Refusal, ask_for_trust
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import call
from agentic_evals.mcp.run_tools import Review, run_planned
from agentic_evals.model.errors import BadInput
from agentic_evals.model.flows import FLOW_PREFIX, VERBS
from agentic_evals.model.plan import Listing
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import PresetId
from agentic_evals.model.text import shorten, some_of
from agentic_evals.project.flow_files import Flow, Step
from agentic_evals.services.plans import flow_page
from agentic_evals.services.scaffolding import checked
from agentic_evals.services.wizard import Wizard

_TEXT = {"type": "string"}
_STEP = {
    "type": "object",
    "properties": dict.fromkeys((*VERBS, "value", "name"), _TEXT)
    | {"wait": {"type": ["string", "number"]}, "optional": {"type": "boolean"}},
}


class StepRow(BaseModel):
    step: str
    url: str
    outcome: str
    screenshot: str | None = None
    accessibility_tree: str | None = None


class FlowReview(Review):
    steps: list[StepRow] | None = None


@tool("publishes")
async def capture_user_flow(
    turn: Turn,
    url: Annotated[str | None, Field(max_length=2000)] = None,
    steps: Annotated[
        list[Annotated[dict[str, Any], WithJsonSchema(_STEP)]], Field(max_length=50)
    ] = [],
    flow: Annotated[str | None, Field(max_length=100)] = None,
    preset: PresetId = "quick-scan",
    project: p.ProjectFolder = None,
    block_external: p.BlockExternal = False,
) -> FlowReview:
    """Take `steps`, or a `flow` in .evals/flows, from `url` or the config's. A step has one verb,
    with a path, key, label or selector. Steps really write, once. Returns each step's evidence,
    and the measured findings after the last and after each that has a `name`."""
    if bool(steps) == bool(flow):
        raise BadInput("It takes either steps or a flow.", "Give one of them.")
    wizard = await asyncio.to_thread(
        _planned, turn, url, steps, flow, preset, project, block_external
    )
    if untrusted := [code.shown for code in wizard.untrusted if code.kind == "flow"]:
        remedy = ask_for_trust(wizard.project)
        raise Refusal("untrusted", "ask_user", f"Not trusted: {some_of(untrusted)}.", remedy)
    reply = FlowReview(**dict(await run_planned(turn, wizard, None)))
    failed = [page for page, _ in wizard.report.failed_steps]
    reply.steps = []
    for step in (failed[0] if failed else wizard.report.pages[-1]).steps:
        paths = dict(zip(("screenshot", "accessibility_tree"), step.evidence, strict=False))
        files = {name: str(wizard.folder / path) for name, path in paths.items()}
        row = StepRow(step=step.step, url=shorten(step.url, 200), outcome=step.outcome, **files)
        reply.steps.append(row)
    if failed and (picture := reply.steps[-1].screenshot):
        reply.advice = "A step failed. Its screenshot and accessibility tree show what was there."
        reply.next = call("get_screenshot", path=picture)
    return reply


def _planned(
    turn: Turn,
    url: str | None,
    steps: list[dict[str, Any]],
    name: str | None,
    preset: str | None,
    project: str | None,
    block_external: bool,
) -> Wizard:
    """Of the flow's states alone, without the page that it starts from."""
    wizard = Wizard(turn.context.project(project), headless=True, pool=turn.context.pool)
    start = (url,) if url else wizard.project.config.usual_targets[:1]
    if not (start or name):
        raise BadInput("The steps have nowhere to start.", "Give `url`.")
    targets = (*start, *([FLOW_PREFIX + name] if name else []))
    scope = {"preset": preset, "block_external": block_external, "targets": targets}
    wizard.prepare(p.options_for(turn.context, None, **scope, **p.NO_MODEL), confined=True)
    pages = [page for page in wizard.plan.pages if page.flow]
    if steps:
        flow = checked(Flow, steps=[_step(number, each) for number, each in enumerate(steps, 1)])
        if flow.repeated_name is not None:
            raise BadInput("Two states have one name.", "Rename one of them.")
        # The same steps are the same page to the history, and other steps are not.
        first = wizard.plan.pages[0]
        key = digest(first.route, *(str(step.taken) for step in flow.steps))
        pages = [flow_page(state, first) for state in flow.states(f"steps-{key[:6]}")]
    wizard.amend(listing=Listing(pages=tuple(pages)))
    return wizard


def _step(number: int, written: dict[str, Any]) -> Step:
    try:
        return checked(Step, **written)
    except BadInput as error:
        raise BadInput(f"Step {number}: {error.message}", error.remedy) from None
