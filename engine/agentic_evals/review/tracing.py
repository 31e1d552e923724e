"""Taking the traces of a page's faults, while its tabs are open."""

from __future__ import annotations

import asyncio
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation
from agentic_evals.model.plan import Page
from agentic_evals.model.traces import Cascade, Declaration, Holder, PageFiles, Pose, Script, Trace
from agentic_evals.review.appearance import appearance_of
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.view import ViewRecord
from agentic_evals.sources.aspects import RULE_ASPECTS, RULES_RESTYLED, aspects_of, pose_of

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


_MAX_KINDS_TO_SHOW = 30
_MAX_KINDS_TO_FIX = 400
_MAX_SOURCE_MAPS = 200
_ICON = re.compile(
    r"(?:^|\s)(?:lucide|fa|bi|mdi|ti|ph|ri|pi|icon|tabler-icon)-"
    r"(?!(?:icon|solid|regular|fw|lg|sm|\dx)\b)([a-z-]+)"
)


class Tracer:
    """For one page."""

    def __init__(self, page: Page, context: RunContext) -> None:
        self._page = page
        self._is_wanted = context.traces_sources(page)
        self._for_fix = context.mode is Mode.BEFORE_PATCH
        self._is_in_copy = context.mode.is_in_copy
        self._reported = context.earlier_ids if context.mode is Mode.VERIFY else frozenset()
        self._files = PageFiles()
        self._has_all_scripts = False
        self._styled: set[str] = set()

    async def trace(self, tab: Tab, view: ViewRecord) -> None:
        """Whatever has been found in a view since the last time."""
        if self._is_in_copy and not view.appearance:
            view.appearance = await asyncio.to_thread(appearance_of, view)
        if self._is_wanted:
            view.files = self._files
            for work in (self._read_styles, self._read_scripts):
                # A place stands without its source.
                with suppress(Exception):
                    async with asyncio.timeout(tab.options.timeout):
                        await work(tab, view)

    async def finish(self, tab: Tab, view: ViewRecord) -> None:
        """Once the page has been used. Only a fix is worth going back for more styles."""
        if not self._is_wanted:
            return
        with suppress(Exception):
            async with asyncio.timeout(tab.options.timeout):
                await self._read_scripts(tab, view)
            is_wanted = self._for_fix and bool(self._unstyled(tab, view))
            if is_wanted and await tab.in_time(_go_back(tab), "Going back"):
                await self.trace(tab, view)

    async def _read_scripts(self, tab: Tab, view: ViewRecord) -> None:
        from agentic_evals.browser.page_scripts import scripts_of, served_html, source_map

        files = self._files
        chains = {id(element.call_sites): element.call_sites for element in view.dom.elements}
        sites = {site for chain in chains.values() for site in chain}
        files.call_sites |= sites
        named = {site.file for site in sites if site.is_compiled and site.file}
        wanted = {url for url in named - files.scripts.keys() if "node_modules" not in url}
        elements = (found.element for _, found in view.seen if found.element)
        must_guess = not self._has_all_scripts and any(not e.call_sites for e in elements)
        if (sites or must_guess) and not (files.html or self._page.folder):
            files.html = await served_html(tab)
        if not (wanted or must_guess):
            return
        scripts = await scripts_of(tab)
        if must_guess:
            self._has_all_scripts = True
            files.scripts = dict.fromkeys(scripts, Script()) | files.scripts
        # In a production build, the maps tell which files a guess may name. A folder's are at hand.
        if must_guess and not (sites or self._page.folder):
            wanted = {url for url in scripts if "node_modules" not in url}
        maps = {"": Script()}
        for url in sorted(wanted):
            # Scripts in two folders may each name an index.js.map of their own.
            name = scripts.get(url, "") and urljoin(url, scripts[url])
            if name not in maps and len(maps) <= _MAX_SOURCE_MAPS:
                maps[name] = Script(*await source_map(tab, name, url))
            files.scripts[url] = maps.get(name, Script())

    def _unstyled(self, tab: Tab, view: ViewRecord) -> list[tuple[str, Observation]]:
        """A fix needs every view of each place, and a report only one."""
        done, elements = view.styles if self._for_fix else self._styled, set(tab.top.elements)
        rules = {*RULE_ASPECTS, *(RULES_RESTYLED if self._for_fix else ())}
        return [
            (sighting.place.id, found)
            for sighting, found in view.seen
            if found.swatch or found.rule.id in rules
            if found.element in elements and sighting.place.id not in done
        ]

    async def _read_styles(self, tab: Tab, view: ViewRecord) -> None:
        kinds: dict[object, list[tuple[str, Observation]]] = defaultdict(list)
        numbers = {element: number for number, element in enumerate(tab.top.elements)}
        # In a component app, the declaration decides which finding a place belongs to.
        needs_all = self._for_fix or any(element.call_sites for element in numbers)
        for name, observation in self._unstyled(tab, view):
            self._styled.add(name)
            if needs_all or name not in self._reported:
                kinds[_kind(observation)].append((name, observation))
        # So that a finding with many kinds of element does not use up the others' share.
        causes: dict[object, list[list[tuple[str, Observation]]]] = defaultdict(list)
        for alike in kinds.values():
            causes[alike[0][1].rule.id, alike[0][1].cause].append(alike)
        in_turn = [alike for turn in zip_longest(*causes.values()) for alike in turn if alike]
        if in_turn:
            limit = _MAX_KINDS_TO_FIX if needs_all else _MAX_KINDS_TO_SHOW
            await _inspect(tab, view, in_turn[:limit], numbers, self._for_fix)


