"""A digest of each picture's content, from what the browser has loaded already."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.stable import digest, stable_url
from agentic_evals.model.visibility import is_seen

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_SMALLEST_PICTURE = 24
_MAX_PICTURES = 200


def is_picture(element: Element) -> bool:
    is_drawn = element.tag in ("img", "canvas") or element.role in ("img", "image")
    is_large = min(element.box.width, element.box.height) >= _SMALLEST_PICTURE
    return (is_drawn or element.tag == "svg") and is_large and is_seen(element)


async def _gather(tab: Tab) -> Mapping[Element, str]:
    top, world = tab.top, tab.top.world
    own = (e for e in top.elements[: top.at_rest] if tab.adds is None or e in tab.adds)
    pictures = list(filter(is_picture, own))[:_MAX_PICTURES]
    if not pictures:
        return {}
    await world.install("js/audit.js")
    sources = await world.call("pictureSources", top.numbers_of(pictures))
    await world.cdp.send("Page.enable")
    digests: dict[str, str] = {}
    for url in {source["url"] for source in sources if source.get("url")}:
        digests[url] = digest(url if url.startswith("data:") else stable_url(url, tab.loaded.url))
        # The browser keeps no content of what failed to load.
        with suppress(Exception):
            asked = {"frameId": world.frame_id, "url": url}
            digests[url] = digest(
                (await world.cdp.send("Page.getResourceContent", asked))["content"]
            )
    return {
        picture: digests.get(source.get("url", "")) or digest(source.get("drawing", ""))
        for picture, source in zip(pictures, sources, strict=True)
    }


PICTURES = Probe("the pictures' content", _gather, needs=(DOM,))
