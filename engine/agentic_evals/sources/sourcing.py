"""Giving a page's sightings their sources."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from agentic_evals.model.findings import Sighting
from agentic_evals.model.plan import Page
from agentic_evals.model.stable import digest
from agentic_evals.model.text import shorten
from agentic_evals.model.traces import Trace
from agentic_evals.model.traits import clue
from agentic_evals.project.syntax.modules import module_of
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.texts import Texts
from agentic_evals.sources.edit_points import uses_of
from agentic_evals.sources.finder import Finder
from agentic_evals.sources.spots import Spot
from agentic_evals.sources.styles import selector_of
from agentic_evals.sources.wording import reworded

_MAX_CALLERS = 8
_OF_THE_PAGE = ("html", "body")


def with_sources(
    sightings: Sequence[Sighting], traces: Mapping[str, Sequence[Trace]], page: Page, texts: Texts
) -> tuple[Sighting, ...]:
    first = {name: own[0] for name, own in traces.items()}
    finder = Finder(texts, page, next(iter(first.values())).files)
    return tuple(
        _sourced(sighting, first[sighting.place.id], finder)
        if sighting.place.id in first
        else sighting
        for sighting in sightings
    )


def _sourced(sighting: Sighting, trace: Trace, finder: Finder) -> Sighting:
    if not (spot := finder.to_edit(sighting.place.rule, trace)):
        return sighting
    chain = finder.chain(trace)
    is_style = spot.how in ("style", "class") or not spot.tag
    source = spot.source(shorten(spot.content, 120) if is_style else "")
    callers = tuple(link.source() for link in chain[:_MAX_CALLERS])
    sighting = sighting.with_place(source=source, callers=callers)
    if not (chain and _is_one_edit(sighting, trace, spot)):
        return sighting
    uses = [link.tag for link in uses_of(chain) if link.tag]
    # What is mended in a shared component is not named for one of its uses.
    uses = uses[: uses.index(spot.tag) + 1] if spot.tag in uses else uses
    edit, traits = _edit_of(spot), sighting.place.traits
    sighting = sighting.with_place(traits=traits and traits.model_copy(update={"edit": clue(edit)}))
    return replace(reworded(sighting, trace, spot, uses, finder.theme), edit=edit)


def _is_one_edit(sighting: Sighting, trace: Trace, spot: Spot) -> bool:
    is_sure = not spot.is_guess and sighting.verdict != "unsure"
    # A library's own colours are changed in its theme, for all its uses at once.
    is_librarys = (
        sighting.place.swatch and spot.how == "component" and spot.tag and spot.tag.is_component
    )
    is_measured = sighting.place.basis == "measured"
    return is_sure and is_measured and not is_librarys and trace.tag not in _OF_THE_PAGE


def _edit_of(spot: Spot) -> str:
    """It stays the same while other lines of the file come and go."""
    text = spot.text
    if spot.how == "component" and spot.tag:
        own = _signature(spot.tag)
        earlier = (tag for tag in module_of(text).tags if tag.start < spot.start)
        return digest(text.name, *own, str(sum(_signature(tag) == own for tag in earlier)))
    if spot.how == "class":
        line = text.position(spot.start)[0]
        written = text.content[text.offset(line) : text.offset(line + 1)].strip()
        repeats = text.content.count(written, 0, text.offset(line))
        return digest(text.name, spot.content, written, str(repeats))
    return digest(text.name, selector_of(spot), spot.content)


def _signature(tag: Tag) -> tuple[str, ...]:
    content = tag.text.content
    attributes = (
        "".join(a.span.within(content).split()) for a in tag.attributes if a.name != "class"
    )
    return (
        tag.component,
        tag.name,
        *attributes,
        tag.words,
        *(child.name for child in tag.children[:1]),
    )
