"""Saying a fault in the project's words: its component, its class or token, and what shows."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from agentic_evals.model.colour import written_like
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Swatch
from agentic_evals.model.tailwind import Utility
from agentic_evals.model.text import shorten
from agentic_evals.model.traces import Trace
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.theme import Theme
from agentic_evals.sources.aspects import ALT_RULES, LABEL_RULES, NAME_RULES
from agentic_evals.sources.palette import (
    colour_of,
    measured_need,
    needs_of,
    passing_classes,
    passing_step,
)
from agentic_evals.sources.spots import Spot
from agentic_evals.sources.styles import selector_of

_NOUNS = {
    "a": "link",
    "img": "image",
    "input": "field",
    "textarea": "field",
    "select": "drop-down list",
    "tr": "row",
    "p": "text",
    "svg": "icon",
    "iframe": "frame",
    "menuitem": "menu item",
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **{same: same for same in ("button", "switch", "tab", "checkbox", "link", "dialog", "slider")},
}
_REPEATED_NAME = re.compile(
    r"[+_]|(index|page|layout|route|template|loading|error|not-found|default|styles?\.module)\."
)
_LONGEST_QUOTE = 32
_OF_THE_PALETTE = "the nearest of the palette that passes"


def thing(trace: Trace, tags: list[Tag]) -> str:
    """Such as "the bell button". Its words come from the source, since the page's may be data."""
    noun = _NOUNS.get(trace.attributes.get("role", "")) or _NOUNS.get(trace.tag, f"<{trace.tag}>")
    named = ("aria-label", "label", "placeholder", "alt", "name", "title")
    is_field = trace.tag in ("select", "textarea")
    said = (
        words
        for tag in tags
        for words in ("" if is_field else _words_of(tag), *map(tag.value, named))
    )
    if words := next((each for each in said if each and any(map(str.isalpha, each))), None):
        return f'the "{shorten(words, _LONGEST_QUOTE)}" {noun}'
    inside = (
        tag.children[0] for tag in tags if len(tag.children) == 1 and noun in ("button", "link")
    )
    icons = (_spaced(tag.value("name") or tag.name) for tag in inside if tag.is_component)
    urls = (urlsplit(tag.value("src") or "") for tag in tags)
    sources = (PurePosixPath(url.path).stem for url in urls if url.scheme not in ("data", "blob"))
    look = next(filter(None, (*icons, trace.icon, *sources)), None)
    return f"the {look} {noun}" if look else f"the {noun}"


def reworded(
    sighting: Sighting, trace: Trace, spot: Spot, uses: list[Tag], theme: Theme
) -> Sighting:
    """`uses` are the tags whose attributes reach the element."""
    place, what = sighting.place, thing(trace, uses[::-1])
    component = (spot.tag or uses[0]).component
    line = f"{_file_name(spot.text.name)}:{spot.source().line}"
    title = f"{sighting.title}: {what} in {component}"
    fix = place.fix.replace(trace.label, f"{what} in {line}", 1).replace(trace.label, what)
    subject, swatch = f"{what[0].upper()}{what[1:]} in {component}", place.swatch
    if place.rule in NAME_RULES:
        title = f"{subject} has no name"
        fix = f"Add an `aria-label` to {what} in {line} that says what it is for."
    elif place.rule in LABEL_RULES:
        title = f"{subject} has no label"
    elif place.rule in ALT_RULES:
        title = f"{subject} has no alternative text"
    elif spot.how in ("class", "style") and swatch:
        title = _title_of_faint(swatch, trace, spot, component)
        fix, swatch = _recolouring(swatch, trace, spot, line, theme) or (fix, swatch)
    elif spot.how in ("class", "style"):
        title, fix = _of_style(sighting, spot, component, line) or (title, fix)
    if trace.related:
        fix = fix.replace(
            trace.related.label, f"its {thing(trace.related, []).removeprefix('the ')}"
        )
    detail = place.detail.replace(trace.label, what)
    changed = sighting.with_place(fix=fix, swatch=swatch, detail=detail[:1].upper() + detail[1:])
    return replace(changed, title=title)


