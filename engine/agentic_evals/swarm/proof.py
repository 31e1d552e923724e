"""Joining a page's views: one place for each fault, each with its pictures."""

from collections import Counter

from agentic_evals.model.dom import Element
from agentic_evals.model.findings import Sighting
from agentic_evals.model.stable import digest
from agentic_evals.model.terms import VERDICTS
from agentic_evals.swarm import pictures
from agentic_evals.swarm.deliberation import finding_id
from agentic_evals.swarm.view_record import ViewRecord

CROPS_FOR_A_FINDING = 12
"""On one page. Further places point at the screenshot of the whole page."""


def join_views(views: list[ViewRecord]) -> tuple[list[Sighting], dict[str, bytes]]:
    """The page's sightings, and the files of its evidence by name."""
    by_place: dict[str, list[tuple[ViewRecord, Sighting, Element | None]]] = {}
    files: dict[str, bytes] = {}
    for view in views:
        if view.screenshot:
            files[f"{_stem(view)}.png"] = view.screenshot.png
        if view.accessibility_tree:
            files[f"{_stem(view)}.aria.yaml"] = view.accessibility_tree.encode(errors="replace")
        for sighting, element in sorted(view.seen, key=lambda seen: seen[0].place.eval):
            by_place.setdefault(sighting.place.id, []).append((view, sighting, element))

    strongest = []
    for seen in by_place.values():
        seen.sort(key=lambda each: VERDICTS.index(each[1].verdict))
        strongest.append((*seen[0], tuple(view.viewport for view, _, _ in seen)))
    # Going view by view decodes each screenshot once.
    strongest.sort(key=lambda each: each[0].viewport != views[0].viewport)

    crops: Counter[str] = Counter()
    sightings = []
    for view, sighting, element, viewports in strongest:
        evidence = [f"{_stem(view)}.png"] if view.screenshot else []
        outline = None
        if element and crops[finding_id(sighting)] < CROPS_FOR_A_FINDING:
            source = view.close_ups.get(element)
            if view.screenshot and pictures.is_in_sight(element, view.screenshot):
                source = view.screenshot
            if source and pictures.can_be_pictured(element):
                name = f"{_stem(view)}-{sighting.place.id}.png"
                files[name], outline = pictures.outlined(source, element.box)
                evidence.insert(0, name)
                crops[finding_id(sighting)] += 1
        update = {"viewports": viewports, "evidence": tuple(evidence), "outline": outline}
        sightings.append(
            sighting.model_copy(update={"place": sighting.place.model_copy(update=update)})
        )
    return sightings, files


def _stem(view: ViewRecord) -> str:
    return f"evidence/{digest(view.page.url, view.page.address)[:8]}-{view.viewport}"
