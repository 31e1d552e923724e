"""Running the app's dev server for as long as its pages are needed."""

import asyncio
import re
import secrets
import socket
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from agentic_evals.model.errors import NotReviewed, Problem
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.text import shorten
from agentic_evals.model.urls import host_of, is_loopback, origin_of
from agentic_evals.processes.listening import ports_in, ports_of_children
from agentic_evals.processes.running import run
from agentic_evals.project.app_settings import Server
from agentic_evals.project.node_tooling import scripts_reached
from agentic_evals.project.offers import with_port
from agentic_evals.project.root import Project

_POLL_SECONDS = 0.1
_SECONDS_TO_STAY = 0.25
_A_MONTH = 30 * 24 * 3600
_LINES_SHOWN = 6
_ADDRESS = re.compile(
    r"(?P<scheme>https?:)?//(?P<host>localhost|127\.0\.0\.1|\[::1?\]|0\.0\.0\.0):(?P<port>\d+)"
    r"(?P<path>/[\w./~-]*)?"
)
_RUNS_VITE = re.compile(r"\bvite(\.js)?( dev| serve)?(?= -|$)")
_MARK = "AGENTIC_EVALS_SERVER"
_SECONDS_TO_START = 90
_PORTS_TRIED = 20
_TRY_IT = "Start it in a terminal, and name its address."
_CHECK_IT = 'Check "server" in .evals/config.json.'


def served_by(server: Server | None, origins: Iterable[str]) -> list[str]:
    """localhost and 127.0.0.1 are one server."""

    def key(url: str) -> tuple[str, int | None]:
        return "" if is_loopback(host_of(url)) else host_of(url), urlsplit(origin_of(url)).port

    return [origin for origin in origins if server and key(origin) == key(server.url)]


def is_served_here(server: Server | None, origin: str) -> bool:
    """Whether a copy of the project could serve it too."""
    return bool(served_by(server, [origin])) and is_loopback(host_of(origin))


def is_served_by_vite(pages: Collection[Page], plan: Plan, project: Project) -> bool:
    """Whether all of them come from the project's server, and that is Vite's for development."""
    origins = [origin_of(page.address) for page in pages]
    usual = [plan.usual_origins.get(origin, origin) for origin in origins]
    if not (server := project.server) or served_by(server, usual) != usual:
        return False
    scripts = scripts_reached(server.command, project.folder / server.cwd).values()
    return any(map(_RUNS_VITE.search, (server.command, *scripts)))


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


async def check_own(server: Server, project: Project) -> None:
    """No config says that the address is the app's, and another app may have taken it since."""
    folders = (project.folder, (project.copy_of or project).folder)
    if _port_of(server.url) not in await asyncio.to_thread(ports_in, folders):
        raise NotReviewed(
            f"This project's server is no longer the one at {server.url}.",
            "Start a new review, which finds its present address.",
        )


@asynccontextmanager
async def started(server: Server, project: Project) -> AsyncIterator[int]:
    """Gives its port. Raises NotReviewed, with the end of what it wrote, unless it comes to answer.

    If the app is running already, as for a copy of the project, this one is sent to another port.
    """
    usual, is_taken = _port_of(server.url), await answers(server.url)
    ports = [_free_port() if is_taken else usual]
    variables = {"PORT": str(ports[0])} if is_taken or project.found_server else {}
    if project.found_server:
        command = with_port(server.command, project.folder / server.cwd, ports[0])
        async with started_anywhere(command, server.cwd, project, variables) as url:
            yield _port_of(url)
        return
    command = re.sub(rf"(?<!\d){usual}(?!\d)", str(ports[0]), server.command)
    if is_taken and command == server.command:
        command = with_port(command, project.folder / server.cwd, ports[0])

    def note(line: str) -> None:
        # Many a server ignores PORT, takes the next that is free, and says which.
        named = (int(found["port"]) for found in _ADDRESS.finditer(line) if is_taken)
        ports.extend(port for port in named if usual < port <= usual + _PORTS_TRIED)

    async def answering() -> str | None:
        for url in [at_port(server.url, port) for port in ports]:
            if await answers(url):
                # Storybook listens for a moment first, to see whether the port is free.
                await asyncio.sleep(_SECONDS_TO_STAY)
                if await answers(url):
                    return url
        return None

    where = "beside the one that is running" if is_taken else f"at {server.url}"
    launch = _Launch(command, server.cwd, variables, server.timeout, where, _CHECK_IT)
    async with _running(launch, project, note, answering) as url:
        yield _port_of(url)


