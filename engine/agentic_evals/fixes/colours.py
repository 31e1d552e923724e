"""The nearest colour that passes. Near colours become one, so that a palette stays a palette."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from agentic_evals.fixes.class_colours import ClassColours
from agentic_evals.fixes.drafting import CannotFix, Case, Draft
from agentic_evals.model.appearance import Appearance
from agentic_evals.model.colour import (
    contrast,
    difference,
    distance,
    from_css,
    luminance,
    nearest_passing,
    read_css,
    shown_ratio,
    written_like,
)
from agentic_evals.model.traces import Cascade, Declaration, Pose
from agentic_evals.project.theme import colour_in
from agentic_evals.sources.aspects import aspects_of, pose_of
from agentic_evals.sources.palette import SMOOTHING, Need, passing_step
from agentic_evals.sources.spots import Spot
from agentic_evals.sources.styles import value_of

_TOKEN = re.compile(r"url\([^)]*\)|#\w+|[\w-]+\((?:[^()]|\([^()]*\))*\)|[$@]?[\w-]+")
_OPPOSITE = {"text": "background", "background": "text"}
_SAME = 4
_ONE_COLOUR = 10
_NEAR_TOKEN = 0.06
_SHARED = "{} differs from the review's shade, so that near colours stay one."
_OWN_TOKEN = "{} takes the place of the review's shade, since the project has it and it passes."
_TOKEN_STAYS = "{} stays as it is, since a change would harm other elements that use it."


@dataclass(frozen=True)
class _Demand:
    """A declaration whose colour must stand out from another."""

    case: Case
    declaration: Declaration
    colour: str
    against: str
    ratio: float

    @property
    def key(self) -> tuple[object, ...]:
        """The same on every page that has the declaration."""
        own = self.declaration
        return own.selector, own.name, own.value, own.line, own.column, self.is_light

    @property
    def is_light(self) -> bool:
        return self._is_lighter(self.colour)

    @property
    def nearest(self) -> str | None:
        """Turning light text dark would pass, but it is a new design and no correction."""
        found = nearest_passing(self.colour, self.against, self.ratio)
        return found if found and self._is_lighter(found) == self.is_light else None

    def _is_lighter(self, colour: str) -> bool:
        return luminance(colour) > luminance(self.against)


class Palette:
    def __init__(self, cases: Sequence[Case], appearances: Sequence[Appearance]) -> None:
        """Of all the findings that are being fixed, and all the views that were seen."""
        self._appearances = appearances
        self._gains = cache(self._all_gain)
        cases = [case for case in cases if case.place.swatch]
        by_class = [case for case in cases if self._is_by_class(case)]
        self._classes = ClassColours(by_class)
        demands: dict[object, list[_Demand]] = defaultdict(list)
        for case in (case for case in cases if not self._is_by_class(case)):
            with suppress(CannotFix):
                for demand in self._narrowest(case):
                    demands[demand.key].append(demand)
        needs = {key: max(own, key=_strength) for key, own in demands.items()}
        self._new: dict[object, str] = {}
        self._shared: set[object] = set()
        chosen: list[tuple[str, bool]] = []
        for key, demand in sorted(needs.items(), key=lambda item: -_strength(item[1])):
            colour = demand.nearest or demand.colour
            near = (c for c, is_light in chosen if is_light == demand.is_light)
            alike = next((each for each in near if distance(each, colour) <= _ONE_COLOUR), None)
            new = alike or _in_use(colour, demands[key]) or colour
            self._new[key] = _step_for(demands[key]) or new
            if self._new[key] != (_step_for([demand]) or colour):
                self._shared.add(key)
            chosen.append((new, demand.is_light))
        changed = {needs[key].declaration.name: new for key, new in self._new.items()}
        self._tokens = {
            key: _token_for(own, self._new[key], changed) for key, own in demands.items()
        }

    def fix(self, case: Case, draft: Draft) -> None:
        with suppress(CannotFix):
            first = _demands(case)[0]
            if case.finder.is_own_token(first.declaration) and not self._may_change_token(first):
                draft.notes[_TOKEN_STAYS.format(first.declaration.name)] = None
        if self._is_by_class(case):
            return self._classes.fix(case, draft)
        demands = self._narrowest(case)
        if why := self._why_another(demands[0]):
            draft.notes[why] = None
        for demand in demands:
            token = self._tokens[demand.key]
            written, new = token or (self._new[demand.key],) * 2
            ratios = [
                shown_ratio(each, demand.against) for each in (demand.colour, from_css(new) or new)
            ]
            draft.declaration(case, demand.declaration, partial(_recoloured, written), ratios)
        return None

    def _why_another(self, demand: _Demand) -> str | None:
        """A review names a colour for one place, and knows nothing of the other fixes."""
        if token := self._tokens[demand.key]:
            return _OWN_TOKEN.format(token[0])
        new = self._new[demand.key]
        return _SHARED.format(new) if demand.key in self._shared else None

    def _is_by_class(self, case: Case) -> bool:
        with suppress(CannotFix):
            if self._may_change_token(_demands(case)[0]):
                return False
        return ClassColours.applies_to(case)

    def _narrowest(self, case: Case) -> list[_Demand]:
        """Where a token must stay as it is, the declaration that uses it changes."""
        return [
            replace(demand, declaration=demand.declaration.use)
            if demand.declaration.use and not self._may_change_token(demand)
            else demand
            for demand in _demands(case)
        ]

    def _may_change_token(self, demand: _Demand) -> bool:
        case, swatch = demand.case, demand.case.place.swatch
        if not (swatch and case.finder.is_own_token(demand.declaration) and demand.nearest):
            return False
        return self._gains(demand.colour, demand.nearest, case.trace.is_dark, swatch.of == "edge")

    def _all_gain(self, old: str, new: str, is_dark: bool, is_edge: bool) -> bool:
        """No text that has the colour or stands on it gets fainter. Only fields need firm edges."""
        views = (view for view in self._appearances if view.is_dark == is_dark)
        for look in (look for view in views for look in view.looks.values()):
            if is_edge and old in (look.border, look.background) and not look.is_field:
                return False
            other = {look.text: look.ground, look.ground: look.text}.get(old)
            if other and contrast(new, other) < contrast(old, other):
                return False
        return True


def _token_for(
    demands: Sequence[_Demand], colour: str, changed: Mapping[str, str]
) -> tuple[str, str] | None:
    """One of the project's variables that is as good as a colour, with its value once patched."""
    first = demands[0]
    theme, wanted = first.case.finder.theme, from_css(colour) or colour
    if first.declaration.use or not first.case.trace.call_sites or theme.is_tailwind:
        return None
    # One that changes with the theme would need a ground that does so too.
    names = (name for name in theme.tokens_for(first.declaration.name) if name not in theme.dark)
    values = {
        name: from_css(changed[name]) if name in changed else theme.colour(name) for name in names
    }
    gaps = {
        (f"var({name})", own): difference(own, wanted)
        for name, own in values.items()
        if own and all(contrast(own, demand.against) >= demand.ratio for demand in demands)
    }
    best = min(gaps, key=gaps.__getitem__, default=None)
    return best if best and gaps[best] <= _NEAR_TOKEN else None


