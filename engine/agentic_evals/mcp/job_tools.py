"""Tools for work that outlasted its call."""

import asyncio
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import Refusal
from agentic_evals.mcp.jobs import Job
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import Call, plain
from agentic_evals.mcp.session_state import state

JobId = Annotated[str, Field(min_length=1, max_length=80)]


class JobState(BaseModel):
    status: Literal["running", "done", "cancelled", "interrupted"]
    job_id: str
    session_id: str | None = None
    progress: str | None = None
    result: dict[str, Any] | None = None
    next: Call | None = None


@tool("reads", waits_itself=True)
async def get_job(turn: Turn, job_id: JobId) -> JobState:
    """Wait for a call that answered status "running". Returns as soon as it ends, with that call's
    `result` and `next`, or else its progress after a while; then call again."""
    if job := turn.context.jobs.find(job_id):
        return await _awaited(turn, job)
    if not (session_id := job_id.partition(".")[2]):
        raise _unknown(job_id)
    context = turn.context
    now = await asyncio.to_thread(lambda: state(context, context.session(session_id)))
    return JobState(status="interrupted", job_id=job_id, result=plain(now), next=now.next)


@tool("stores", waits_itself=True)
async def cancel_job(turn: Turn, job_id: JobId) -> JobState:
    """Stop a running job. A review keeps what is done, and returns it as an incomplete `result`.
    Issues that are being created cannot be stopped."""
    if not (job := turn.context.jobs.find(job_id)):
        raise _unknown(job_id)
    was_running = not job.task.done() and bool(job.wizard or job.may_be_cancelled)
    job.cancel()
    reply = await _awaited(turn, job)
    if was_running and reply.status == "done":
        reply.status = "cancelled"
    return reply


async def _awaited(turn: Turn, job: Job) -> JobState:
    await job.wait(turn.context.patience, turn.report)
    if not job.task.done():
        return JobState(**job.still_running())
    if job.task.cancelled():
        return JobState(status="cancelled", job_id=job.id)
    result = plain(job.task.result())
    return JobState(status="done", job_id=job.id, result=result, next=result.get("next"))


def _unknown(job_id: str) -> Refusal:
    message = f"There is no job {job_id}. The server may have been restarted."
    return Refusal("not_found", "fix_input", message, "Make the call that began it again.")
