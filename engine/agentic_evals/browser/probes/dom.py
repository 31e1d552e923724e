"""The page's elements, with their styles and geometry."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.frame import Frame
from agentic_evals.browser.probe import Probe
from agentic_evals.model.access import MASKED
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.errors import BadInput

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MOST_ELEMENTS = 60_000
_MOST_FRAMES = 30
_FRAME_SECONDS = 5


async def _gather(tab: Tab) -> Dom:
    if invalid := await tab.top.world.call("invalidSelectors", tab.selectors):
        raise BadInput(
            f'"{invalid[0]}" in .evals/dismissed.json is not a CSS selector.', "Correct it there."
        )
    page = await _snapshot(tab.top, tab.selectors)
    frames = [tab.top]
    unread: list[Element] = []
    truncated = page["truncated"]
    for frame in frames:
        for number in frame.insets:
            owner = frame.elements[number]
            if not owner.visible or MASKED in owner.matches:
                continue
            if len(frames) > _MOST_FRAMES:
                unread.append(owner)
                continue
            try:
                async with asyncio.timeout(_FRAME_SECONDS):
                    child = Frame(await frame.world.inside(number), owner)
                    child.origin = owner.box.moved(*frame.insets[number])[:2]
                    truncated |= (await _snapshot(child, tab.selectors))["truncated"]
            except Exception:
                unread.append(owner)
            else:
                frame.children[number] = child
                frames.append(child)
    return Dom(
        elements=[element for frame in frames for element in frame.elements],
        width=page["width"],
        scroll_width=page["scroll_width"],
        scroll_height=page["scroll_height"],
        truncated=truncated,
        unread_frames=tuple(unread),
    )


async def _snapshot(frame: Frame, selectors: tuple[str, ...]) -> Any:
    if frame.owner:
        # A frame that failed to load shows the browser's own error page, which is not the user's.
        if await frame.world.call("isErrorPage"):
            raise LookupError("The frame did not load.")
        await frame.world.call("comeToRest")
    document = await frame.world.call("snapshot", MOST_ELEMENTS, selectors)
    if frame.owner:
        across, down = document["scrolled"]
        frame.origin = (frame.origin[0] - across, frame.origin[1] - down)
    await frame.catch_up()
    return document


DOM = Probe("the DOM", _gather)