def _step_for(demands: Sequence[_Demand]) -> str | None:
    """The value of a step of Tailwind's palette."""
    first = demands[0]
    theme = first.case.finder.theme
    needs = [Need(first.case.trace.is_dark, demand.against, demand.ratio) for demand in demands]
    classes = (name for demand in demands for name in demand.case.trace.lineage[0].classes)
    step = passing_step(first.declaration.name, first.colour, needs, classes, theme)
    return step and theme.value(f"var(--color-{step})")


def _strength(demand: _Demand) -> float:
    """How light a light colour has to be, or how dark a dark one."""
    return luminance(demand.nearest or demand.colour) * (1 if demand.is_light else -1)


def _in_use(colour: str, demands: Sequence[_Demand]) -> str | None:
    """A colour of the same style sheet that nobody could tell from it, and that passes too."""
    case = demands[0].case
    spot = next(filter(None, case.finder.declaration(demands[0].declaration, case.trace)), None)
    used = Counter(re.findall(r"#[\da-f]{6}\b", spot.text.content.lower() if spot else ""))
    near = (each for each, _ in used.most_common() if distance(each, colour) <= _ONE_COLOUR)
    return next((c for c in near if all(contrast(c, d.against) >= d.ratio for d in demands)), None)


def _demands(case: Case) -> list[_Demand]:
    swatch, rule = case.place.swatch, case.place.rule
    assert swatch
    cascade = case.trace.styles.get(pose_of(rule, swatch), {})
    aspects, is_line = aspects_of(rule, swatch), swatch.of in ("ring", "edge")
    for aspect in aspects if is_line else (*aspects, _OPPOSITE[aspects[0]]):
        colour, against = swatch.now[::-1] if aspect == "background" else swatch.now
        if not (winner := _winner(cascade, aspect)) or not _stretch(winner.name, winner.value):
            continue
        declared = _opaque(winner)
        demand = _Demand(
            case, winner, colour, against, swatch.required + (SMOOTHING if is_line else 0)
        )
        is_shown_as_declared = not declared or distance(declared, colour) <= _SAME
        # See-through text takes its colour from the background, so that is no fixed target.
        text = _winner(cascade, "text")
        is_moving = aspect == "background" and text and not _opaque(text)
        if is_shown_as_declared and not is_moving and demand.nearest:
            demand = replace(demand, colour=declared or colour)
            return [demand, *([] if is_line else _following(demand, aspect, cascade))]
    raise CannotFix(f"No one declared colour makes {case.place.where} pass.")


