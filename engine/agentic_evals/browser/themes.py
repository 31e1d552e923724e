"""Preferring a dark colour scheme, and learning whether a page has a dark theme."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_TRANSITION_MS = 600


@asynccontextmanager
async def preferring_dark(tab: Tab) -> AsyncIterator[bool]:
    """Gives whether that changes any of the page's colours."""
    worlds = [document.top.world for document in (tab, *tab.frames)]

    async def colours() -> list[str]:
        await worlds[0].call("standStill", _TRANSITION_MS)
        return [await world.call("allColours") for world in worlds]

    for world in worlds:
        await world.install("js/themes.js")
    light = await colours()
    await tab.page.emulate_media(color_scheme="dark")
    try:
        if has_changed := await colours() != light:
            await worlds[0].call("paintCanvas")
        yield has_changed
    finally:
        await tab.page.emulate_media(color_scheme="light")
        await worlds[0].call("unpaintCanvas")
        await worlds[0].call("standStill", _TRANSITION_MS)


async def dark_selector(tab: Tab) -> str | None:
    await tab.top.world.install("js/themes.js")
    selector: str | None = await tab.top.world.call("darkSelector")
    return selector
