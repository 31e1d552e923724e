"""Putting many items to a model in few calls."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from agentic_evals.llm.failures import NoAnswer, TooLong

Item = TypeVar("Item")
Result = TypeVar("Result")


async def in_batches(
    ask: Callable[[Sequence[Item]], Awaitable[Sequence[Result]]], items: Sequence[Item], most: int
) -> list[Result | NoAnswer]:
    """A result for each item. A batch that is too long for the model is halved."""

    async def attempt(batch: Sequence[Item]) -> Sequence[Result | NoAnswer]:
        try:
            return await ask(batch)
        except NoAnswer as failure:
            if isinstance(failure, TooLong) and len(batch) > 1:
                return await in_batches(ask, batch, math.ceil(len(batch) / 2))
            return [failure] * len(batch)

    batches = (items[start : start + most] for start in range(0, len(items), most))
    return [result for own in await asyncio.gather(*map(attempt, batches)) for result in own]
