"""The page's elements, with their styles and geometry."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from agentic_evals.browser.frame import Frame
from agentic_evals.browser.probe import Probe
from agentic_evals.browser.scripts import NAMES
from agentic_evals.model.access import MASKED
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.errors import BadInput
from agentic_evals.model.urls import is_same_site

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MAX_ELEMENTS = 60_000
_MAX_FRAMES = 100


async def _gather(tab: Tab) -> Dom:
    if invalid := await tab.top.world.call("invalidSelectors", tab.selectors):
        raise BadInput(
            f'"{invalid[0]}" in .evals/dismissed.json is not a CSS selector.', "Correct it there."
        )
    page = await _snapshot(tab.top, tab)
    frames = [tab.top]
    unread: list[Element] = []
    silent: list[Element] = []
    truncated, lacks_names = page["truncated"], page["lacks_names"]
    panes = {tab.top.elements[number]: excess for number, excess in page["panes"]}
    for frame in frames:
        for number in frame.insets:
            owner = frame.elements[number]
            if not owner.visible or MASKED in owner.matches:
                continue
            is_own = frame.is_own and _is_own(owner.attributes.get("src", ""), tab.page.url)
            try:
                if len(frames) > _MAX_FRAMES:
                    raise TimeoutError
                tab.made_progress()
                async with asyncio.timeout(tab.options.timeout / (1 if is_own else 6)):
                    child = Frame(await frame.world.inside(number), owner)
                    child.origin = owner.box.moved(*frame.insets[number])[:2]
                    inner = await _snapshot(child, tab)
            except Exception as error:
                unread.append(owner)
                silent += [owner] if is_own and not isinstance(error, LookupError) else []
                continue
            truncated |= inner["truncated"]
            child.is_own = frame.is_own and _is_own(inner["url"], tab.page.url)
            if child.is_own:
                lacks_names |= inner["lacks_names"]
                panes |= {child.elements[n]: excess for n, excess in inner["panes"]}
                panes[owner] = inner["scroll_width"] - inner["width"]
            frame.children[number] = child
            frames.append(child)
    return Dom(
        elements=[element for frame in frames for element in frame.elements],
        width=page["width"],
        scroll_width=page["scroll_width"],
        scroll_height=page["scroll_height"],
        truncated=truncated,
        lacks_names=lacks_names,
        unread_frames=tuple(unread),
        silent_frames=tuple(silent),
        wide_panes=panes,
    )


def _is_own(reference: str, page_url: str) -> bool:
    try:
        url = urljoin(page_url, reference)
    except ValueError:
        return False
    return not url.startswith(("http:", "https:")) or is_same_site(url, page_url)


async def _snapshot(frame: Frame, tab: Tab) -> Any:
    if frame.owner:
        # A frame that failed to load shows the browser's own error page, which is not the user's.
        if await frame.world.call("isErrorPage"):
            raise LookupError("The frame did not load.")
        await frame.world.call("comeToRest")
    if tab.reads_names:
        await frame.world.install(*NAMES)
    document = await frame.world.call("snapshot", MAX_ELEMENTS, tab.selectors)
    if frame.owner:
        across, down = document["scrolled"]
        frame.origin = (frame.origin[0] - across, frame.origin[1] - down)
    await frame.catch_up()
    frame.at_rest = len(frame.elements)
    frame.parts = [frame.elements[number] for number in document["parts"]]
    return document


DOM = Probe("the DOM", _gather)
