"""The headings under which Deliberate lists findings. Each finding is under exactly one."""

from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import Literal, NamedTuple, get_args

from agentic_evals.model.findings import SECTION_HEADINGS, SECTIONS, Finding, Source
from agentic_evals.model.wcag import CRITERIA
from agentic_evals.services.findings import Entry

Grouping = Literal["rank", "page", "component", "criterion"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)

_COMPONENT_FILES = (".tsx", ".jsx", ".vue", ".svelte")
_SINCE_THE_RUN = "Since the run"


class Group(NamedTuple):
    heading: str
    entries: list[Entry]


def grouped(entries: Iterable[Entry], by: Grouping, of_the_run: Collection[str]) -> list[Group]:
    """Within each section, in the order of each group's first entry.

    What a save has brought comes last, so that it moves no row.
    """
    groups: dict[tuple[int, str], list[Entry]] = {}
    for entry in entries:
        finding = entry.finding
        if entry.status == "undecided" and finding.id not in of_the_run:
            key = len(SECTIONS), _SINCE_THE_RUN
        else:
            section = "" if finding.section == "findings" else SECTION_HEADINGS[finding.section]
            heading = " · ".join(filter(None, (section, _name(finding, by))))
            key = SECTIONS.index(finding.section), heading
        groups.setdefault(key, []).append(entry)
    return [Group(key[1], groups[key]) for key in sorted(groups, key=lambda key: key[0])]


def _component(source: Source) -> str:
    """Where none is known, a component's file stands for it."""
    path = PurePosixPath(source.file)
    is_component = path.suffix in _COMPONENT_FILES and path.stem[0].isupper()
    return source.component or (path.stem if is_component else source.file)


def _name(finding: Finding, by: Grouping) -> str:
    if by == "page":
        first = finding.places[0]
        if not first.is_on_page:
            return "In files"
        if len(finding.urls) > 1 and any(place.route != first.route for place in finding.places):
            return "On several pages"
        return first.story.label if first.story else first.route
    if by == "component":
        names = {_component(source) for source, _ in finding.origins}
        if len(names) > 1:
            return "In several components"
        return names.pop() if names else "Source not found"
    if by == "criterion":
        named = (f"{n} {CRITERIA[n].name}" if n in CRITERIA else n for n in sorted(finding.wcag))
        return f"WCAG {', '.join(named)}" if finding.wcag else "No WCAG criterion"
    return ""
