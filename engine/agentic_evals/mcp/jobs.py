"""Work that may outlast a call, since clients give up after about a minute."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from agentic_evals.mcp.replies import call, plain
from agentic_evals.model.events import Listener
from agentic_evals.model.text import count
from agentic_evals.services.progress import RunProgress
from agentic_evals.services.wizard import Wizard

Report = Callable[[float, str], Awaitable[None]]

_JOBS_KEPT = 50


class Job:
    task: asyncio.Task[Any]

    def __init__(self, may_be_cancelled: bool) -> None:
        self.may_be_cancelled = may_be_cancelled
        """What publishes is not, since it would go on unseen."""
        self.wizard: Wizard | None = None
        self.session_id: str | None = None
        self._doing = "At work"
        self._name = f"job-{secrets.token_hex(4)}"
        self._tally: RunProgress | None = None

    @property
    def id(self) -> str:
        """It names its session, which a restarted server can then carry on with."""
        return f"{self._name}.{self.session_id}" if self.session_id else self._name

    @property
    def progress(self) -> str:
        if not (tally := self._tally):
            return self._doing
        pages, found = count(len(tally.finished), "page"), count(len(tally.findings), "finding")
        return f"{tally.debating or tally.phase}: {tally.fraction:.0%}, {pages} done, {found}"

    def tell(self, doing: str) -> None:
        self._doing = doing

    def is_called(self, job_id: str) -> bool:
        return job_id.partition(".")[0] == self._name

    def follow(self, wizard: Wizard) -> Listener:
        self.wizard, self.session_id = wizard, wizard.session.id
        self._tally = RunProgress(wizard.plan)
        return self._tally.add

    def cancel(self) -> None:
        """A run keeps what is done."""
        if self.wizard:
            self.wizard.cancel()
        elif self.may_be_cancelled:
            self.task.cancel()

    async def wait(self, seconds: float, report: Report) -> None:
        began = time.monotonic()
        while not self.task.done() and (waited := time.monotonic() - began) < seconds:
            if waited > 0.5:
                await report(waited, self.progress)
            await asyncio.wait([self.task], timeout=min(1, seconds - waited))

    def still_running(self) -> dict[str, Any]:
        session = {"session_id": self.session_id} if self.session_id else {}
        running = {"status": "running", "job_id": self.id, "progress": self.progress}
        return running | session | {"next": plain(call("get_job", job_id=self.id))}


class Jobs:
    def __init__(self) -> None:
        self._jobs: list[Job] = []

    def start(self, job: Job, work: Coroutine[Any, Any, Any]) -> None:
        job.task = asyncio.create_task(work)
        self._jobs.append(job)
        for ended in [each for each in self._jobs if each.task.done()][:-_JOBS_KEPT]:
            self._jobs.remove(ended)

    def forget(self, job: Job) -> None:
        self._jobs.remove(job)

    def find(self, job_id: str) -> Job | None:
        return next((job for job in self._jobs if job.is_called(job_id)), None)

    def running(self, session_id: str) -> Job | None:
        return next(
            (j for j in self._jobs if j.session_id == session_id and not j.task.done()), None
        )

    async def close(self) -> None:
        """A run that is cut off here stays at Run, and is resumed by approving it again."""
        for job in self._jobs:
            job.task.cancel()
        await asyncio.gather(*(job.task for job in self._jobs), return_exceptions=True)