def traces_of(views: list[ViewRecord]) -> dict[str, list[Trace]]:
    """By place, with those first that have their styles."""
    files = PageFiles()
    for own in {id(view.files): view.files for view in views}.values():
        mapped = {url: script for url, script in files.scripts.items() if script.source_map}
        files.scripts |= own.scripts | mapped
        files.call_sites |= own.call_sites
        files.html = files.html or own.html
    traces: dict[str, list[Trace]] = {}
    for view in views:
        reader = _TraceReader(view, files)
        for sighting, observation in view.seen:
            if trace := reader.of(sighting.place.id, observation):
                traces.setdefault(sighting.place.id, []).append(trace)
    return {name: sorted(own, key=lambda each: not each.styles) for name, own in traces.items()}


class _TraceReader:
    def __init__(self, view: ViewRecord, files: PageFiles) -> None:
        self._view = view
        self._files = files

    def of(self, place_id: str, observation: Observation) -> Trace | None:
        if not (element := observation.culprit or observation.element):
            return None
        styles = self._view.styles.get(place_id, {})
        return replace(
            self._of_element(element, with_ancestors=bool(styles)),
            styles=styles,
            blamed=_blamed(observation, styles),
            related=self._of_element(observation.related) if observation.related else None,
        )

    def _of_element(self, element: Element, with_ancestors: bool = False) -> Trace:
        alike = self._twins.get(_signature(element), {})
        lineage = (element, *element.containers()) if with_ancestors else (element,)
        return Trace(
            tag=element.tag,
            attributes=element.attributes,
            text=element.own_text or element.text,
            rank=alike.get(element, 0),
            twins=len(alike) if element in alike else 0,
            is_top_level=_is_top_level(element),
            natural_size=self._view.natural_sizes.get(element),
            width=element.box.width,
            label=element.label,
            icon=_icon(element),
            lineage=tuple(
                Holder(tuple(part.attributes.get("class", "").split()), part.call_sites)
                for part in lineage
            ),
            copies=self._copies[id(element.call_sites)] if element.call_sites else 1,
            files=self._files,
            is_dark=self._view.is_dark,
        )

    @cached_property
    def _copies(self) -> Counter[int]:
        return Counter(id(element.call_sites) for element in self._view.dom.elements)

    @cached_property
    def _twins(self) -> dict[object, dict[Element, int]]:
        faulty = (e for _, found in self._view.seen for e in _elements_of(found))
        tags = {element.tag for element in faulty}
        twins: dict[object, dict[Element, int]] = defaultdict(dict)
        for element in self._view.dom.elements:
            if element.tag in tags and _is_top_level(element):
                alike = twins[_signature(element)]
                alike[element] = len(alike)
        return twins


async def _inspect(
    tab: Tab,
    view: ViewRecord,
    kinds: list[list[tuple[str, Observation]]],
    numbers: dict[Element, int],
    for_fix: bool,
) -> None:
    from agentic_evals.browser.cascade import inspecting

    async with inspecting(tab) as inspector:
        for alike in kinds:
            first = alike[0][1]
            assert first.element
            poses = [pose_of(first.rule.id, first.swatch)]
            if for_fix and first.swatch and first.swatch.of == "text":
                poses += ["hover", "focus"]
            number = numbers[first.element]
            with suppress(Exception):
                styles = {pose: await inspector.cascade(number, pose) for pose in poses}
                view.styles |= {name: styles for name, _ in alike}
                if first.element.tag == "img":
                    size = tuple(await tab.top.world.call("naturalSize", number))
                    view.natural_sizes |= {e.element: size for _, e in alike if e.element}


async def _go_back(tab: Tab) -> bool:
    return not tab.go_back or await tab.go_back()


def _elements_of(observation: Observation) -> list[Element]:
    return list(filter(None, (observation.element, observation.culprit, observation.related)))


def _blamed(observation: Observation, styles: dict[Pose, Cascade]) -> Declaration | None:
    rule, swatch = observation.rule.id, observation.swatch
    cascade = styles.get(pose_of(rule, swatch), {})
    winners = (cascade[each][0] for each in aspects_of(rule, swatch) if each in cascade)
    if rule == "focus-invisible":
        hiding = (w for w in cascade.get("opacity", ())[:1] if w.value in ("0", "0%"))
        return next(hiding, None) or next((w for w in winners if w.value != "auto"), None)
    idle = ("auto", "100%", "none", "0")
    return next((winner for winner in winners if winner.value not in idle), None)


def _kind(observation: Observation) -> object:
    """Elements of one kind are taken to be styled by the same declarations."""
    assert observation.element
    element, swatch = observation.element, observation.swatch
    names = ("id", "class", "style", "type", "aria-current")
    lineage = tuple(
        (part.tag, *map(part.attributes.get, names)) for part in (element, *element.ancestors())
    )
    look = swatch and swatch.of, element.style.get("color"), element.style.get("background-color")
    return observation.rule.id, look, element.attributes.get("src"), lineage


def _icon(element: Element) -> str:
    for part in (
        element,
        *element.children[:2],
        *(e for c in element.children[:2] for e in c.children[:1]),
    ):
        if part.tag in ("svg", "i", "span") and (
            found := _ICON.search(part.attributes.get("class", ""))
        ):
            return found[1].replace("-", " ")
    return ""


def _signature(element: Element) -> object:
    return element.tag, tuple(element.attributes.items())


def _is_top_level(element: Element) -> bool:
    return not any(part.boundary for part in (element, *element.ancestors()))
