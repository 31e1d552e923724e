"""Taking the snapshots by which a page's looks are compared between commits."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agentic_evals.model.call_sites import CallSite
from agentic_evals.model.colour import alpha_of
from agentic_evals.model.dom import Element
from agentic_evals.model.semantics import is_control
from agentic_evals.model.snapshots import Shape, Snapshot, Snapshots
from agentic_evals.model.stable import stable_text, stable_url
from agentic_evals.model.terms import Box
from agentic_evals.model.traits import clue
from agentic_evals.model.visibility import is_seen
from agentic_evals.project.syntax.modules import COMPONENT
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_MAX_SHAPES = 3000
"""The rest of a view is compared by its pixels alone."""
_PICTURES = frozenset({"img", "svg", "canvas", "video", "iframe", "hr"})
_OF_WORDS = ("color", "font-family", "font-size", "font-weight", "text-decoration-line")
_OF_BOXES = ("background-color", "opacity", "border-bottom-width", "fill", "stroke")


async def take_snapshot(view: ViewRecord, tab: Tab) -> None:
    from agentic_evals.browser.recorded_data import answers_of

    if screenshot := view.screenshot:
        snapshot = Snapshot(
            viewport=view.viewport,
            state=view.state,
            picture=view.page.screenshot_name(view.viewport, view.state),
            area=screenshot.area,
            shapes=await asyncio.to_thread(tuple, _shapes(view)),
            at=time.time(),
            answers=await answers_of(tab, with_bodies=not (view.state or view.page.flow)),
        )
        view.snapshot = snapshot, screenshot.png


def stored(views: Sequence[ViewRecord], files: dict[str, bytes]) -> str:
    """Add a page's snapshots to its files. Gives the name of the one that lists them, if any."""
    taken = [view.snapshot for view in views if view.snapshot]
    if not taken:
        return ""
    name = views[0].page.screenshot_name("snapshots").removesuffix(".png") + ".json"
    files |= {snapshot.picture: png for snapshot, png in taken}
    files[name] = (
        Snapshots(views=tuple(snapshot for snapshot, _ in taken)).model_dump_json().encode()
    )
    return name


def _shapes(view: ViewRecord) -> Iterator[Shape]:
    """A state cannot be seen again at another time, so its dates and numbers do not count."""
    own = filter(view.is_own, view.dom.elements)
    is_final = view.state or view.page.flow
    for element in [element for element in own if _paints(element)][:_MAX_SHAPES]:
        yield Shape(
            style=_style(element, view.url),
            words=clue(stable_text(element.own_text) if is_final else element.own_text),
            box=Box(*map(round, element.box)),
            label=element.kind.replace(" ", "."),
            files=_files(element.call_sites),
        )


def _paints(element: Element) -> bool:
    has_surface = alpha_of(element.style.get("background-color", "")) or _has_border(element)
    is_content = element.own_text or element.tag in _PICTURES or is_control(element)
    return bool(has_surface or is_content) and is_seen(element)


def _has_border(element: Element) -> bool:
    return element.pixels("border-bottom-width") > 0


def _style(element: Element, page_url: str) -> str:
    names = [*_OF_BOXES, *(_OF_WORDS if element.own_text else ())]
    names += ["border-bottom-color"] if _has_border(element) else []
    picture = (
        stable_url(element.attributes.get("src", ""), page_url) if element.tag == "img" else ""
    )
    return clue(element.tag, picture, *(element.style.get(name, "") for name in names))


@lru_cache(maxsize=1024)
def _files(sites: tuple[CallSite, ...]) -> str:
    """Each by its folder and its name, which are the same wherever the project lies."""
    paths = (urlsplit(site.file or "").path.replace("\\", "/") for site in sites)
    own = (path for path in paths if COMPONENT.search(path) and "node_modules" not in path)
    return "\n".join({"/".join(PurePosixPath(path).parts[-2:]).lstrip("/"): None for path in own})