def _following(demand: _Demand, aspect: str, at_rest: Cascade) -> Iterator[_Demand]:
    """What has to go with it: a border of the same colour, and its colours on hover and focus."""
    edge = _winner(at_rest, "edge")
    is_alike = edge and (edge.selector, _opaque(edge)) == (
        demand.declaration.selector,
        demand.colour,
    )
    if edge and is_alike and aspect == "background":
        yield replace(demand, declaration=edge)
    poses: tuple[Pose, ...] = ("hover", "focus") if "rest" in demand.case.trace.styles else ()
    for cascade in filter(None, map(demand.case.trace.styles.get, poses)):
        own, other = _winner(cascade, aspect), _winner(cascade, _OPPOSITE[aspect])
        is_still = other == _winner(at_rest, _OPPOSITE[aspect])
        colour, against = (
            own and _opaque(own),
            demand.against if is_still else other and _opaque(other),
        )
        if own and colour and against and contrast(colour, against) < demand.ratio:
            # It stays as much stronger than the colour at rest as it was.
            step = contrast(colour, against) / contrast(demand.colour, demand.against)
            ratio = demand.ratio * (max(1, step) if colour != demand.colour else 1)
            if (more := _Demand(demand.case, own, colour, against, ratio)).nearest:
                yield more


def _winner(cascade: Cascade, aspect: str) -> Declaration | None:
    return next(iter(cascade.get(aspect, ())), None)


def _stretch(name: str, value: str) -> tuple[int, int] | None:
    """Where in a value its one colour is, however that is written."""
    if colour_in(value):
        return 0, len(value)
    tokens = list(_TOKEN.finditer(value))
    colours = [token for token in tokens if read_css(token[0]) or re.match(r"[$@]|var\(", token[0])]
    if len(colours) == 1:
        return colours[0].span()
    is_only_a_colour = name.endswith("color") or name[0] in "-$@"
    return (0, len(value)) if is_only_a_colour and len(tokens) == 1 else None


def _opaque(declaration: Declaration) -> str | None:
    # Tailwind 3 gives each colour an opacity, which is 1 unless another class sets it.
    value = re.sub(r"\s*/\s*var\(--tw-[^()]*\)", "", declaration.value)
    stretch = _stretch(declaration.name, value)
    return colour_in(value[slice(*stretch)]) if stretch else None


def _recoloured(colour: str, spot: Spot) -> str:
    name, value = spot.content.partition(":")[0].strip(), value_of(spot)
    if not (stretch := _stretch(name, value)):
        return spot.content
    at = spot.content.index(value, len(name))
    new = colour if colour.startswith("var(") else written_like(colour, value[slice(*stretch)])
    return spot.content[: at + stretch[0]] + new + spot.content[at + stretch[1] :]
