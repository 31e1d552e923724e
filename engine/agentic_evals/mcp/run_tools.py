"""Tools that review in one call, and that look at a page."""

import asyncio
from contextlib import AsyncExitStack
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import Refusal, ask_for_trust
from agentic_evals.mcp.planning import planned
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import Call, Summary, call, in_pieces, summary
from agentic_evals.mcp.session_state import PlanView, phases, plan_view
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Viewport
from agentic_evals.model.text import shorten, some_of
from agentic_evals.services.capture import look
from agentic_evals.services.sessions import screenshots
from agentic_evals.services.wizard import Reach, Wizard

_ERRORS_LISTED = 10


class Review(BaseModel):
    status: Literal["done", "preview"]
    session_id: str | None = None
    happened: list[str] | None = None
    plan: PlanView | None = None
    review: Summary | None = None
    screenshots: list[Call] | None = None
    advice: str
    next: Call | None = None


class Evidence(BaseModel):
    final_url: str
    http_status: int | None = None
    outline: str
    outline_is_whole: bool
    errors: list[str]
    notes: list[str]
    files: dict[str, str]
    next: Call | None = None


@tool("browses")
async def review_page(
    turn: Turn,
    url: p.Url,
    preset: p.Preset = None,
    project: p.ProjectFolder = None,
    block_external: p.BlockExternal = False,
    confirm: p.Confirm = False,
) -> Review:
    """Review one page in one call, with no judging by you. Returns pass or fail, the first
    findings and the calls for its screenshots. If a model is set, only previews the cost until
    `confirm`."""
    again = _again("review_page", locals())
    options = p.options_for(turn.context, url, preset=preset, block_external=block_external)
    reply = await _review(turn, options, project, again, one_page=True)
    if reply.session_id:
        paths = screenshots(turn.context.session(reply.session_id))
        reply.screenshots = [call("get_screenshot", path=str(path)) for path in paths]
    return reply


@tool("browses")
async def run_swarm(
    turn: Turn,
    url: p.UrlOrProject = None,
    preset: p.Preset = None,
    project: p.ProjectFolder = None,
    level: p.WcagLevel = None,
    crawl: p.Crawl = None,
    max_pages: p.MaxPages = None,
    since: p.Since = None,
    block_external: p.BlockExternal = False,
    confirm: p.Confirm = False,
) -> Review:
    """Run a preset's whole team over a URL, a folder or the project's targets, without the
    wizard's steps. Returns pass or fail, and the first findings. If a model is set, its
    judges run too, and it only previews the cost until `confirm`."""
    again = _again("run_swarm", locals())
    scope = {
        "level": level,
        "max_pages": max_pages,
        "since": since,
        "block_external": block_external,
    }
    return await _review(
        turn, p.options_for(turn.context, url, preset=preset, crawl=crawl, **scope), project, again
    )


@tool("browses")
async def run_suite(
    turn: Turn,
    url: p.UrlOrProject = None,
    evals: Annotated[p.Names, Field(description="Evals or agents. Default: the preset's")] = [],
    preset: p.Preset = None,
    project: p.ProjectFolder = None,
    level: p.WcagLevel = None,
    crawl: p.Crawl = None,
    max_pages: p.MaxPages = None,
    new_only: Annotated[bool, Field(description="Gate against the baseline")] = False,
    since: p.Since = None,
    block_external: p.BlockExternal = False,
) -> Review:
    """Run measured evals only, as CI would: never a model, never a cost. Returns pass or fail,
    and the first findings."""
    chosen = {"evals": tuple(evals), "preset": None if evals else preset, **p.NO_MODEL}
    scope = {
        "level": level,
        "max_pages": max_pages,
        "since": since,
        "block_external": block_external,
    }
    options = p.options_for(turn.context, url, crawl=crawl, new_only=new_only, **chosen, **scope)
    return await _review(turn, options, project, None)


