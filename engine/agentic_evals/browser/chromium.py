"""A browser's process, or the connection to one that runs elsewhere."""

from __future__ import annotations

import asyncio
import re
import socket
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import urlsplit

from playwright import async_api
from playwright.async_api import Error, ProxySettings

from agentic_evals.browser import find
from agentic_evals.browser.credentials import intercept, store_in
from agentic_evals.browser.flags import flags
from agentic_evals.browser.tab_pool import BlankTab, Kind, TabPool, close
from agentic_evals.model.access import Credentials
from agentic_evals.model.errors import Problem, summarise
from agentic_evals.model.terms import Viewport

_CONNECT_MS = 15_000
_NO_SANDBOX = re.compile(
    r"No usable sandbox|sandboxing failed|SUID sandbox"
    r"|Failed to move to new namespace|as root without"
)


class Chromium:
    """Use with `async with`. It starts again by itself after a crash."""

    def __init__(
        self,
        blocking: bool,
        lent_for: tuple[str, bool] | None = None,
        *,
        endpoint: str | None = None,
        has_window: bool = False,
    ) -> None:
        """If it is lent for a host, with or without a bad certificate, another program attaches."""
        self._blocking = blocking
        self._endpoint = endpoint
        self._has_window = has_window
        self._host, is_insecure = lent_for or ("", False)
        self.port = _free_port() if lent_for else 0
        self._more_flags = [f"--remote-debugging-port={self.port}"] if lent_for else []
        self._more_flags += ["--ignore-certificate-errors"] if is_insecure else []
        self._stack = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._lost: async_api.Browser | None = None
        self.executable: str | None = None
        self.is_sandboxed = True
        self.tabs = TabPool()

    async def __aenter__(self) -> Chromium:
        return await self.start()

    async def start(self, driver: async_api.Playwright | None = None) -> Chromium:
        """A driver that it is given ends with it."""
        async with AsyncExitStack() as stack:
            self._playwright = driver or await _started_driver()
            stack.push_async_callback(self._playwright.stop)
            server = await asyncio.start_server(_hang_up, "127.0.0.1", 0)
            stack.callback(server.close)
            self._dead_end = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            self._browser = await self._launch()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.tabs.forget()
        await close(self._browser)
        await self._stack.aclose()

    @property
    def version(self) -> str:
        return self._browser.version

    async def running(self) -> async_api.Browser:
        async with self._starting:
            if self._browser is self._lost or not self._browser.is_connected():
                self.tabs.forget()
                self._browser = await self._launch()
        return self._browser

    async def answering(self) -> None:
        """A connection that was kept may have been lost without a word, so it is tried first."""
        if self._endpoint:
            browser = await self.running()
            try:
                async with asyncio.timeout(_CONNECT_MS / 1000):
                    await (await browser.new_browser_cdp_session()).detach()
            except (Error, TimeoutError):
                self._lost = browser
                await close(browser)
        await self.running()

    async def blank_tab(self, kind: Kind, viewport: Viewport) -> BlankTab:
        browser, host = await self.running(), kind.only_host
        proxy = self.proxy(host) if host else None
        return await self.tabs.take(browser, kind, viewport, proxy)

    def proxy(self, allowed_host: str | None = None) -> ProxySettings:
        """A proxy that leads nowhere. Unlike interception, it also stops sockets and redirects."""
        bypass = ["<-loopback>"]
        if allowed_host:
            bypass.append(f"[{allowed_host}]" if ":" in allowed_host else allowed_host)
        return {"server": self._dead_end, "bypass": ",".join(bypass)}

    async def lend_with(self, credentials: Credentials) -> None:
        """Give credentials to the pages that a program which it is lent to will open."""
        attached = await self._playwright.chromium.connect_over_cdp(
            f"http://127.0.0.1:{self.port}", no_defaults=True
        )
        await store_in(attached.contexts[0], credentials)
        await intercept(await attached.new_browser_cdp_session(), credentials)

    async def _connect(self, endpoint: str) -> async_api.Browser:
        """An address does not show which of the two protocols its server speaks."""
        chromium = self._playwright.chromium
        ways = [
            partial(chromium.connect, endpoint, expose_network="<loopback>", timeout=_CONNECT_MS),
            partial(chromium.connect_over_cdp, endpoint, timeout=_CONNECT_MS),
        ]
        is_chrome = endpoint.startswith("http") or "/devtools/" in endpoint
        causes = []
        for way in ways[1:] if is_chrome else ways:
            try:
                return await way()
            except Error as error:
                causes.append(error.message)
        # The rest of the address may hold a token.
        host = urlsplit(endpoint).netloc.rpartition("@")[2]
        cause = re.search(r"E[A-Z]{6,}|\b[45]\d\d [A-Z][\w ]+|version mismatch|Timeout", causes[0])
        raise Problem(
            f"No browser could be reached at {host}{f' ({cause[0]})' if cause else ''}.",
            "Name a Playwright server of our version as ws://HOST:PORT/PATH, or a Chrome that was "
            "started with --remote-debugging-port as http://HOST:PORT.",
        )

    async def _launch(self) -> async_api.Browser:
        if self._endpoint:
            return await self._connect(self._endpoint)
        failures = []
        for executable in find.candidates(self._has_window):
            # The sandbox cannot start for root, nor in some containers.
            for sandbox in (False,) if find.is_root() else (True, False):
                try:
                    browser = await self._playwright.chromium.launch(
                        executable_path=executable,
                        args=flags(self._blocking, self._dead_end) + self._more_flags,
                        chromium_sandbox=sandbox,
                        proxy=self.proxy(self._host) if self._blocking else None,
                        headless=not self._has_window,
                        handle_sigint=False,
                        timeout=60_000,
                    )
                except Error as error:
                    if "Executable doesn't exist" not in error.message:
                        name = executable or "Playwright's Chromium"
                        failures.append(f"{name} did not start ({summarise(error)}).")
                    if not _NO_SANDBOX.search(error.message):
                        break
                else:
                    self.executable, self.is_sandboxed = executable, sandbox
                    return browser
        raise Problem(
            failures[0] if failures else "No Chrome, Chromium or Edge was found.",
            "Run agentic-evals doctor --install, or set AGENTIC_EVALS_BROWSER to an executable.",
        )


async def _started_driver() -> async_api.Playwright:
    """Playwright leaves its process running if its start is cancelled."""
    starting = asyncio.create_task(async_api.async_playwright().start())
    try:
        return await asyncio.shield(starting)
    except asyncio.CancelledError:
        await (await starting).stop()
        raise


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def _hang_up(_: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    writer.close()
