"""Keeping the pages that are under way from filling the memory."""

import asyncio

from agentic_evals.browser.probes.dom import MAX_ELEMENTS
from agentic_evals.model.plan import Page
from agentic_evals.processes import memory

LARGE = 5_000
"""Elements. A smaller page never waits."""


class LargePageQueue:
    """Large pages are read in the order of their coming, as many as one page's limit holds."""

    def __init__(self) -> None:
        self._sizes: dict[Page, int] = {}
        self._one_left = asyncio.Event()
        self._uncollected = 0

    async def enter(self, page: Page, elements: int, tabs: asyncio.Semaphore) -> None:
        """Its place among the tabs is lent out while it waits, for the views of those before it."""
        self._sizes.setdefault(page, min(elements, MAX_ELEMENTS))
        if not self._fits(page):
            tabs.release()
            while not self._fits(page):
                await self._one_left.wait()
            await tabs.acquire()

    def count_states(self, page: Page, states: int) -> None:
        """Each of them has a copy of its elements."""
        self._uncollected += self._sizes.get(page, 0) * states

    def leave(self, page: Page) -> None:
        """Once nothing holds its evidence."""
        self._uncollected += self._sizes.pop(page, 0)
        if self._uncollected > LARGE:
            # Elements point at each other, so they outlast their page.
            memory.give_back()
            self._uncollected = 0
        self._one_left.set()
        self._one_left.clear()

    def _fits(self, page: Page) -> bool:
        sizes = list(self._sizes.values())[: list(self._sizes).index(page) + 1]
        return sizes[-1] <= LARGE or sum(size for size in sizes if size > LARGE) <= MAX_ELEMENTS
