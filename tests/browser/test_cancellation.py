import asyncio

import pytest

from agentic_evals.browser.cancellation import Stopped, unless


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
