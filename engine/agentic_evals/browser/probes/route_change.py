"""What happens to the title and the focus when a script, not the browser, follows a link."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.reactions import react
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import Link
from agentic_evals.model.observations import Note
from agentic_evals.model.routes import is_download, is_for_signing_in
from agentic_evals.model.semantics import closest
from agentic_evals.model.urls import is_same_origin, path_of
from agentic_evals.model.visibility import is_seen

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class RouteChange:
    link: Element
    route: str
    titles: tuple[str, str]
    headings: tuple[str, str]
    is_announced: bool
    focus_moved: bool


async def _gather(tab: Tab) -> RouteChange | None:
    top, world = tab.top, tab.top.world
    if tab.loaded.is_state:
        return None
    await tab.guard()
    await world.install("js/changes.js", "js/links.js", "js/route-change.js")
    here = await world.call("whereabouts")
    rows = [
        row
        for row in await top.ask("links")
        if is_same_origin(row["url"], here["url"]) and path_of(row["url"]) != path_of(here["url"])
        if not (is_download(row["url"]) or is_for_signing_in(row["url"]))
        if is_seen(link := top.elements[row["number"]]) and "target" not in link.attributes
        if not tab.fetcher.caution.against(row["url"], Link(**row["facts"]))
    ]
    rows.sort(key=lambda row: not closest(top.elements[row["number"]], {"navigation"}))
    if not (rows and here["has_scripts"] and await world.call("goTo", rows[0]["number"])):
        return None
    link = top.elements[rows[0]["number"]]
    await tab.leave_route()
    await world.call("allowRouting", "any")
    await world.call("mark")
    reaction = await react(tab, link, lambda: tab.page.keyboard.press("Enter"))
    there = await world.call("whereabouts")
    if reaction.effects.departures or there["url"] == here["url"]:
        return None
    # An app's shell may have headings of its own, which stay.
    left = [heading for heading in here["headings"] if heading not in there["headings"]]
    come = [heading for heading in there["headings"] if heading not in here["headings"]]
    if not (left and come):
        tab.note(Note(f"No heading changed after {link.label}, so it told nothing.", sampled=True))
        return None
    return RouteChange(
        link=link,
        route=path_of(there["url"]),
        titles=(here["title"], there["title"]),
        headings=(left[0], come[0]),
        **await world.call("toldOfRoute"),
    )


ROUTE_CHANGE = Probe("a change of route", _gather, needs=(DOM,), stage=Stage.LEAVING)
