"""Trying a page at other sizes, and putting it back."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from agentic_evals.model.terms import Viewport

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

DEBOUNCE_MS = 350
"""Scripts that lay a page out, such as charts, commonly wait for resizing to stop."""


@asynccontextmanager
async def resizing(tab: Tab) -> AsyncIterator[None]:
    await tab.top.world.install("js/resizing.js")
    await tab.top.world.call("beginResizing")
    try:
        yield
    finally:
        await resize(tab, tab.viewport)
        await tab.top.world.call("endResizing")


async def resize(tab: Tab, size: Viewport, wait_ms: int = 0) -> Any:
    """Returns the page's visible and scrollable widths."""
    tab.made_progress()
    await tab.screen.resize(size)
    return await tab.top.ask("afterResize", wait_ms)
