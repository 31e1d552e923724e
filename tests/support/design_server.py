"""A small MCP server that answers questions about a design system. With a port it serves HTTP."""

import os
import sys

import anyio
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

FACTS = {"surface": "#FFFFFF", "radius": "25", "underline": "No"}

server = MCPServer("design-system", log_level="ERROR")


@server.tool()
async def ask(query: str, limit: int = 1) -> str:
    """Look something up in the design system."""
    if os.environ.get("HANGS_ON", "\0") in query:
        await anyio.sleep_forever()
    facts = [fact for word, fact in FACTS.items() if word in query]
    return f"\x1b[1m{facts[0]}\x1b[0m" if facts else "I do not know."


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def delete_token(name: str) -> str:
    """Delete a token."""
    return name


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", port=int(sys.argv[1]))
    else:
        server.run()