def started_anywhere(
    command: str, cwd: str, project: Project, variables: Mapping[str, str] = {}
) -> AbstractAsyncContextManager[str]:
    """Gives the address that it took, which is always one that its own processes listen on."""
    mark = secrets.token_hex(8)
    printed: dict[int, str] = {}
    announced: set[int] = set()

    def note(line: str) -> None:
        for found in _ADDRESS.finditer(line):
            port, path = int(found["port"]), (found["path"] or "").rstrip("./")
            if port not in announced:
                host = "127.0.0.1" if found["host"] == "127.0.0.1" else "localhost"
                url = f"{found['scheme'] or 'http:'}//{host}:{port}"
                # Only there is a path the app's base, and not that of some request in a log.
                is_announced = re.search(r"\bLocal\b", line)
                printed[port] = f"{url}{path}/" if is_announced and path else url
                announced.update([port] if is_announced else [])

    async def answering() -> str | None:
        own = await asyncio.to_thread(ports_of_children, _MARK, mark)
        if sure := [printed[port] for port in list(printed) if port in own & announced]:
            return sure[0]
        # One script may start an API too, and a server need not print anything.
        for port in sorted(own, key=lambda port: (port not in printed, port)):
            url = printed.get(port, f"http://localhost:{port}")
            if await _has_page(url):
                return url if port not in announced else printed[port]
        return None

    launch = _Launch(
        command, cwd, {**variables, _MARK: mark}, _SECONDS_TO_START, "with a page", _TRY_IT, True
    )
    return _running(launch, project, note, answering)


class _Launch(NamedTuple):
    command: str
    cwd: str
    variables: Mapping[str, str]
    seconds: float
    expected: str
    """Where or how it is to answer, for the message that it did not."""
    remedy: str
    must_stay: bool = False
    """Otherwise a command that ends well may have left its server running elsewhere."""


@asynccontextmanager
async def _running(
    launch: _Launch,
    project: Project,
    note: Callable[[str], None],
    answering: Callable[[], Awaitable[str | None]],
) -> AsyncIterator[str]:
    stop, folder = threading.Event(), project.folder / launch.cwd
    said: deque[str] = deque(maxlen=_LINES_SHOWN)
    tools = [path / "node_modules" / ".bin" for path in (folder, project.folder)]

    def on_line(line: str) -> None:
        said.append(line)
        note(line)

    running = partial(run, search=tools, on_line=on_line, variables=launch.variables)
    process = asyncio.create_task(
        asyncio.to_thread(running, launch.command, folder, _A_MONTH, stop)
    )

    def failed(what: str) -> NotReviewed:
        end = f" It wrote: {shorten(' | '.join(said), 600)}" if said else ""
        return NotReviewed(f"The app's server ({launch.command}) {what}.", launch.remedy + end)

    try:
        try:
            async with asyncio.timeout(launch.seconds):
                while not (url := await answering()):
                    if process.done() and (process.result().code or launch.must_stay):
                        raise failed(f"ended with code {process.result().code}")
                    await asyncio.sleep(_POLL_SECONDS)
        except TimeoutError:
            raise failed(f"did not answer {launch.expected} within {launch.seconds:g} s") from None
        except NotReviewed:
            raise
        except Problem as problem:
            raise NotReviewed(f"The app's server failed. {problem}", launch.remedy) from None
        yield url
    finally:
        stop.set()
        with suppress(TimeoutError, Problem):
            await asyncio.shield(process)


async def _has_page(url: str) -> bool:
    import httpx2

    # Nothing is sent or kept, so a dev server's own certificate will do.
    async with httpx2.AsyncClient(trust_env=False, verify=False, timeout=5) as client:
        with suppress(httpx2.HTTPError):
            async with client.stream("GET", url, headers={"accept": "text/html"}) as reply:
                is_html = "html" in reply.headers.get("content-type", "")
                return reply.is_redirect or (is_html and reply.status_code != 404)
    return False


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
