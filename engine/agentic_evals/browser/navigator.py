"""Getting back to a state of a page: by Escape if that does it, or else by a load and its steps."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser import timers
from agentic_evals.browser.reactions import press_key

if TYPE_CHECKING:
    from agentic_evals.browser.load import Loaded
    from agentic_evals.browser.tab import Tab

SCRIPTS = ("js/changes.js", "js/dialogs.js", "js/themes.js", "js/presses.js")
_READ_STORAGE = "() => [localStorage, sessionStorage].map((storage) => Object.entries(storage))"
_WRITE_STORAGE = """(stored) => [localStorage, sessionStorage].forEach((storage, index) => {
    storage.clear();
    for (const [key, value] of stored[index]) storage.setItem(key, value);
})"""


@dataclass(eq=False)
class Position:
    tab: Tab
    likeness: str
    parent: Position | None = None
    enter: Callable[[], Awaitable[object]] | None = None
    """The step to it from its parent."""


class Navigator:
    def __init__(self, tab: Tab, start: Position, storage: Any, cookies: list[Any]) -> None:
        self._tab = tab
        self.start = start
        self._storage = storage
        self._cookies = cookies
        self.is_astray = False
        """The page may differ from every known position in a way that does not show."""

    @classmethod
    async def at_rest(cls, tab: Tab) -> Navigator:
        """Before anything is done to the page."""
        storage = await _storage_of(tab)
        cookies = [c for c in await tab.page.context.cookies() if not c.get("httpOnly")]
        return cls(tab, Position(tab, await likeness_of(tab)), storage, cookies)

    @property
    def can_reload(self) -> bool:
        """A flow's steps are the user's own, and are not taken again."""
        return not self._tab.loaded.is_state

    async def check_storage(self) -> None:
        """An earlier check may have left a choice there, such as of a theme."""
        self.is_astray |= await _storage_of(self._tab) != self._storage

    async def go_to(self, position: Position, afresh: bool = False) -> bool:
        """Whether the page is in that state now, with its elements numbered as they were."""
        is_astray = self.is_astray or self._tab.is_spoilt
        if not (afresh or (is_astray and self.can_reload)) and await self._get_near(position):
            return True
        if not (self.can_reload and await self._replay(position)):
            return False
        # A page may show something else on each load.
        position.likeness = await likeness_of(position.tab)
        return True

    async def load(self, expects_trouble: bool = False) -> tuple[Loaded, bool]:
        """As a visitor who has stored what the page had stored at rest."""
        page, self.is_astray = self._tab.page, True
        if self._storage:
            with suppress(Exception):
                await page.evaluate(_WRITE_STORAGE, self._storage)
        for cookie in await page.context.cookies():
            if not cookie.get("httpOnly") and cookie not in self._cookies:
                await page.context.clear_cookies(name=cookie["name"], domain=cookie["domain"])
        if self._cookies:
            await page.context.add_cookies(self._cookies)
        loaded, is_whole = await self._tab.load_again(expects_trouble)
        self.is_astray, self._tab.is_spoilt = expects_trouble, False
        return loaded, is_whole

    async def _get_near(self, position: Position) -> bool:
        """Without a load: from the position itself or one on the way to it, perhaps by Escape."""
        way = _way_to(position)
        for key in (None, "Escape", "Escape"):
            if key:
                await timers.release(self._tab.top.world)
                # A page may show more once it is scrolled, such as a link back to the top.
                await self._tab.top.world.call("scrollToTop")
                await press_key(self._tab, key)
            now = await likeness_of(position.tab)
            if known := [index for index, stop in enumerate(way) if stop.likeness == now]:
                await self._walk(way[known[-1] :])
                return known[-1] == len(way) - 1 or position.likeness == await likeness_of(
                    position.tab
                )
        return False

    async def _replay(self, position: Position) -> bool:
        return (await self.load())[1] and await self._walk(_way_to(position))

    async def _walk(self, way: list[Position]) -> bool:
        for index, stop in enumerate(way):
            if index and not (stop.enter and await stop.enter()):
                return False
            await stop.tab.top.find_again(stop.tab.selectors)
        return True


async def likeness_of(tab: Tab) -> str:
    """Of the top document. A frame's controls are checked one by one, before they are used."""
    await tab.top.world.install("js/changes.js")
    return str(await tab.top.world.call("likeness"))


async def _storage_of(tab: Tab) -> Any:
    # A sandboxed document has none.
    with suppress(Exception):
        return [sorted(entries) for entries in await tab.page.evaluate(_READ_STORAGE)]
    return None


def _way_to(position: Position) -> list[Position]:
    return [*(_way_to(position.parent) if position.parent else ()), position]
