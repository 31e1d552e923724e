"""The size at which a tab shows its pages, and pictures of them."""

import base64
from typing import Any

from playwright.async_api import CDPSession

from agentic_evals.model.terms import Viewport


class Screen:
    """After a clipped picture, Chromium goes back to the size that the asking session has set.

    With none, a page may shrink to its window. So one session, which lasts as long as the tab,
    sets each size and takes every picture. Playwright sets none, as it would resize the window too.
    """

    def __init__(self, cdp: CDPSession, size: Viewport) -> None:
        self._cdp = cdp
        self.size = size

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
