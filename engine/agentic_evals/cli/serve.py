"""The serve command."""

import asyncio
from pathlib import Path

from agentic_evals.cli.exits import tell
from agentic_evals.mcp.context import ServerContext
from agentic_evals.mcp.transports import over_http, over_stdio
from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services.plans import models


def run_serve(
    address: tuple[str, int] | None, project: Path | None, settings: Options, patience: float
) -> None:
    """`address` is the host and the port for HTTP."""
    models.choose(settings)
    context = ServerContext(open_project(project).folder if project else None, settings, patience)
    if address:
        asyncio.run(over_http(context, *address, lambda url: tell(f"Serving MCP at {url}")))
    else:
        asyncio.run(over_stdio(context))
