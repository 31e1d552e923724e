"""One view of a page: what was captured there, and what the evals observed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from agentic_evals.browser.probes.accessibility_tree import ACCESSIBILITY_TREE
from agentic_evals.browser.probes.dom import DOM, MAX_ELEMENTS
from agentic_evals.browser.probes.load_log import LOAD_LOG
from agentic_evals.browser.probes.screenshot import SCREENSHOT
from agentic_evals.evals.api import Depth, Eval
from agentic_evals.findings.identity import place_ids, subjects
from agentic_evals.findings.inventory import Inventory
from agentic_evals.findings.newly_seen import is_newly_seen
from agentic_evals.findings.selectors import Selectors
from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.model.appearance import Appearance
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.errors import NotReviewed, summarise
from agentic_evals.model.evidence import FailedRequest, Picture, Screenshot
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.observations import Note, Observation, Question
from agentic_evals.model.plan import Page
from agentic_evals.model.remedies import RAISE_TIMEOUT
from agentic_evals.model.report import Conditions
from agentic_evals.model.routes import pattern_of
from agentic_evals.model.secrets import HIDDEN
from agentic_evals.model.semantics import announcement
from agentic_evals.model.snapshots import Snapshot
from agentic_evals.model.stable import stable_text, stable_url, without_numbers
from agentic_evals.model.states import Untried
from agentic_evals.model.text import count, some_of
from agentic_evals.model.traces import Cascade, PageFiles, Pose
from agentic_evals.model.traits import Traits, clue, packed
from agentic_evals.model.urls import (
    host_of,
    is_same_origin,
    loopback_port,
    route_of,
    without_origin,
)
from agentic_evals.project.static_sites import StaticSite


@dataclass(eq=False)
class ViewRecord:
    page: Page
    viewport: str
    url: str
    dom: Dom
    conditions: Conditions
    screenshot: Screenshot | None = None
    accessibility_tree: str = ""
    blocked_styles: str = ""
    """The hosts of the stylesheets that the review kept from the page."""
    failed_data: str = ""
    """The addresses of the app's own data and code that did not come."""
    notes: list[Note] = field(default_factory=list)
    """What kept the capture from being whole, which holds for every eval."""
    seen: list[tuple[Sighting, Observation]] = field(default_factory=list)
    close_ups: dict[Element, Picture] = field(default_factory=dict)
    """Of the elements that the page's screenshot does not show."""
    states: list[StateView] = field(default_factory=list)
    """The views of the same tab in the states that were found."""
    untried: list[Untried] = field(default_factory=list)
    leads: list[str] = field(default_factory=list)
    prose: Mapping[Element, str] = field(default_factory=dict)
    colours: Mapping[Element, tuple[str, str]] = field(default_factory=dict)
    questions: dict[str, list[Question]] = field(default_factory=dict)
    """By judged eval."""
    about: list[str] = field(default_factory=list)
    earlier_steps: dict[int, bytes] = field(default_factory=dict)
    judges_notes: list[Note] = field(default_factory=list)
    """What the judges could not be shown."""
    depths: dict[str, Depth] = field(default_factory=dict)
    """Of the evals that have seen it."""
    styles: dict[str, dict[Pose, Cascade]] = field(default_factory=dict)
    """By place."""
    appearance: Appearance | None = None
    """Only while a fix is checked."""
    snapshot: tuple[Snapshot, bytes] | None = None
    """With its picture."""
    files: PageFiles = field(default_factory=PageFiles)
    natural_sizes: dict[Element, tuple[int, int]] = field(default_factory=dict)
    sees_more: set[str] = field(default_factory=set)
    """The probes that got further than they could for a baseline of format 1."""
    _subjects: dict[Element, str] = field(default_factory=dict)

    @property
    def state(self) -> str | None:
        return None

    @property
    def is_variant(self) -> bool:
        """Whether it is the whole page again, in another theme or with other data."""
        return False

    @property
    def is_dark(self) -> bool:
        marks = (self.dom.root.attributes.get(name, "") for name in ("class", "data-theme"))
        return "dark" in " ".join(marks).split()

    @property
    def reviewed_states(self) -> list[StateView]:
        return [view for view in self.states if not view.reached.reviewed_on]

    @property
    def directions(self) -> str:
        """How a person gets here from the page at rest."""
        return ""

    @property
    def before(self) -> Screenshot | None:
        """The picture to show beside this view's own."""
        return None

    def is_own(self, element: Element) -> bool:
        """Whether no view on the way here has shown it."""
        return True

    def adds_to_page(self, observation: Observation) -> bool:
        """Whether it is about something that no view on the way here has shown."""
        return True

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.dom, self._base)

    @cached_property
    def packed_inventory(self) -> str:
        return packed(self.inventory.counts)

    @cached_property
    def shown(self) -> JudgeView:
        captured = (self.viewport, self.url, self.dom, self.screenshot, self.prose, self.colours)
        return JudgeView(*captured, about=self.about, earlier_steps=self.earlier_steps)

    @property
    def way(self) -> tuple[FlowStep, ...]:
        return ()

    def selector_of(self, element: Element) -> str:
        return self._selectors.of(element)

    def subject_of(self, element: Element) -> str:
        if element not in self._subjects:
            alike = [
                e for e in self.dom.elements if e.tag == element.tag and (e.visible or e is element)
            ]
            self._subjects |= subjects(alike, self.page.route, self._base)
        return self._subjects[element]

    @cached_property
    def _base(self) -> str:
        """What links are resolved against in ids, where an index goes by its file's name."""
        is_own_file = self.page.folder and route_of(self.url) == route_of(self.page.address)
        return urljoin(self.url, self.page.address) if is_own_file else self.url

    @cached_property
    def _has_names(self) -> bool:
        """A run whose evals need no roles or names does not work them out."""
        return any(element.role for element in self.dom.elements)

    @cached_property
    def _selectors(self) -> Selectors:
        return Selectors(self.dom)

    def sightings(
        self, source: Eval, observations: list[Observation], judge: str | None = None
    ) -> list[tuple[Sighting, Observation]]:
        self.depths[source.id] = source.depth
        # Ids that were stored rest on the whole route, of which a digest shows nothing.
        route = route_of(self.page.address) if HIDDEN in self.page.route else self.page.route
        scope = f"{route}\n{self.state}" if self.state else route
        ids = place_ids(observations, scope, self._base)
        kinds = [(o.rule.id, o.element and self.inventory.looks(o.element)) for o in observations]
        faulty = Counter(kinds)
        return [
            (self._sighting(source, observation, place_id, judge, faulty[kind]), observation)
            for observation, place_id, kind in zip(observations, ids, kinds, strict=True)
        ]

    def _traits(self, source: Eval, found: Observation, faulty: int) -> Traits:
        element, is_judged = found.element, source.basis == "judged"
        if element and element.tag not in ("html", "body"):
            traits = self.inventory.traits(element, source.is_about_wording, faulty)
        else:
            subject = clue(without_numbers(found.subject))
            traits = Traits(looks=subject, words=subject)
        if element and is_judged and traits.at_least:
            # What a judge asks for may well reword, restyle and move it all at once.
            tag = clue(f"tag {element.tag}")
            traits = traits.model_copy(update={"kin": {tag: self.inventory.counts[tag]}})
        # Over a picture or a gradient, contrast differs with where the words fall.
        degree = round(found.swatch.shortfall, 2) if found.swatch and not found.recheck else 0
        more = {"degree": degree, "variant": found.variant, "check": source.version}
        return traits.model_copy(update=more)

    def _sighting(
        self, source: Eval, observation: Observation, place_id: str, judge: str | None, faulty: int
    ) -> Sighting:
        element, flow = observation.element or self.dom.root, self.page.flow
        place = Place(
            id=place_id,
            rule=observation.rule.id,
            eval=source.id,
            wcag=observation.rule.wcag,
            url=self.page.url,
            site=self.page.site,
            route=self.page.route,
            viewports=(self.viewport,),
            state=self.state,
            story=self.page.story,
            selector=self._selectors.of(element),
            snippet=element.snippet if observation.element else "",
            detail=observation.detail,
            fix=observation.fix,
            announced=announcement(element) if self._has_names and observation.rule.wcag else "",
            swatch=observation.swatch,
            steps=f"{flow.directions if flow else ''} {self.directions} {observation.steps}",
            recheck=observation.recheck,
            traits=self._traits(source, observation, faulty),
            basis=source.basis,
            judge=judge,
            area=element.box if observation.element else None,
            subject=self.subject_of(element) if source.basis == "judged" else "",
            confidence=observation.confidence,
            debate=observation.debate,
            context=observation.context,
            shown_by=observation.shown_by,
            after=observation.after,
            question=observation.question,
            way=self.way if source.basis == "judged" else (),
        )
        matches = {match for part in (element, *element.ancestors()) for match in part.matches}
        return Sighting(
            place=place,
            rule=observation.rule,
            domain=source.agent,
            verdict=observation.verdict,
            cause=observation.cause,
            title=observation.heading,
            matches=tuple(sorted(matches)),
            in_frame=element.in_frame,
            withdrawn=observation.withdrawn,
            since=2 if is_newly_seen(observation, source, self.dom, self.sees_more) else 1,
        )


