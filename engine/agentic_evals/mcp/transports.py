"""Serving over stdio or HTTP, and leaving no browser behind."""

import asyncio
import hmac
import ipaddress
import os
import signal
import socket
from collections.abc import Callable, Coroutine
from typing import Any

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from agentic_evals.mcp.context import ServerContext
from agentic_evals.mcp.server import Server
from agentic_evals.model.errors import BadInput

TOKEN_VARIABLE = "AGENTIC_EVALS_MCP_TOKEN"
_SHORTEST_TOKEN = 16


async def over_stdio(context: ServerContext) -> None:
    await _until_stopped(context, Server(context).run_stdio_async())


async def over_http(
    context: ServerContext, host: str, port: int, announce: Callable[[str], None]
) -> None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if (token or not _is_private(host)) and len(token) < _SHORTEST_TOKEN:
        raise BadInput(
            f"Serving on {host} needs a bearer token." if not token else "The token is too short.",
            f"Set {TOKEN_VARIABLE} to a secret of {_SHORTEST_TOKEN} characters or more.",
        )
    name = f"[{host}]" if ":" in host else host
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family)
    except OSError as error:
        raise BadInput(
            f"{name}:{port} cannot be served: {error.strerror}.", "Choose another."
        ) from None
    # Without a token, these checks are all that keeps a web page from calling the server.
    own = [f"{each}:*" for each in (name, "localhost", "127.0.0.1", "[::1]")]
    security = TransportSecuritySettings(
        enable_dns_rebinding_protection=not token,
        allowed_hosts=own,
        allowed_origins=[f"http://{each}" for each in own],
    )
    # With no state in the transport, a client carries on across a restart.
    app = Server(context).streamable_http_app(stateless_http=True, transport_security=security)
    config = uvicorn.Config(
        _guarded(app, token) if token else app, log_level="warning", timeout_graceful_shutdown=2
    )
    announce(f"http://{name}:{listening.getsockname()[1]}/mcp")
    await _until_stopped(context, uvicorn.Server(config).serve([listening]))


def _is_private(host: str) -> bool:
    """Stricter than for a target: to listen on 0.0.0.0 is to listen on every network."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def _until_stopped(context: ServerContext, serving: Coroutine[Any, Any, None]) -> None:
    stopped = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
    task, signalled = asyncio.create_task(serving), asyncio.create_task(stopped.wait())
    try:
        await asyncio.wait((task, signalled), return_when=asyncio.FIRST_COMPLETED)
    finally:
        await context.close()
    if not task.done():
        # The thread that reads stdin cannot be woken, and would keep the process alive.
        os._exit(0)
    task.result()


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = dict(scope.get("headers", ())).get(b"authorization", b"").partition(b" ")
        is_right = scheme.lower() == b"bearer" and hmac.compare_digest(given, token.encode())
        refusal = JSONResponse({"error": "unauthorized"}, 401, {"WWW-Authenticate": "Bearer"})
        await (app if is_right or scope["type"] == "lifespan" else refusal)(scope, receive, send)

    return guarded
