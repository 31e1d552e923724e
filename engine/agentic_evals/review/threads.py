"""Running an eval's code in a thread, so that a hang costs only that eval."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from agentic_evals.evals.files import Files

Value = TypeVar("Value")
_SECONDS_TO_END = 5


async def stoppably(files: Files, work: Callable[[], Value]) -> Value:
    """If this is cancelled, the programs that the work started are ended first."""
    future = in_thread(work)
    try:
        return await asyncio.shield(future)
    except asyncio.CancelledError:
        files.stop()
        with suppress(Exception):
            await asyncio.wait_for(future, _SECONDS_TO_END)
        raise


def in_thread(job: Callable[[], Value]) -> asyncio.Future[Value]:
    """Not in a pool, whose threads would keep the program from ending if an eval hung."""
    future: Future[Value] = Future()

    def work() -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(future)