if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab
    from agentic_evals.review.explore.state_view import StateView

_NO_NAMES = (
    "Roles and names could not be read. Look for a form field that is named after a DOM property, "
    "such as nodeName, and rename it."
)
_BUILDS_THE_PAGE = ("stylesheet", "script", "fetch", "xhr")
_ONLY_GLYPHS = re.compile("font|icon|typekit", re.IGNORECASE)
_CRITERIA_OF_LOOKS = frozenset(
    {"1.4.1", "1.4.3", "1.4.6", "1.4.10", "1.4.11", "1.4.12", "2.4.7", "2.4.11", "2.5.8"}
)


async def capture(page: Page, tab: Tab) -> ViewRecord:
    view = await read_view(page, tab)
    await take_screenshot(view, tab, with_tree=True)
    return view


async def read_view(page: Page, tab: Tab) -> ViewRecord:
    dom, log, loaded = await tab.evidence(DOM), await tab.evidence(LOAD_LOG), tab.loaded
    site = StaticSite(Path(page.folder)) if page.folder else None
    port = None if page.folder else loopback_port(page.address)
    title = next((element.own_text for element in dom.elements if element.tag == "title"), "")
    conditions = Conditions(
        final_route=_final_route(page, site, loaded.url),
        blocked=bool(log.blocked),
        unread_frames=bool(dom.unread_frames),
        asks_password=loaded.asks_password,
        missing=frozenset(
            stable_url(request.url, loaded.url)
            for request in log.failed
            if request.kind in _BUILDS_THE_PAGE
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
    lost = (each for each in log.failed if each.is_data or _is_lost_code(each, loaded.url))
    failed = some_of(f"{request.url} ({request.answer})" for request in lost)
    view.failed_data = without_origin(failed, loaded.url)

    notes = view.notes = [Note(text) for text in loaded.notes]
    notes += [Note(gap, partial=True) for gap in loaded.gaps]
    if dom.truncated:
        notes.append(Note(f"Only the first {MAX_ELEMENTS:,} elements were read.", partial=True))
    if dom.lacks_names:
        notes.append(Note(_NO_NAMES, partial=True))
    if log.blocked:
        hosts = some_of(sorted(host_of(request.url) for request in log.blocked))
        notes.append(Note(f"--block-external stopped requests to {hosts}."))
    if dom.unread_frames:
        frames = some_of(frame.label for frame in dom.unread_frames)
        notes.append(Note(f"{count(len(dom.unread_frames), 'frame')} not read: {frames}."))
    if silent := some_of(frame.label for frame in dom.silent_frames):
        notes.append(Note(f"{silent} gave no answer. {RAISE_TIMEOUT}", partial=True))
    return view


def _is_lost_code(request: FailedRequest, page_url: str) -> bool:
    """Its server failed. A script that is missing or refused is so for every visitor."""
    is_unanswered = request.failure.startswith("net::") and "BLOCKED" not in request.failure
    has_failed = is_unanswered or (request.status or 0) >= 500
    return has_failed and request.kind == "script" and is_same_origin(request.url, page_url)


async def take_screenshot(view: ViewRecord, tab: Tab, with_tree: bool = False) -> None:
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
