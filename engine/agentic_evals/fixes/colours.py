"""The nearest colour that passes. Near colours become one, so that a palette stays a palette."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from agentic_evals.fixes.drafting import CannotFix, Case, Draft
from agentic_evals.model.colour import (
    contrast,
    distance,
    from_css,
    luminance,
    nearest_passing,
    read_css,
    shown_ratio,
)
from agentic_evals.model.traces import Cascade, Declaration, Pose
from agentic_evals.sources.aspects import aspects_of, pose_of
from agentic_evals.sources.spots import Spot
from agentic_evals.sources.styles import value_of

_TOKEN = re.compile(r"url\([^)]*\)|#\w+|[\w-]+\((?:[^()]|\([^()]*\))*\)|[$@]?[\w-]+")
_OPPOSITE = {"text": "background", "background": "text"}
_SAME = 4
_ONE_COLOUR = 10
_SMOOTHING = 0.1
"""A thin line is drawn a little fainter than it is declared."""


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
    def __init__(self, cases: Sequence[Case]) -> None:
        """Of all the findings that are being fixed."""
        demands: dict[object, list[_Demand]] = defaultdict(list)
        for case in (case for case in cases if case.place.swatch):
            with suppress(CannotFix):
                for demand in _demands(case):
                    demands[demand.key].append(demand)
        needs = {key: max(own, key=_strength) for key, own in demands.items()}
        self._new: dict[object, str] = {}
        chosen: list[tuple[str, bool]] = []
        for key, demand in sorted(needs.items(), key=lambda item: -_strength(item[1])):
            colour = demand.nearest or demand.colour
            near = (c for c, is_light in chosen if is_light == demand.is_light)
            alike = next((each for each in near if distance(each, colour) <= _ONE_COLOUR), None)
            self._new[key] = alike or _in_use(colour, demands[key]) or colour
            chosen.append((self._new[key], demand.is_light))

    def fix(self, case: Case, draft: Draft) -> None:
        for demand in _demands(case):
            new = self._new[demand.key]
            ratios = [shown_ratio(each, demand.against) for each in (demand.colour, new)]
            draft.declaration(case, demand.declaration, partial(_recoloured, new), ratios)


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
            case, winner, colour, against, swatch.required + ((_SMOOTHING) if is_line else 0)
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
    tokens = list(_TOKEN.finditer(value))
    colours = [token for token in tokens if read_css(token[0]) or token[0][0] in "$@"]
    if len(colours) == 1:
        return colours[0].span()
    is_only_a_colour = name.endswith("color") or name[0] in "-$@"
    return (0, len(value)) if is_only_a_colour and len(tokens) == 1 else None


def _opaque(declaration: Declaration) -> str | None:
    stretch = _stretch(declaration.name, declaration.value)
    return from_css(declaration.value[slice(*stretch)]) if stretch else None


def _recoloured(colour: str, spot: Spot) -> str:
    name, value = spot.content.partition(":")[0].strip(), value_of(spot)
    if not (stretch := _stretch(name, value)):
        return spot.content
    at = spot.content.index(value, len(name))
    is_upper = re.fullmatch(r"#[\dA-F]*[A-F][\dA-F]*", value[slice(*stretch)])
    new = colour.upper() if is_upper else colour
    return spot.content[: at + stretch[0]] + new + spot.content[at + stretch[1] :]
