"""Giving up some work as soon as an event is set."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class Stopped(Exception):
    pass


async def unless(stop: asyncio.Event, work: Coroutine[Any, Any, Result]) -> Result:
    if stop.is_set():
        work.close()
        raise Stopped
    task = asyncio.create_task(work)
    waiter = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((task, waiter), return_when=asyncio.FIRST_COMPLETED)
    finally:
        task.cancel()
        waiter.cancel()
        await asyncio.gather(task, waiter, return_exceptions=True)
    if task.cancelled():
        raise Stopped
    return task.result()


async def until(stop: asyncio.Event, work: Coroutine[Any, Any, None]) -> None:
    """Do some work, and give it up as soon as an event is set."""
    with suppress(Stopped):
        await unless(stop, work)
