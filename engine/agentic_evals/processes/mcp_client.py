"""Calling the tools of someone else's MCP server, over stdio or HTTP."""

from __future__ import annotations

import asyncio
import json
import os
import shlex
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent, Tool

from agentic_evals.model.errors import BadInput, Problem, summarise
from agentic_evals.model.text import shorten, without_ansi


class ToolFailed(Problem):
    """The server is well, and says that the call was not."""


@dataclass(frozen=True)
class Toolbox:
    tools: dict[str, Tool]
    instructions: str
    _client: Client

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        result = await self._client.call_tool(name, arguments)
        text = "\n".join(each.text for each in result.content if isinstance(each, TextContent))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        if result.is_error:
            raise ToolFailed(f"{name} failed: {shorten(without_ansi(text), 1000)}")
        return without_ansi(text)


@asynccontextmanager
async def connected(
    server: str, headers: Mapping[str, str], seconds: float
) -> AsyncIterator[Toolbox]:
    """`server` is a URL or a command. Our errors are kept out of the client's task groups."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        stack = AsyncExitStack()
        try:
            try:
                async with asyncio.timeout(seconds):
                    transport = await _transport(server, headers, log, stack)
                    client = await stack.enter_async_context(Client(transport))
                    tools = await _listed(client)
            except BadInput:
                raise
            except Exception as error:
                log.seek(0)
                said = shorten(" ".join(without_ansi(log.read()).split()[-60:]), 400)
                cause = (
                    f"no answer in {seconds:g} s"
                    if isinstance(error, TimeoutError)
                    else summarise(error)
                )
                message = f"The MCP server could not be reached ({cause}). {said}".strip()
                raise Problem(message, "Check --server.") from None
            yield Toolbox(tools, client.instructions or "", client)
        finally:
            with suppress(Exception):
                await stack.aclose()


async def _transport(
    server: str, headers: Mapping[str, str], log: IO[str], stack: AsyncExitStack
) -> Any:
    if server.startswith(("http://", "https://")):
        http = await stack.enter_async_context(
            httpx2.AsyncClient(headers=dict(headers), timeout=None)
        )
        return streamable_http_client(server, http_client=http)
    try:
        command, *arguments = (w.strip('"') for w in shlex.split(server, posix=os.name != "nt"))
    except ValueError:
        raise BadInput("--server is neither a URL nor a command.", "Check its quotes.") from None
    parameters = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    return stdio_client(parameters, log)  # type: ignore[arg-type]


async def _listed(client: Client) -> dict[str, Tool]:
    tools, cursor = dict[str, Tool](), None
    while True:
        page = await client.list_tools(cursor=cursor)
        tools |= {tool.name: tool for tool in page.tools}
        if not (cursor := page.next_cursor):
            return tools
