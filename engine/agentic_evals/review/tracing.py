"""Taking the traces of a view's faults, while its tab is open."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.observations import Observation
from agentic_evals.model.traces import Cascade, Declaration, Pose, Trace
from agentic_evals.review.view import ViewRecord
from agentic_evals.sources.aspects import RULE_ASPECTS, aspects_of, pose_of

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


_MAX_KINDS_TO_SHOW = 30
_MAX_KINDS_TO_FIX = 400


def traces_of(views: list[ViewRecord]) -> dict[str, list[Trace]]:
    """By place, with those first that have their styles."""
    traces: dict[str, list[Trace]] = {}
    for view in views:
        for name, trace in _traces(view).items():
            traces.setdefault(name, []).append(trace)
    return {name: sorted(own, key=lambda each: not each.styles) for name, own in traces.items()}


def _traces(view: ViewRecord) -> dict[str, Trace]:
    twins = _twins(view.dom, {found.element.tag for _, found in view.seen if found.element})
    traces = {}
    for sighting, observation in view.seen:
        if element := observation.element:
            alike = twins.get(_signature(element), {})
            trace = Trace(
                tag=element.tag,
                attributes=element.attributes,
                text=element.own_text or element.text,
                rank=alike.get(element, 0),
                twins=len(alike) if element in alike else 0,
                is_top_level=_is_top_level(element),
                natural_size=view.natural_sizes.get(element),
                width=element.box.width,
            )
            styles = view.styles.get(sighting.place.id, {})
            traces[sighting.place.id] = replace(
                trace, styles=styles, blamed=_blamed(observation, styles)
            )
    return traces


async def trace_styles(tab: Tab, view: ViewRecord, for_fix: bool, done: set[str]) -> None:
    """`done` holds the places that another view has traced. A fix needs every view and pose."""
    kinds: dict[object, list[tuple[str, Observation]]] = defaultdict(list)
    numbers = {element: number for number, element in enumerate(tab.top.elements)}
    for sighting, observation in view.seen:
        name, is_of_styles = (
            sighting.place.id,
            observation.swatch or observation.rule.id in RULE_ASPECTS,
        )
        if is_of_styles and observation.element in numbers and (for_fix or name not in done):
            done.add(name)
            kinds[_kind(observation)].append((name, observation))
    # So that a finding with many kinds of element does not use up the others' share.
    causes: dict[object, list[list[tuple[str, Observation]]]] = defaultdict(list)
    for alike in kinds.values():
        causes[alike[0][1].rule.id, alike[0][1].cause].append(alike)
    in_turn = [alike for turn in zip_longest(*causes.values()) for alike in turn if alike]
    limit = _MAX_KINDS_TO_FIX if for_fix else _MAX_KINDS_TO_SHOW
    if in_turn:
        # A place stands without its source.
        with suppress(Exception):
            async with asyncio.timeout(tab.options.timeout):
                await _inspect(tab, view, in_turn[:limit], numbers, for_fix)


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


def _blamed(observation: Observation, styles: dict[Pose, Cascade]) -> Declaration | None:
    rule, swatch = observation.rule.id, observation.swatch
    cascade = styles.get(pose_of(rule, swatch), {})
    winners = (cascade[each][0] for each in aspects_of(rule, swatch) if each in cascade)
    idle = ("auto", "100%") if rule == "focus-invisible" else ("auto", "100%", "none", "0")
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


def _signature(element: Element) -> object:
    return element.tag, tuple(element.attributes.items())


def _is_top_level(element: Element) -> bool:
    return not any(part.boundary for part in (element, *element.ancestors()))


def _twins(dom: Dom, tags: set[str]) -> dict[object, dict[Element, int]]:
    twins: dict[object, dict[Element, int]] = defaultdict(dict)
    for element in dom.elements:
        if element.tag in tags and _is_top_level(element):
            alike = twins[_signature(element)]
            alike[element] = len(alike)
    return twins
