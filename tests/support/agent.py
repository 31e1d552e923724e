"""A calling agent: a real MCP client, which holds every reply to the rules that all must keep."""

import json
import os
import subprocess
from contextlib import asynccontextmanager, contextmanager

import jsonschema
from mcp import Client, StdioServerParameters

from agentic_evals.mcp.context import ServerContext
from agentic_evals.mcp.server import Server
from agentic_evals.model.plan import Options
from tests.support.command import COMMAND

MAX_CHARACTERS = 30_000


class Agent:
    def __init__(self, client, schemas):
        self.client = client
        self._schemas = schemas

    async def call(self, tool, **arguments):
        """One call. An error comes back as a reply does."""
        result = await self.client.call_tool(tool, arguments)
        reply = result.structured_content
        assert reply == json.loads(result.content[0].text)
        assert len(result.content[0].text) < MAX_CHARACTERS
        jsonschema.validate(reply, self._schemas.get(tool) or {})
        assert result.is_error == ("error" in reply)
        if result.is_error:
            assert reply["error"] != "internal", reply
            assert reply["category"] in ("retry", "fix_input", "ask_user")
            assert reply["remedy"]
        return reply

    async def do(self, tool, **arguments):
        """A call that must succeed, with its job waited for."""
        reply = await self.call(tool, **arguments)
        while reply.get("status") == "running":
            reply = await self.call("get_job", job_id=reply["job_id"])
            reply = reply.get("result", reply)
        assert "error" not in reply, reply
        return reply

    async def follow(self, reply, **more):
        return await self.do(reply["next"]["tool"], **reply["next"]["arguments"] | more)

    async def until_asked_to_judge(self, url, **options):
        """The last piece of the first page, and all that was handed over up to it."""
        reply = await self.follow(
            await self.do("wizard_start", url=url, preset="quick-scan", **options)
        )
        text = reply["judging"]["text"]
        while reply["next"]["tool"] == "wizard_status":
            reply = await self.follow(reply)
            text += "\n" + reply["judging"]["text"]
        return reply, text


@asynccontextmanager
async def connected(server, **settings):
    async with Client(server, **settings) as client:
        tools = (await client.list_tools()).tools
        yield Agent(client, {tool.name: tool.output_schema for tool in tools})


@asynccontextmanager
async def in_process(root=None, patience=40, **settings):
    context = ServerContext(root, Options(**settings), patience)
    try:
        async with connected(Server(context)) as agent:
            agent.context = context
            yield agent
    finally:
        await context.close()


def over_stdio(*arguments):
    return StdioServerParameters(command=COMMAND, args=["serve", *arguments], env=dict(os.environ))


@contextmanager
def over_http(*arguments):
    command = [COMMAND, "serve", "--http", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
