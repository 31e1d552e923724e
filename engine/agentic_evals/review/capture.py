"""Taking the evidence that every view gets, and noting what kept it from being whole."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from agentic_evals.browser.completeness import RAISE_TIMEOUT
from agentic_evals.browser.probes.accessibility_tree import ACCESSIBILITY_TREE
from agentic_evals.browser.probes.dom import DOM, MOST_ELEMENTS
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.browser.probes.screenshot import SCREENSHOT
from agentic_evals.model.errors import NotReviewed, summarise
from agentic_evals.model.observations import Note, Observation
from agentic_evals.model.plan import Page
from agentic_evals.model.report import Conditions
from agentic_evals.model.routes import pattern_of
from agentic_evals.model.stable import stable_text, stable_url
from agentic_evals.model.text import count, some_of
from agentic_evals.model.traits import clue
from agentic_evals.model.urls import host_of, loopback_port, route_of, without_origin
from agentic_evals.project.static_sites import StaticSite
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_BUILDS_THE_PAGE = ("stylesheet", "script", "fetch", "xhr")
_ONLY_GLYPHS = re.compile("font|icon|typekit", re.IGNORECASE)
_CRITERIA_OF_LOOKS = frozenset(
    {"1.4.1", "1.4.3", "1.4.6", "1.4.10", "1.4.11", "1.4.12", "2.4.7", "2.4.11", "2.5.8"}
)


async def capture(page: Page, tab: Tab) -> ViewRecord:
    view = await read_view(page, tab)
    await portray(view, tab, with_tree=True)
    return view


async def read_view(page: Page, tab: Tab) -> ViewRecord:
    dom, log, loaded = await tab.evidence(DOM), await tab.evidence(LOAD_LOG), tab.loaded
    site = StaticSite(Path(page.folder)) if page.folder else None
    port = None if page.folder else loopback_port(page.address)
    title = next((each.own_text for each in dom.elements if each.tag == "title"), "")
    conditions = Conditions(
        final_route=_final_route(page, site, loaded.url),
        blocked=bool(log.blocked),
        unread_frames=bool(dom.unread_frames),
        asks_password=loaded.asks_password,
        missing=frozenset(
            stable_url(each.url, loaded.url) for each in log.failed if each.kind in _BUILDS_THE_PAGE
        ),
        dismissed=frozenset(loaded.dismissed),
        signed_in=loaded.is_signed_in,
        port=port,
        title=clue(stable_text(title)) if port and title else "",
    )
    view = ViewRecord(page, str(tab.viewport), loaded.url, dom, conditions)
    view.sees_more = tab.sees_more
    view.sees_more |= (
        {""} if loaded.shows_more or (site and (site.fallback or site.base)) else set()
    )
    sheets = (request.url for request in log.blocked if request.kind == "stylesheet")
    view.blocked_styles = some_of(host_of(url) for url in sheets if not _ONLY_GLYPHS.search(url))
    failed = some_of(f"{each.url} ({each.answer})" for each in log.failed if each.is_data)
    view.failed_data = without_origin(failed, loaded.url)

    notes = view.notes = [Note(text) for text in loaded.notes]
    notes += [Note(gap, partial=True) for gap in loaded.gaps]
    if dom.truncated:
        notes.append(Note(f"Only the first {MOST_ELEMENTS:,} elements were read.", partial=True))
    if log.blocked:
        hosts = some_of(sorted(host_of(request.url) for request in log.blocked))
        notes.append(Note(f"--block-external stopped requests to {hosts}."))
    if dom.unread_frames:
        frames = some_of(frame.label for frame in dom.unread_frames)
        notes.append(Note(f"{count(len(dom.unread_frames), 'frame')} not read: {frames}."))
    if silent := some_of(frame.label for frame in dom.silent_frames):
        notes.append(Note(f"{silent} gave no answer. {RAISE_TIMEOUT}", partial=True))
    return view


async def portray(view: ViewRecord, tab: Tab, with_tree: bool = False) -> None:
    """While the page is still at rest."""
    try:
        view.screenshot = await tab.evidence(SCREENSHOT)
        if with_tree:
            view.accessibility_tree = await tab.evidence(ACCESSIBILITY_TREE)
    except NotReviewed:
        raise
    except Exception as error:
        if (note := Note(f"Some evidence is missing. {summarise(error)}")) not in view.notes:
            view.notes.append(note)


def _final_route(page: Page, site: StaticSite | None, url: str) -> str:
    """A flow may make a new record each time."""
    route = site.within(route_of(url)) if site else route_of(url)
    return pattern_of(route) if page.flow else route


def in_doubt_without(blocked_styles: str, observation: Observation) -> Observation:
    """How a page looks without a stylesheet that we blocked shows nothing for certain."""
    is_of_looks = not _CRITERIA_OF_LOOKS.isdisjoint(observation.rule.wcag)
    if not (blocked_styles and is_of_looks) or observation.verdict == "unsure":
        return observation
    doubt = f"But it was measured without the styles from {blocked_styles}, which were blocked."
    return replace(observation, verdict="unsure", detail=f"{observation.detail} {doubt}")
