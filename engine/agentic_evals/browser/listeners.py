"""Letting our scripts know which events each element of the page listens for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentic_evals.browser.scripts import script

if TYPE_CHECKING:
    from agentic_evals.browser.isolated_world import IsolatedWorld


async def learn_listeners(world: IsolatedWorld) -> None:
    """From now on `ae.listensFor` can answer."""
    await world.install("js/listeners.js")
    await world.in_console(script("js/listeners-page.js"))
