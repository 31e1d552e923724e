import asyncio

import psutil
import pytest

from agentic_evals.browser.cancellation import Stopped, unless
from agentic_evals.browser.chromium import Chromium


async def test_work_that_tidies_up_on_a_dead_page_still_ends():
    lost, never, tidied = asyncio.Event(), asyncio.Event(), []

    async def probe():
        try:
            try:
                lost.set()
                await never.wait()
            finally:
                await never.wait()
        finally:
            tidied.append(True)

    with pytest.raises(Stopped):
        await unless(lost, probe(), seconds_to_tidy=0.01)
    assert tidied


async def test_a_browser_that_is_given_up_as_it_starts_leaves_no_process():
    own = psutil.Process()
    others = set(own.children())
    starting = asyncio.create_task(Chromium(blocking=True).start())
    while set(own.children()) <= others:  # noqa: ASYNC110 (no event tells of a new process)
        await asyncio.sleep(0)
    starting.cancel()
    await asyncio.gather(starting, return_exceptions=True)
    assert set(own.children()) <= others
