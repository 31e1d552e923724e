"""Running the app's dev server for as long as its pages are needed."""

import asyncio
import re
import socket
import threading
from collections import deque
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

from agentic_evals.model.errors import NotReviewed, Problem
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.text import shorten
from agentic_evals.model.urls import host_of, is_loopback, origin_of
from agentic_evals.processes.running import run
from agentic_evals.project.app_settings import Server
from agentic_evals.project.root import Project

_POLL_SECONDS = 0.1
_A_MONTH = 30 * 24 * 3600
_LINES_SHOWN = 6
_ADDRESS = re.compile(r"//(?:localhost|127\.0\.0\.1|\[::1?\]|0\.0\.0\.0):(\d+)")
_PORTS_TRIED = 20
_CHECK_IT = 'Check "server" in .evals/config.json.'


def served_by(server: Server | None, origins: Iterable[str]) -> list[str]:
    """localhost and 127.0.0.1 are one server."""

    def key(url: str) -> tuple[str, int | None]:
        return "" if is_loopback(host_of(url)) else host_of(url), urlsplit(origin_of(url)).port

    return [origin for origin in origins if server and key(origin) == key(server.url)]


def is_served_here(server: Server | None, origin: str) -> bool:
    """Whether a copy of the project could serve it too."""
    return bool(served_by(server, [origin])) and is_loopback(host_of(origin))


def moved(plan: Plan, served: Collection[Page], port: int) -> Plan:
    """With some of its pages on another port."""
    origins = {origin_of(page.address) for page in served}
    pages = (
        page.model_copy(update={"address": at_port(page.address, port)}) if page in served else page
        for page in plan.pages
    )
    named = (at_port(origin, port) if origin in origins else origin for origin in plan.origins)
    usual = {at_port(origin, port): origin for origin in origins}
    update = {"pages": tuple(pages), "origins": tuple(named), "usual_origins": usual}
    return plan.model_copy(update=update)


async def answers(url: str) -> bool:
    parts = urlsplit(url)
    host = "localhost" if host_of(url).endswith(".localhost") else parts.hostname
    port = _port_of(url)
    try:
        _, writer = await asyncio.wait_for(asyncio.open_connection(host, port), 2)
    except (OSError, TimeoutError):
        return False
    writer.close()
    return True


@asynccontextmanager
async def started(server: Server, project: Project) -> AsyncIterator[int]:
    """Gives its port. Raises NotReviewed, with the end of what it wrote, unless it comes to answer.

    If the app is running already, as for a copy of the project, this one is sent to another port.
    """
    stop, folder = threading.Event(), project.folder / server.cwd
    said: deque[str] = deque(maxlen=_LINES_SHOWN)
    tools = [path / "node_modules" / ".bin" for path in (folder, project.folder)]
    usual, command, is_taken = _port_of(server.url), server.command, await answers(server.url)
    ports, variables = [usual], {}
    if is_taken:
        ports = [_free_port()]
        variables = {"PORT": str(ports[0])}
        command = re.sub(rf"(?<!\d){usual}(?!\d)", variables["PORT"], command)

    def note(line: str) -> None:
        said.append(line)
        # Many a server ignores PORT, takes the next that is free, and says which.
        named = map(int, _ADDRESS.findall(line) if is_taken else ())
        ports.extend(port for port in named if usual < port <= usual + _PORTS_TRIED)

    async def answering() -> int | None:
        for port in list(ports):
            if await answers(at_port(server.url, port)):
                return port
        return None

    running = partial(run, search=tools, on_line=note, variables=variables)
    process = asyncio.create_task(asyncio.to_thread(running, command, folder, _A_MONTH, stop))

    def failed(what: str) -> NotReviewed:
        end = f" It wrote: {shorten(' | '.join(said), 600)}" if said else ""
        return NotReviewed(f"The app's server ({server.command}) {what}. {_CHECK_IT}{end}")

    try:
        try:
            async with asyncio.timeout(server.timeout):
                while not (port := await answering()):
                    # A command that ends well may have left its server running elsewhere.
                    if process.done() and (code := process.result().code):
                        raise failed(f"ended with code {code}")
                    await asyncio.sleep(_POLL_SECONDS)
        except TimeoutError:
            where = "beside the one that is running" if is_taken else f"at {server.url}"
            raise failed(f"did not answer {where} within {server.timeout:g} s") from None
        except NotReviewed:
            raise
        except Problem as problem:
            raise NotReviewed(f"The app's server failed. {problem}", _CHECK_IT) from None
        yield port
    finally:
        stop.set()
        with suppress(TimeoutError, Problem):
            await asyncio.shield(process)


def at_port(url: str, port: int) -> str:
    parts = urlsplit(url)
    if port == _port_of(url):
        return url
    host = re.sub(r":\d+$", "", parts.netloc)
    return parts._replace(netloc=f"{host}:{port}").geturl()


def _port_of(url: str) -> int:
    parts = urlsplit(url)
    return parts.port or (443 if parts.scheme == "https" else 80)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
