"""A browser that outlives a test, since starting one takes longer than most reviews."""

import asyncio
import threading

from agentic_evals.browser.browser_pool import BrowserPool


class SharedBrowser:
    """It has an event loop of its own, as each test has."""

    def __enter__(self):
        self.pool, self._loop = BrowserPool(), asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self.pool.close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def run(self, work):
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))