@tool("browses")
async def run_eval(
    turn: Turn,
    eval_id: Annotated[p.Name, Field(description="From list_evals")],
    url: p.UrlOrProject = None,
    project: p.ProjectFolder = None,
    level: p.WcagLevel = None,
    block_external: p.BlockExternal = False,
    confirm: p.Confirm = False,
) -> Review:
    """Run one eval, such as axe or eslint, on a URL or the project. Returns its
    findings. A judged eval needs a model, and only previews the cost until `confirm`."""
    again = _again("run_eval", locals())
    scope = {"evals": (eval_id,), "level": level, "block_external": block_external}
    return await _review(turn, p.options_for(turn.context, url, **scope), project, again)


@tool("browses")
async def capture_evidence(
    turn: Turn,
    url: p.Url,
    width: Annotated[int, Field(ge=240, le=2400)] = 1280,
    height: Annotated[int, Field(ge=240, le=2400)] = 800,
    project: p.ProjectFolder = None,
    block_external: p.BlockExternal = False,
) -> Evidence:
    """Look at one page without reviewing it. Returns an outline of its elements with their boxes
    and colours, its load errors, and the paths of its screenshot and accessibility tree."""
    context = turn.context
    wizard = Wizard(context.project(project))
    options = p.options_for(context, url, block_external=block_external, **p.NO_MODEL)
    await asyncio.to_thread(wizard.prepare, options, confined=True)
    seen = await look(wizard.project, wizard.plan, Viewport(width, height), context.pool)
    first, picture = next(in_pieces(seen.outline)), seen.files.get("screenshot")
    return Evidence(
        final_url=seen.final_url,
        http_status=seen.status,
        outline="\n".join(first),
        outline_is_whole=first == seen.outline,
        errors=[shorten(each, 200) for each in seen.errors[:_ERRORS_LISTED]],
        notes=seen.notes,
        files={name: str(path) for name, path in seen.files.items()},
        next=call("get_screenshot", path=str(picture)) if picture else None,
    )


def _again(name: str, arguments: dict[str, Any]) -> Call | None:
    """The same call with its cost confirmed, unless it has been."""
    given = {key: value for key, value in arguments.items() if key != "turn"}
    return None if given["confirm"] else call(name, **given | {"confirm": True})


def _is_all_untrusted(wizard: Wizard) -> bool:
    return set(map(wizard.catalogue.status, wizard.plan.evals)) == {"untrusted"}


async def _review(
    turn: Turn, options: Options, project: str | None, again: Call | None, one_page: bool = False
) -> Review:
    wizard = Wizard(turn.context.project(project), headless=True, pool=turn.context.pool)
    async with planned(wizard, options), AsyncExitStack() as stack:
        reach = (
            None if wizard.plan.is_listed else await stack.enter_async_context(wizard.reaching())
        )
        await wizard.find_pages(reach=reach)
        if one_page and len(pages := wizard.plan.pages) > 1:
            raise BadInput(f"That is {len(pages)} pages.", "Name one, or use run_swarm.")
        return await run_planned(turn, wizard, again, reach)


async def run_planned(
    turn: Turn, wizard: Wizard, again: Call | None, reach: Reach | None = None
) -> Review:
    untrusted = ask_for_trust(wizard.project) if wizard.untrusted else ""
    is_refused = await asyncio.to_thread(_is_all_untrusted, wizard) if untrusted else False
    if is_refused:
        shown = some_of(code.shown for code in wizard.untrusted)
        raise Refusal("untrusted", "ask_user", f"Not trusted: {shown}.", untrusted)
    if wizard.plan.model and again:
        advice = "This would spend money. Show the user the cost, and go on only if they agree."
        return Review(status="preview", plan=plan_view(wizard), advice=advice, next=again)
    wizard.approve()
    report = await wizard.run(turn.job.follow(wizard), reach)
    first = [
        call("get_finding", finding_id=f.id, session_id=report.run_id) for f in report.findings[:1]
    ]
    return Review(
        status="done",
        session_id=report.run_id,
        happened=phases(wizard),
        review=summary(wizard),
        advice=f"Tell the user what was found, and what was not reviewed. {untrusted}".strip(),
        next=first[0] if first else None,
    )
