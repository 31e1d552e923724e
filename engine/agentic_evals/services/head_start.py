"""Starting the browser while the rest of the program is still being imported."""

import asyncio
import threading
from collections.abc import Coroutine
from importlib import import_module
from typing import Any

from agentic_evals.browser.browser_pool import BrowserPool


class HeadStart:
    """Use with `with`. Its event loop turns in another thread until there is work for it."""

    def __init__(self) -> None:
        self.pool = BrowserPool()
        self._runner = asyncio.Runner()
        self._thread: threading.Thread | None = None

    def __enter__(self) -> "HeadStart":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.run(self.pool.close())
        finally:
            self._runner.close()

    def start_driver(self) -> None:
        self.pool.start_driver(self._runner.get_loop())
        self._turn()

    def start_browser(self, blocking: bool) -> None:
        # Two threads that import one package can each be given half of it.
        import_module("agentic_evals.browser.chromium")
        self._stop_turning()
        self._starting = self._runner.get_loop().create_task(self.pool.get_ready(blocking))
        self._turn()

    def run(self, work: Coroutine[Any, Any, None]) -> None:
        """In this thread, which is the one that signals reach."""
        self._stop_turning()
        self._runner.run(work)

    def _turn(self) -> None:
        self._thread = threading.Thread(target=self._runner.get_loop().run_forever, daemon=True)
        self._thread.start()

    def _stop_turning(self) -> None:
        if self._thread:
            loop = self._runner.get_loop()
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            self._thread = None
