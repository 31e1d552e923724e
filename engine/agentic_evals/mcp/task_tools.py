"""The tool with which the calling agent walks through a task."""

import asyncio
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import Refusal
from agentic_evals.mcp.judging import next_on_page, screenshots
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import Call, call
from agentic_evals.model.errors import BadInput, StepFailed
from agentic_evals.services import caller_judging
from agentic_evals.services.caller_judging import Move, heading
from agentic_evals.services.states import save_steps


class Step(Move):
    model_config = ConfigDict(extra="forbid")


class Walked(BaseModel):
    session_id: str
    text: str | None = None
    screenshot: Call | None = None
    saved: str | None = None
    advice: str
    next: Call


@tool("browses")
async def walk_task(
    turn: Turn,
    session_id: p.SessionId,
    goal: p.Goal,
    page: p.MaxPages = None,
    steps: list[Step] = [],
    remark: Annotated[str, Field(max_length=240)] = "",
    ending: Literal["reached", "blocked", "lost"] | None = None,
    save_as: Annotated[str | None, Field(max_length=60, description="A flow's name")] = None,
) -> Walked:
    """While you judge a session's `page`, try a `goal` in it as a new visitor, a turn at a time.
    Nothing is written to the app. Returns what the `steps` brought, with references that your
    findings can cite."""
    wizard = await asyncio.to_thread(turn.context.session, session_id)
    if "judge" not in wizard.commands:
        raise Refusal(
            "out_of_order",
            "fix_input",
            "A task is walked while its session's pages are being judged.",
            "Name it in `tasks` of a new wizard_start. capture_user_flow takes steps that write.",
            call("wizard_status", session_id=session_id),
        )
    if not (steps or ending or save_as):
        raise BadInput("That takes no step.", "Give `steps`, or the `ending`.")
    judge = wizard.caller_judging
    page = page or (judge.waiting() or judge.pages or [0])[0] + 1
    if steps or ending:
        moves = caller_judging.Turn(steps=[*steps], remark=remark, ending=ending or "not-yet")
        try:
            brief = await judge.walk(page - 1, goal, moves)
        except StepFailed as failure:
            raise BadInput(failure.message, "Choose another step, or end as lost.") from None
    else:
        brief = await asyncio.to_thread(judge.brief, page - 1)
    view = brief.end_of(brief.walkthrough(goal))
    advice, following = next_on_page(wizard, page, brief)
    reply = Walked(session_id=session_id, advice=advice, next=following)
    if steps:
        lines = brief.outline.lines[view.shown] or ["Nothing new is shown."]
        reply.text = "\n".join(["<page>", heading(view.shown), *lines, "</page>"])
        reply.screenshot = next(iter(screenshots(judge, [view])), None)
    if save_as:
        reply.saved = str(save_steps(save_as, goal, view.way, wizard.plan, wizard.project))
        reply.advice += " The flow's steps really write, so it runs once the user has trusted it."
    if ending and page - 1 not in judge.waiting():
        reply.advice += " This page was submitted already, so submit all of it again."
    return reply
