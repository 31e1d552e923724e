"""The size at which a tab shows its pages, and pictures of them."""

import base64
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from agentic_evals.model.terms import Viewport

_STRIP = 16
"""How much of a page its window shows. With none in sight, it would get one frame a second."""
_NARROW = 100
"""The window's width, or as near to it as the browser allows."""


class Screen:
    """After a clipped picture, Chromium goes back to the size that the asking session has set.

    With none, a page may shrink to its window. So one session, which lasts as long as the tab,
    sets each size and takes every picture. Playwright sets none, as it would resize the window too.
    """

    def __init__(self, cdp: CDPSession, size: Viewport) -> None:
        self._cdp = cdp
        self.size = size

    async def set_up(self) -> None:
        with suppress(Error):
            await self._roll_up()
        await self.resize(self.size)

    async def resize(self, size: Viewport) -> None:
        metrics = {
            "width": size.width,
            "height": size.height,
            "screenWidth": size.width,
            "screenHeight": size.height,
            "screenOrientation": {"angle": 0, "type": "landscapePrimary"},
            "deviceScaleFactor": 1,
            "mobile": False,
        }
        await self._cdp.send("Emulation.setDeviceMetricsOverride", metrics)
        self.size = size

    async def picture(self, **parameters: Any) -> bytes:
        shot = await self._cdp.send("Page.captureScreenshot", parameters)
        return base64.b64decode(shot["data"])

    async def _roll_up(self) -> None:
        """Even a headless Chrome draws its window, at a seventh of a review's cost.

        The page keeps its size, and is whole in pictures. The headless shell has no such window.
        """
        window = await self._cdp.send("Browser.getWindowForTarget")
        inside = (await self._cdp.send("Page.getLayoutMetrics"))["cssLayoutViewport"]
        if (toolbars := window["bounds"]["height"] - inside["clientHeight"]) > 0:
            bounds = {"width": _NARROW, "height": toolbars + _STRIP}
            await self._cdp.send("Browser.setWindowBounds", window | {"bounds": bounds})
