"""Finding the element that a person names: by its name, label or text, or by a selector."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from typing import Any

from playwright.async_api import Error, Frame, Locator, Page

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.model.plan import Options

_FRAME_SECONDS = 2
_CONTROLS = ("button", "link", "tab", "menuitem", "option", "checkbox", "radio", "switch")
_FIELDS = ("textbox", "searchbox", "combobox", "listbox", "spinbutton")
_CAUSE = re.compile(
    r"intercepts pointer events|not (enabled|editable|stable)|did not find some options"
)
_CAUSES = {
    "intercepts": "Something else covers it.",
    "did": "It has no such option.",
}


async def shown(page: Page, target: str, is_field: bool = False) -> Locator | None:
    """What is visible now under the first reading of a target that fits, in any frame."""
    for frame in page.frames:
        with suppress(TimeoutError):
            async with asyncio.timeout(_FRAME_SECONDS if frame.parent_frame else None):
                for reading in _readings(frame, target, is_field):
                    # Most words are no valid selector, and a frame may go at any time.
                    with suppress(Error):
                        if await (visible := reading.filter(visible=True)).count():
                            return visible
    return None


def _readings(frame: Frame, target: str, is_field: bool) -> Iterator[Locator]:
    # A label often ends in a colon or a star.
    name = re.compile(rf"^\s*{re.escape(target).replace('/', r'[/]')}[\s:*]*$")
    roles: Any = _FIELDS if is_field else _CONTROLS
    controls = frame.get_by_role(roles[0], name=name)
    for role in roles[1:]:
        controls = controls.or_(frame.get_by_role(role, name=name))
    yield controls
    yield frame.get_by_label(name)
    yield frame.get_by_placeholder(name) if is_field else frame.get_by_text(name)
    yield frame.locator(target)


def explained(error: Exception) -> str:
    """Without Playwright's log, which repeats what was typed."""
    if not isinstance(error, Error):
        return str(error)
    if causes := list(_CAUSE.finditer(error.message)):
        return _CAUSES.get(causes[-1][0].split()[0], f"It is {causes[-1][0]}.")
    return re.sub(r"^(\w+\.\w+: )?(Error: )?", "", error.message.partition("\n")[0])


async def is_selector(text: str, options: Options, pool: BrowserPool | None) -> bool:
    """Whether the browser takes it for CSS."""
    async with AsyncExitStack() as stack:
        if not pool:
            stack.push_async_callback((pool := BrowserPool()).close)
        chromium = await pool.chromium(options.block_external, options.given.browser_endpoint)
        page = await stack.enter_async_context(await (await chromium.running()).new_page())
        with suppress(Error):
            await page.evaluate("(text) => void document.querySelector(text)", text)
            return True
    return False
