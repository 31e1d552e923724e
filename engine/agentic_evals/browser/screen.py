"""The size at which a tab shows its pages, and pictures of them."""

import base64
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from agentic_evals.model.terms import Viewport

_STRIP = 16
"""How much of a page its window shows. With none in sight, it would get one frame a second."""
_NARROW = 100
"""The window's width, or as near to it as the browser allows."""


class Screen:
    """After a clipped picture, Chromium goes back to the size that the asking session has set.

    With none, a page may shrink to its window. So one session, which lasts as long as the tab,
    repeats each size that Playwright sets, and takes every picture.
    """

    def __init__(self, page: Page, cdp: CDPSession, size: Viewport) -> None:
        self._page = page
        self._cdp = cdp
        self.size = size

    async def resize(self, size: Viewport) -> None:
        """It unrolls the window."""
        await self._page.set_viewport_size({"width": size.width, "height": size.height})
        self.size = size
        await self._hold()

    async def roll_up(self) -> None:
        """Even a headless Chrome draws its window, at a seventh of a review's cost.

        The page keeps its size, and is whole in pictures. The headless shell has no such window.
        """
        with suppress(Error):
            window = await self._cdp.send("Browser.getWindowForTarget")
            if (toolbars := window["bounds"]["height"] - self.size.height) > 0:
                bounds = {"width": _NARROW, "height": toolbars + _STRIP}
                await self._cdp.send("Browser.setWindowBounds", window | {"bounds": bounds})
        await self._hold()

    async def picture(self, **parameters: Any) -> bytes:
        shot = await self._cdp.send("Page.captureScreenshot", parameters)
        return base64.b64decode(shot["data"])

    async def _hold(self) -> None:
        width, height = self.size
        metrics = {
            "width": width,
            "height": height,
            "screenWidth": width,
            "screenHeight": height,
            "screenOrientation": {"angle": 0, "type": "landscapePrimary"},
            "deviceScaleFactor": 1,
            "mobile": False,
        }
        await self._cdp.send("Emulation.setDeviceMetricsOverride", metrics)
