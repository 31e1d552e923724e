"""How a user steers a run that is under way."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from typing import Any


class Controls:
    def __init__(self) -> None:
        self.cancelled = asyncio.Event()
        self.skipped: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        """By agent."""


async def until(stop: asyncio.Event, work: Coroutine[Any, Any, None]) -> None:
    """Do some work, and give it up as soon as an event is set."""
    if stop.is_set():
        work.close()
        return
    task = asyncio.create_task(work)
    waiter = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((task, waiter), return_when=asyncio.FIRST_COMPLETED)
    finally:
        task.cancel()
        waiter.cancel()
        await asyncio.gather(task, waiter, return_exceptions=True)
    if not task.cancelled():
        task.result()