def _title_of_faint(swatch: Swatch, trace: Trace, spot: Spot, component: str) -> str:
    name, where = spot.content.partition(":")[0], " in dark mode" if trace.is_dark else ""
    fault = "gives its text too little contrast" if _is_of_ground(swatch) else "is too faint"
    if spot.how == "style" and name.startswith(("--", "$")):
        return f"`{name}` {fault}{where}"
    named = spot.content if spot.tag or spot.how == "class" else selector_of(spot) or name
    return f"`{named}` {fault} in {component}{where}"


def _recolouring(
    swatch: Swatch, trace: Trace, spot: Spot, line: str, theme: Theme
) -> tuple[str, Swatch] | None:
    """The change that `fix` would make for this place alone, with a swatch of that very colour."""
    is_ground = _is_of_ground(swatch)
    side, change = int(is_ground), f"Change `{spot.content}`"

    def showing(colour: str | None) -> Swatch:
        colour = colour or swatch.fixed[side]
        fixed = (swatch.now[0], colour) if is_ground else (colour, swatch.now[1])
        return swatch.model_copy(update={"fixed": fixed})

    if spot.how == "style":
        name, _, value = (part.strip() for part in spot.content.partition(":"))
        need, classes = measured_need(swatch, trace, is_ground), trace.lineage[0].classes
        if step := passing_step(name, swatch.now[side], [need], classes, theme):
            new = written_like(theme.value(f"var(--color-{step})"), value)
            fix = f"{change} in {line} to `{new}`, which is {step}, {_OF_THE_PALETTE}."
            return fix, showing(theme.colour(f"--color-{step}"))
    elif utility := Utility.read(spot.content):
        needs = needs_of(utility, swatch, trace, theme)
        if better := passing_classes(utility, swatch.now[side], needs, theme):
            seen = Utility.read(better.split()[-1 if trace.is_dark else 0])
            fix = f"{change} to `{better}` in {line}, {_OF_THE_PALETTE}."
            return fix, showing(colour_of(seen, theme, trace.is_dark) if seen else None)
    if is_ground and swatch.now[0] != swatch.fixed[0]:
        # That background passes only with another text, which one line does not give.
        return None
    reaches = f"the nearest shade that reaches {swatch.required:g}:1"
    return f"{change} in {line} to {swatch.fixed[side]}, {reaches}.", swatch


def _is_of_ground(swatch: Swatch) -> bool:
    return swatch.now[1] != swatch.fixed[1]


def _of_style(sighting: Sighting, spot: Spot, component: str, line: str) -> tuple[str, str] | None:
    place, written = sighting.place, f"`{spot.content}`"
    if place.rule == "horizontal-overflow":
        limit = "`max-w-full`" if spot.how == "class" else "`max-width: 100%`"
        title = f"{written} in {component} makes the page scroll sideways"
        return (
            title,
            f"Replace {written} in {line} with a smaller one."
            if "min-w" in written
            else f"Add {limit} beside {written} in {line}.",
        )
    if place.rule == "focus-invisible" and "opacity" in written:
        return (
            f"{written} in {component} hides a control that has the focus",
            f"Undo {written} in {line} on `focus-visible`, as on hover.",
        )
    if place.rule == "focus-invisible":
        return (
            f"{written} in {component} hides the focus",
            f"Remove {written} in {line}, or add a ring on `focus-visible`.",
        )
    return None


def _words_of(tag: Tag) -> str:
    """An ellipsis stands for data only where the words would read oddly without it."""
    return tag.words if tag.phrase.strip("… ") == tag.words.strip("… ") else tag.phrase


def _file_name(path: str) -> str:
    """A name that a framework repeats in many folders tells nothing by itself."""
    name = PurePosixPath(path).name
    return path if _REPEATED_NAME.match(name) else name


def _spaced(name: str) -> str:
    words = re.findall(r"[A-Z]?[a-z]+", name)
    return " ".join(word.lower() for word in words if word.lower() != "icon")
