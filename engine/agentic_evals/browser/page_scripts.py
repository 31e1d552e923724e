"""Asking the browser which scripts a page has run, and for their source maps."""

from __future__ import annotations

import asyncio
import base64
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urljoin

from playwright.async_api import Error

from agentic_evals.browser.tab import Tab

SECONDS_TO_STOP = 5
"""A tab that has crashed never answers, and what tidies up is past any other deadline."""


async def scripts_of(tab: Tab) -> dict[str, str]:
    """By address, with what each says of its source map. Some bundlers name code that they eval."""
    cdp, found = tab.top.world.cdp, {}

    def note(script: Any) -> None:
        if script["url"]:
            found[script["url"]] = script.get("sourceMapURL", "")

    cdp.on("Debugger.scriptParsed", note)
    try:
        await cdp.send("Debugger.enable")
    finally:
        cdp.remove_listener("Debugger.scriptParsed", note)
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(cdp.send("Debugger.disable"), SECONDS_TO_STOP)
    return found


async def served_html(tab: Tab) -> str:
    """The document as its server sent it, if the browser still has that."""
    with suppress(Error):
        if response := tab.traffic.document:
            return (await response.body()).decode(errors="replace")
    return ""


async def source_map(tab: Tab, named: str, base: str) -> tuple[str, str]:
    """The text of the map that a script or a style sheet names, and where its sources start."""
    if named.startswith("data:"):
        return _data(named), base
    address = urljoin(base, named) if named else ""
    text = await tab.fetcher.body(address) if address else b""
    return text.decode(errors="replace"), address


def _data(url: str) -> str:
    kind, _, content = url.partition(",")
    with suppress(ValueError):
        is_encoded = kind.endswith(";base64")
        return (
            base64.b64decode(content).decode(errors="replace") if is_encoded else unquote(content)
        )
    return ""
