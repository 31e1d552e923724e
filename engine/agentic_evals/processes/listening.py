"""Which processes listen on which ports, by the system's own account."""

import re
import socket
import ssl
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from agentic_evals.processes.running import MARK

_WEB_SERVERS = re.compile(
    r"vite|next|next-server|nuxt|nuxi|astro|gatsby|remix|react-router|react-scripts|ng|webpack"
    r"|webpack-dev-server|vue-cli-service|rsbuild|rspack|parcel|eleventy|storybook|start-storybook"
    r"|http-server|live-server|browser-sync|sirv|http\.server|runserver|hugo|jekyll"
)
_RUNS_A_DEV_SCRIPT = re.compile(
    r"\b(npm|pnpm|yarn|bun)(\.c?js)? (run )?(dev|develop|serve|start)\b"
)
_ONLY_PLAIN = ("http.server", "runserver")
"""These would also print our handshake as a bad request."""
_SECONDS_TO_SHAKE_HANDS = 0.5
_NO_PAGES = (9229, 24678)
"""The ports of Node's debugger, and of Vite's socket for hot reloads."""


class WebServer(NamedTuple):
    url: str
    folder: Path
    program: str
    """Nothing if it is known only as something that a dev script started."""
    is_ours: bool
    """A review started it, and will stop it."""


def web_servers_in(folder: Path) -> list[WebServer]:
    """Editors and language servers also listen from a project's folder, and are left out."""
    found: dict[str, WebServer] = {}
    for process, own_folder in _working_in(folder):
        with suppress(psutil.Error):
            if not (sockets := [each for each in _sockets(process) if each[0] not in _NO_PAGES]):
                continue
            family = [
                process,
                *(each for each in process.parents() if _folder_of(each) == own_folder),
            ]
            program = next(filter(None, map(_program, family[:2])), "")
            if program or any(_RUNS_A_DEV_SCRIPT.search(" ".join(p.cmdline())) for p in family):
                port, host = min(sockets)
                url = f"http://{host}:{port}"
                found[url] = WebServer(url, own_folder, program, MARK in process.environ())
    return sorted(found.values(), key=lambda server: (not server.program, len(server.url), server))


def speaks_tls(server: WebServer) -> bool:
    """This alone contacts a port. It sends no request, so any certificate will do."""
    if server.program in _ONLY_PLAIN:
        return False
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    address = ("localhost", urlsplit(server.url).port)
    with (
        suppress(OSError),
        socket.create_connection(address, _SECONDS_TO_SHAKE_HANDS) as connection,
        tls.wrap_socket(connection, server_hostname="localhost"),
    ):
        return True
    return False


def ports_in(folders: Iterable[Path]) -> set[int]:
    """Of every process that works in one of some folders, or below it."""
    processes = (process for folder in set(folders) for process, _ in _working_in(folder))
    return {port for process in processes for port, _ in _sockets(process)}


def ports_of_children(variable: str, value: str) -> set[int]:
    """Of the processes that this one started with a variable in their environment."""
    ports: set[int] = set()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, OSError):
            if process.environ().get(variable) == value:
                for member in (process, *process.children()):
                    ports.update(port for port, _ in _sockets(member))
    return ports.difference(_NO_PAGES)


def _working_in(folder: Path) -> Iterator[tuple[psutil.Process, Path]]:
    for process in psutil.process_iter():
        if (own := _folder_of(process)) and own.is_relative_to(folder):
            yield process, own


def _folder_of(process: psutil.Process) -> Path | None:
    with suppress(psutil.Error, OSError):
        return Path(process.cwd())
    return None


def _sockets(process: psutil.Process) -> list[tuple[int, str]]:
    """Each port that loopback reaches, with the host to name."""
    hosts = {
        "127.0.0.1": "localhost",
        "::1": "localhost",
        "0.0.0.0": "localhost",
        "::": "localhost",
    }
    with suppress(psutil.Error, OSError):
        listening = (c.laddr for c in process.net_connections("tcp") if c.status == "LISTEN")
        return [(own.port, hosts[own.ip]) for own in listening if own and own.ip in hosts]
    return []


def _program(process: psutil.Process) -> str:
    """By a word of its command line, or by the package that a word lies in."""
    for word in " ".join(process.cmdline()[:4]).split():
        package = re.findall(r"node_modules[/\\]([\w-]+)", word)[-1:]
        name = re.sub(r"\.[cm]?js$", "", PurePath(word).name)
        if known := [each for each in (*package, name) if _WEB_SERVERS.fullmatch(each)]:
            return known[0]
    return ""
