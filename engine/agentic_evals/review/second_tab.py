"""Doing part of a view's work in a second load of its page, beside the rest."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

from agentic_evals.review.view import ViewRecord, read_view

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


class SecondTab:
    """Use with `async with`. What it finds goes into the view, however it ends."""

    def __init__(
        self,
        opening: AbstractAsyncContextManager[Tab],
        view: ViewRecord,
        work: Callable[[Tab, ViewRecord], Awaitable[None]],
    ) -> None:
        self._opening = opening
        self._view = view
        self._work = work
        self._has_decided = asyncio.Event()
        self._takes_over = False

    async def __aenter__(self) -> SecondTab:
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

    async def takes_over(self) -> bool:
        """It does only if the page loaded again, and shows what it showed the first time."""
        await self._has_decided.wait()
        return self._takes_over

    async def finish(self) -> None:
        """Raises what the work met, such as a crash."""
        if await self.takes_over():
            await self._task

    async def _run(self) -> None:
        try:
            async with self._opening as tab:
                own = await read_view(self._view.page, tab)
                self._takes_over = _likeness(own) == _likeness(self._view)
                self._has_decided.set()
                if self._takes_over:
                    own.screenshot = self._view.screenshot
                    try:
                        await self._work(tab, own)
                    finally:
                        _hand_over(own, self._view)
        finally:
            self._has_decided.set()


def _likeness(view: ViewRecord) -> object:
    """Attributes are left out, since generated ids and tokens differ in each load."""
    elements = [
        (element.tag, element.own_text, element.box, element.visible)
        for element in view.dom.elements
    ]
    return view.conditions, view.notes, elements


def _hand_over(own: ViewRecord, view: ViewRecord) -> None:
    """An element that came only later has no counterpart, and stands for itself."""
    same = dict(zip(own.dom.elements, view.dom.elements, strict=True))
    view.depths |= own.depths
    view.sees_more |= own.sees_more
    view.close_ups |= {
        same.get(element, element): picture for element, picture in own.close_ups.items()
    }
    view.seen += [
        (
            sighting,
            replace(
                observation,
                element=observation.element and same.get(observation.element, observation.element),
            ),
        )
        for sighting, observation in own.seen
    ]
