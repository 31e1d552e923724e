"""Keeping masked elements and secrets out of every picture and every reading of a page."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from agentic_evals.browser.isolated_world import IsolatedWorld
from agentic_evals.model.access import Access
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.secrets import scrubbed

_SECONDS = 10
_FIELD_VALUE = re.compile(
    r"""^( *- '?(?:textbox|searchbox|spinbutton|combobox)(?: "(?:[^"\\]|\\.)*")?"""
    r"""(?: \[[^]]*\])*'?(?::\n +- /placeholder: .*\n +- text)?): .+$""",
    re.MULTILINE,
)


class Masker:
    def __init__(self, page: Page, cdp: CDPSession, access: Access) -> None:
        self._page = page
        self._cdp = cdp
        self._access = access
        self._worlds: list[IsolatedWorld] = []
        self._is_whole = self._hides_values = False
        if access.mask or access.secrets:
            page.on("framenavigated", lambda _: setattr(self, "_is_whole", False))

    async def draw(self, over_values: bool = False) -> None:
        """Over every frame. It then follows the page's changes by itself.

        A page at rest hides the values of its fields by itself, but one in the midst of a flow not.
        """
        if not over_values and (self._is_whole or not (self._access.mask or self._access.secrets)):
            return
        self._is_whole, self._worlds, self._hides_values = True, [], over_values
        try:
            async with asyncio.timeout(_SECONDS):
                await self._draw_in(self._cdp, self._access.secrets)
                for frame in self._page.frames[1:] if self._access.mask or over_values else ():
                    # Only a frame of another site has a session of its own. It is told no secret.
                    with suppress(Error):
                        await self._draw_in(await self._page.context.new_cdp_session(frame), ())
        except TimeoutError:
            self._is_whole = False
            raise NotReviewed("A frame does not respond, so it could not be masked.") from None

    async def lift(self) -> None:
        """So that a flow goes on with the page as it was."""
        for world in self._worlds:
            with suppress(Error):
                await world.call("unmask")
        self._is_whole, self._worlds = False, []

    async def accessibility_tree(self) -> str:
        tree = await self._page.aria_snapshot(timeout=0)
        tree = _FIELD_VALUE.sub(r"\1: [hidden]", tree)
        values = await self._worlds[0].call("unmasked") if self._worlds else []
        for value in sorted(filter(None, values), key=len, reverse=True):
            for spelling in (value, json.dumps(value, ensure_ascii=False)[1:-1]):
                # A short value would also match the tree's own words.
                before = ": " if len(value) < 4 else ""
                tree = tree.replace(before + spelling, before + "[masked]")
        return scrubbed(tree, self._access.secrets)

    async def _draw_in(self, cdp: CDPSession, secrets: tuple[str, ...]) -> None:
        top, *inner = _frame_ids((await cdp.send("Page.getFrameTree"))["frameTree"])
        await self._mask(cdp, top, secrets)
        for frame_id in inner:
            with suppress(Error):
                await self._mask(cdp, frame_id, secrets)

    async def _mask(self, cdp: CDPSession, frame_id: str, secrets: tuple[str, ...]) -> None:
        world = await IsolatedWorld.named("agentic-evals mask", self._page, cdp, frame_id, Access())
        await world.install_once("mask", "js/core.js", "js/mask.js")
        await world.call("mask", self._access.mask, secrets, self._hides_values)
        self._worlds.append(world)


def _frame_ids(tree: Any) -> Iterator[str]:
    yield tree["frame"]["id"]
    for child in tree.get("childFrames", ()):
        yield from _frame_ids(child)
