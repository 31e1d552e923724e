"""The nearest colour of a project's Tailwind palette that passes, in each of its themes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from agentic_evals.model.colour import blended, contrast, difference, luminance
from agentic_evals.model.observations import Swatch
from agentic_evals.model.tailwind import Utility
from agentic_evals.model.traces import Trace
from agentic_evals.project.theme import Theme, colour_in
from agentic_evals.sources.aspects import pose_of

_STEP = re.compile(r"(.+)-\d+")
_FOR_TEXT = re.compile(r"foreground|text|fg\b|ink")
_AS_GOOD = 0.04
"""A token of the project's own is taken over a step that differs from it by no more."""
_LEAST_ALPHA = 0.8
"""A class that thins a token down further makes another colour of it."""
SMOOTHING = 0.1
"""A thin line is drawn a little fainter than it is declared."""


@dataclass(frozen=True)
class Need:
    """In one theme, a colour must stand out from another."""

    is_dark: bool
    against: str
    ratio: float


def measured_need(swatch: Swatch, trace: Trace, is_ground: bool) -> Need:
    against = swatch.now[0] if is_ground else swatch.now[1]
    ratio = swatch.required + (SMOOTHING if swatch.of in ("ring", "edge") else 0)
    return Need(trace.is_dark, against, ratio)


def needs_of(utility: Utility, swatch: Swatch, trace: Trace, theme: Theme) -> list[Need]:
    """What was measured, and what the class meets in the other theme if it applies there too."""
    is_ground = utility.kind == "bg"
    measured = measured_need(swatch, trace, is_ground)
    if utility.is_dark or _has_dark_twin(utility, trace, theme):
        return [measured]
    other = _counterpart("text" if is_ground else "background", swatch, trace, theme)
    return [measured, Need(not trace.is_dark, other or measured.against, measured.ratio)]


def passing_classes(utility: Utility, now: str, needs: list[Need], theme: Theme) -> str | None:
    """What to write in a class's place. `now` is the colour that it was seen to give."""
    light, dark = ([need for need in needs if need.is_dark is each] for each in (False, True))

    def passes(value: str, some: list[Need]) -> bool:
        colours = ((colour_of(utility.valued(value), theme, need.is_dark), need) for need in some)
        return all(c and contrast(c, need.against) >= need.ratio for c, need in colours)

    def nearest(some: list[Need]) -> str | None:
        own = colour_of(utility, theme, some[0].is_dark) or now
        return _nearest(utility, own, some[0], theme, lambda value: passes(value, some))

    is_opaque = not utility.opacity
    if light and dark and theme.has_dark_variant and is_opaque and passes(utility.value, light):
        return (value := nearest(dark)) and f"{utility} {utility.valued(value).in_dark}"
    if value := nearest(light + dark):
        return str(utility.valued(value))
    if not (light and dark and theme.has_dark_variant):
        return None
    stays = not utility.arbitrary and passes(utility.value, dark)
    in_light, in_dark = nearest(light), utility.value if stays else nearest(dark)
    return in_light and in_dark and f"{utility.valued(in_light)} {utility.valued(in_dark).in_dark}"


def passing_step(
    name: str, colour: str, needs: Sequence[Need], classes: Iterable[str], theme: Theme
) -> str | None:
    """The step of Tailwind's palette for a declaration. It passes where classes thin it too."""
    if not theme.is_tailwind:
        return None
    alphas = {
        own.alpha
        for own in filter(None, map(Utility.read, classes))
        if f"var({name})" in theme.light.get(f"--color-{own.value}", "")
    }
    page, against = "#000000" if needs[0].is_dark else "#ffffff", luminance(needs[0].against)
    for step, own in steps_near(colour, theme).items():
        shown = [blended(own, alpha, page) for alpha in {1, *alphas} if alpha >= _LEAST_ALPHA]
        is_alike = (luminance(own) > against) == (luminance(colour) > against)
        if is_alike and all(contrast(c, n.against) >= n.ratio for c in shown for n in needs):
            return step
    return None


def steps_near(colour: str, theme: Theme, named: str = "") -> dict[str, str]:
    """The steps of a class's own hue, or else of the one most like it, the nearest first."""
    steps = {name: own for name, own in theme.palette().items() if _STEP.fullmatch(name)}
    if named not in steps:
        named = min(steps, key=lambda name: difference(steps[name], colour), default="")
    hue = named.rpartition("-")[0]
    alike = (name for name in steps if name.rpartition("-")[0] == hue)
    return {name: steps[name] for name in sorted(alike, key=lambda n: difference(steps[n], colour))}


def colour_of(utility: Utility, theme: Theme, is_dark: bool) -> str | None:
    if utility.arbitrary:
        return colour_in(theme.value(utility.arbitrary, is_dark))
    return theme.colour(f"--color-{utility.value}", is_dark)


def _nearest(
    utility: Utility, colour: str, need: Need, theme: Theme, passes: Callable[[str], bool]
) -> str | None:
    """Turning light text dark would pass, but it is a new design and no correction."""
    palette = theme.palette(need.is_dark)

    def fitting(names: Iterable[str]) -> list[str]:
        is_lighter = luminance(colour) > luminance(need.against)
        alike = (
            n for n in names if (luminance(palette[n]) > luminance(need.against)) == is_lighter
        )
        return list(filter(passes, alike))

    steps = steps_near(colour, theme, utility.value)
    in_this_theme = (n for n in steps if contrast(palette[n], need.against) >= need.ratio)
    ideal = next(in_this_theme, None)
    own = (name for name in palette if f"--color-{name}" in theme.own and _FOR_TEXT.search(name))
    for token in fitting(own) if ideal and utility.kind in ("text", "placeholder") else ():
        if ideal and difference(palette[token], palette[ideal]) <= _AS_GOOD:
            return token
    return next(iter(fitting(steps)), None)


def _has_dark_twin(utility: Utility, trace: Trace, theme: Theme) -> bool:
    holder = next((h for h in trace.lineage if str(utility) in h.classes), trace.lineage[0])
    wanted = sorted(utility.in_dark.variants.split(":"))
    return any(
        other.kind == utility.kind
        and sorted(other.variants.split(":")) == wanted
        and colour_of(other, theme, is_dark=True)
        for other in filter(None, map(Utility.read, holder.classes))
    )


def _counterpart(aspect: str, swatch: Swatch, trace: Trace, theme: Theme) -> str | None:
    """The text or the ground in the theme that was not seen, by the classes and tokens around."""
    is_dark, kind = not trace.is_dark, "bg" if aspect == "background" else "text"
    for holder in trace.lineage:
        own = [u for u in filter(None, map(Utility.read, holder.classes)) if u.kind == kind]
        for variants in ("dark:", "") if is_dark else ("",):
            opaque = (u for u in own if u.variants == variants and not u.opacity)
            if colour := next(filter(None, (colour_of(u, theme, is_dark) for u in opaque)), None):
                return colour
    winner = next(iter(trace.styles.get(pose_of("", swatch), {}).get(aspect, ())), None)
    return theme.colour(winner.name, is_dark) if winner and winner.use else None
