"""Giving up some work as soon as an event is set."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class Stopped(Exception):
    pass


async def unless(
    stop: asyncio.Event, work: Coroutine[Any, Any, Result], seconds_to_tidy: float | None = None
) -> Result:
    """Work that is given up may tidy up first. Any step of that which takes too long is cut."""
    if stop.is_set():
        work.close()
        raise Stopped
    task = asyncio.create_task(work)
    waiter = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((task, waiter), return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiter.cancel()
        while task.cancel() and seconds_to_tidy is not None:
            await asyncio.wait([task], timeout=seconds_to_tidy)
        await asyncio.gather(task, waiter, return_exceptions=True)
    if task.cancelled():
        raise Stopped
    return task.result()


async def until(stop: asyncio.Event, work: Coroutine[Any, Any, None]) -> None:
    """Do some work, and give it up as soon as an event is set."""
    with suppress(Stopped):
        await unless(stop, work)
