"""Starting the browser, and opening each page in a context of its own."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from playwright import async_api
from playwright.async_api import Error, ProxySettings

from agentic_evals.browser import find
from agentic_evals.browser.fetching import Answer, Fetcher
from agentic_evals.browser.flags import flags
from agentic_evals.browser.load import load
from agentic_evals.browser.scripts import script
from agentic_evals.browser.tab import Tab
from agentic_evals.browser.traffic import Traffic
from agentic_evals.model.errors import Problem, summarise
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Viewport
from agentic_evals.model.urls import host_of

_CLOSE_SECONDS = 10


class Browser:
    """Use with `async with`. It starts again by itself after a crash."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._stack = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._answers: dict[str, Answer] = {}
        self.executable: str | None = None

    async def __aenter__(self) -> Browser:
        async with AsyncExitStack() as stack:
            self._playwright = await stack.enter_async_context(async_api.async_playwright())
            server = await asyncio.start_server(_hang_up, "127.0.0.1", 0)
            stack.callback(server.close)
            self._dead_end = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            self._browser = await self._launch()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await _close(self._browser)
        await self._stack.aclose()

    @property
    def version(self) -> str:
        return self._browser.version

    @asynccontextmanager
    async def open(
        self, url: str, viewport: Viewport, selectors: tuple[str, ...] = ()
    ) -> AsyncIterator[Tab]:
        """Load a page and bring it to rest, or raise NotReviewed."""
        async with self._starting:
            if not self._browser.is_connected():
                self._browser = await self._launch()
        only_host = host_of(url) if self._options.block_external else None
        context = await self._browser.new_context(
            viewport={"width": viewport.width, "height": viewport.height},
            ignore_https_errors=self._options.insecure,
            accept_downloads=False,
            proxy=self._proxy(only_host) if only_host else None,
        )
        try:
            await context.add_init_script(script("js/before-page.js"))
            await context.add_init_script(script("js/timers-page.js"))
            page = await context.new_page()
            page.on("popup", _close)
            traffic = Traffic(page, only_host)
            cdp = await context.new_cdp_session(page)
            loaded = await load(page, cdp, traffic, url, self._options.timeout)
            fetcher = Fetcher(context.request, loaded.url, self._answers)
            yield Tab(page, cdp, traffic, loaded, viewport, self._options, selectors, fetcher)
        finally:
            await _close(context)

    def _proxy(self, allowed_host: str | None = None) -> ProxySettings:
        """A proxy that leads nowhere. Unlike interception, it also stops sockets and redirects."""
        bypass = ["<-loopback>"]
        if allowed_host:
            bypass.append(f"[{allowed_host}]" if ":" in allowed_host else allowed_host)
        return {"server": self._dead_end, "bypass": ",".join(bypass)}

    async def _launch(self) -> async_api.Browser:
        blocking = self._options.block_external
        failures = []
        for executable in find.candidates():
            # The sandbox cannot start for root, nor in some containers.
            for sandbox in (False,) if find.is_root() else (True, False):
                try:
                    browser = await self._playwright.chromium.launch(
                        executable_path=executable,
                        args=flags(blocking, self._dead_end),
                        chromium_sandbox=sandbox,
                        proxy=self._proxy() if blocking else None,
                        handle_sigint=False,
                        timeout=60_000,
                    )
                except Error as error:
                    if "Executable doesn't exist" not in error.message:
                        name = executable or "Playwright's Chromium"
                        failures.append(f"{name} did not start ({summarise(error)}).")
                else:
                    self.executable = executable
                    return browser
        raise Problem(
            failures[0] if failures else "No Chrome, Chromium or Edge was found.",
            "Run agentic-evals doctor --install, or set AGENTIC_EVALS_BROWSER to an executable.",
        )


def _hang_up(_: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    writer.close()


async def _close(thing: Any) -> None:
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(thing.close(), _CLOSE_SECONDS)
