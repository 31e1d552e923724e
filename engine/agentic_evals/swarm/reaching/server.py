"""Running the app's dev server for as long as its pages are needed."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from agentic_evals.model.errors import NotReviewed, Problem
from agentic_evals.model.text import shorten
from agentic_evals.model.urls import host_of, is_loopback, origin_of
from agentic_evals.processes.running import run
from agentic_evals.project.app_settings import Server
from agentic_evals.project.root import Project

_POLL_SECONDS = 0.1
_A_MONTH = 30 * 24 * 3600
_LINES_SHOWN = 6
_CHECK_IT = 'Check "server" in .evals/config.json.'


def served_by(server: Server | None, origins: Iterable[str]) -> list[str]:
    """localhost and 127.0.0.1 are one server."""

    def key(url: str) -> tuple[str, int | None]:
        return "" if is_loopback(host_of(url)) else host_of(url), urlsplit(origin_of(url)).port

    return [origin for origin in origins if server and key(origin) == key(server.url)]


async def answers(url: str) -> bool:
    parts = urlsplit(url)
    host = "localhost" if host_of(url).endswith(".localhost") else parts.hostname
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        _, writer = await asyncio.wait_for(asyncio.open_connection(host, port), 2)
    except (OSError, TimeoutError):
        return False
    writer.close()
    return True


@asynccontextmanager
async def started(server: Server, project: Project) -> AsyncIterator[None]:
    """Raises NotReviewed, with the end of what it wrote, unless it comes to answer."""
    stop, folder = threading.Event(), project.folder / server.cwd
    said: deque[str] = deque(maxlen=_LINES_SHOWN)
    tools = [each / "node_modules" / ".bin" for each in (folder, project.folder)]
    process = asyncio.create_task(
        asyncio.to_thread(
            run, server.command, folder, _A_MONTH, stop, search=tools, on_line=said.append
        )
    )

    def failed(what: str) -> NotReviewed:
        end = f" It wrote: {shorten(' | '.join(said), 600)}" if said else ""
        return NotReviewed(f"The app's server ({server.command}) {what}. {_CHECK_IT}{end}")

    try:
        try:
            async with asyncio.timeout(server.timeout):
                while not await answers(server.url):
                    # A command that ends well may have left its server running elsewhere.
                    if process.done() and (code := process.result().code):
                        raise failed(f"ended with code {code}")
                    await asyncio.sleep(_POLL_SECONDS)
        except TimeoutError:
            raise failed(f"did not answer at {server.url} within {server.timeout:g} s") from None
        except NotReviewed:
            raise
        except Problem as problem:
            raise NotReviewed(f"The app's server failed. {problem}", _CHECK_IT) from None
        yield
    finally:
        stop.set()
        with suppress(TimeoutError, Problem):
            await asyncio.shield(process)
