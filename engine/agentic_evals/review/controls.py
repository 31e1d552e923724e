"""How a user steers a run that is under way."""

import asyncio
from collections import defaultdict

CANCELLED = "The run was cancelled."


SKIPPED = "You skipped this agent."


class Controls:
    def __init__(self) -> None:
        self.cancelled = asyncio.Event()
        self.skipped: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        """By agent."""
