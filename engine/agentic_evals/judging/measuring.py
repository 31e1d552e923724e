"""Taking one measurement of a view, and saying whether it bears out the value that is claimed.

A claim can often be read in several ways. It holds if any reading does, and fails only if all do.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from agentic_evals.judging.elements import is_icon, kind_named, of_kind, plain, saying
from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.model.colour import (
    alpha_of,
    contrast,
    could_be_called,
    distance,
    from_css,
    required_contrast,
)
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import is_field
from agentic_evals.model.measurements import Measure
from agentic_evals.model.semantics import is_control, is_heading
from agentic_evals.model.terms import Box
from agentic_evals.model.text import count, some_of
from agentic_evals.model.visibility import clips, scrolls

FAINT = "low"
"""As a contrast: less than WCAG AA asks of that text."""

_NEAR_COLOUR = 24
"""In any channel. A colour that is read off a screenshot is never exact."""
_SAME_COLOUR = 4
_MAX_TEXTS = 200
_MAX_NEIGHBOURS = 12
_SLACK = 2
_TOLERANCES = {
    "width": (2, 0.1),
    "height": (2, 0.1),
    "font-size": (1, 0),
    "gap": (2, 0.15),
    "contrast": (0.2, 0.1),
    "count": (0, 0),
}
"""The least, and as a share of the measured value."""
_NUMBER = re.compile(r"(\D*?)(\d+(?:\.\d+)?)[ -]?(?:px|pixels?|(?::|to) ?1)?")
_BOUNDS = (
    (r"<=|≤|at most|up to", operator.le),
    (r">=|≥|at least", operator.ge),
    (r"<|under|below|less|fewer", operator.lt),
    (r">|over|above|more", operator.gt),
)
_EDGES: dict[str, Callable[[Box], float]] = {
    "left": lambda box: box.x,
    "right": lambda box: box.right,
    "top": lambda box: box.y,
    "bottom": lambda box: box.bottom,
    "centre": lambda box: box.x + box.width / 2,
    "middle": lambda box: box.y + box.height / 2,
}


class Reading(NamedTuple):
    holds: bool | None
    """None if it could not be measured."""
    seen: str = ""


@dataclass(frozen=True)
class Subject:
    view: JudgeView
    element: Element
    other: Element | None = None
    is_of_icon: bool = False
    """The claim speaks of an icon, which may be a part of the element."""
    in_parts: bool = False
    """A size may be that of anything within the element."""


def either(readings: Iterable[Reading]) -> Reading:
    listed = list(readings)
    if held := next((reading for reading in listed if reading.holds), None):
        return held
    is_refuted = bool(listed) and all(reading.holds is False for reading in listed)
    return Reading(False if is_refuted else None, some_of(filter(None, (r.seen for r in listed))))


def as_claimed(value: str, read: Callable[[str], Iterable[Reading]]) -> Reading:
    """`read` is given the value without a leading "not", and in lower case."""
    value = " ".join(value.lower().replace("center", "centre").split())
    denial = re.match(r"(?:not|no)[ -]", value)
    readings = read(value[denial.end() :] if denial else value)
    if denial:
        readings = (r if r.holds is None else r._replace(holds=not r.holds) for r in readings)
    return either(readings)


def measure(of: Measure, value: str, subject: Subject) -> Reading:
    """Of one element that can be seen."""
    read = _READERS.get(of)
    return as_claimed(value, lambda claimed: read(of, claimed, subject) if read else ())


def presence(value: str, is_there: Iterable[bool | None], seen: str = "") -> Reading:
    def read(claimed: str) -> Iterator[Reading]:
        is_absence = claimed in ("absent", "missing", "hidden")
        for found in is_there if is_absence or claimed in ("present", "visible") else ():
            said = seen or ("that it is there" if found else "that it is not there")
            yield Reading(None) if found is None else Reading(found != is_absence, said)

    return as_claimed(value, read)


def among(of: Measure, value: str, target: str, subject: Subject) -> Reading:
    """Of whatever in an element is of a kind, or has some words."""
    view, scope = subject.view, subject.element
    if kind := kind_named(target):
        groups = of_kind(kind, view, scope)
        is_there: list[bool | None] = [bool(group) for group in groups]
    elif not plain(target):
        return Reading(None)
    else:
        exact, loose = saying(target, view, scope)
        groups = [exact, loose] if exact or loose else [[]]
        # Words in a sentence or in an attribute show that they are there, but no more than that.
        is_denied = presence(value, [True]).holds is False
        # Nor is a thing missing if it stands just outside the region that was cited.
        is_near = loose or saying(target, view, view.dom.body)[0]
        is_there = [None if is_denied and is_near and not exact else bool(loose)]
    if of == "presence":
        return presence(value, is_there, count(len(groups[0]), kind) if kind else "")
    if of == "count":
        noun = kind or "such element"
        return as_claimed(
            value,
            lambda claimed: (
                Reading(_agrees(of, claimed, len(group)), count(len(group), noun))
                for group in groups
            ),
        )
    parts = dict.fromkeys(part for group in groups for part in group[:_MAX_TEXTS])
    return either(measure(of, value, replace(subject, element=part)) for part in parts)


def _agrees(of: Measure, claimed: str, measured: float) -> bool | None:
    """None if the claim is in no form that can be compared."""
    if not (number := _NUMBER.fullmatch(claimed)):
        return None
    for words, compare in _BOUNDS:
        if re.match(words, number[1]):
            return bool(compare(measured, float(number[2])))
    least, share = _TOLERANCES[of]
    return abs(float(number[2]) - measured) <= max(least, measured * share)


def _texts(view: JudgeView, element: Element) -> list[Element]:
    return [
        part
        for part in view.within(element)
        if (part.own_text or is_field(part) or (is_control(part) and part.text))
        if view.is_visible(part)
    ]


def _icons(subject: Subject) -> list[Element]:
    """Those that the claim may be about."""
    view, element = subject.view, subject.element
    is_meant = subject.is_of_icon or not _texts(view, element)
    return [part for part in view.within(element) if is_icon(part)] if is_meant else []


def _sizes(of: Measure, subject: Subject) -> list[float]:
    view, element, icons = subject.view, subject.element, _icons(subject)
    if of == "font-size":
        sizes = [part.pixels("font-size") for part in (*_texts(view, element), *icons)]
        return sizes + [icon.box.height for icon in icons]
    boxes = [part.box for part in (view.within(element) if subject.in_parts else [element])]
    boxes += [box for icon in icons for box in (icon.box, view.ink_of(icon)) if box]
    # A paragraph's box fills its line, however short its words are.
    if of == "width" and element.own_text and not is_control(element):
        boxes += filter(None, [view.ink_of(element)])
    return [getattr(box, of) for box in boxes]


def _size(of: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    sizes, other = _sizes(of, subject), subject.other
    if other and claimed in ("smaller", "same", "larger"):
        others = _sizes(of, Subject(subject.view, other))
        slack = 0.5 if of == "font-size" else _SLACK
        for own, theirs in ((own, theirs) for own in set(sizes) for theirs in set(others)):
            order = "same" if abs(own - theirs) <= slack else ("smaller", "larger")[own > theirs]
            yield Reading(order == claimed, f"{own:.0f} px against {theirs:.0f} px")
        return
    for size in sizes:
        yield Reading(
            _agrees(of, claimed, size), f"{size:.3g} px" if size < 20 else f"{size:.0f} px"
        )


def _gap(of: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    """With no other element, a gap to a neighbour or among its parts may be the one meant."""
    view, element = subject.view, subject.element
    pairs = [(element, subject.other)] if subject.other else _neighbours(view, element)
    for one, other in pairs:
        for own, theirs in ((one.box, other.box), (view.ink_of(one), view.ink_of(other))):
            if own and theirs:
                gaps = (theirs.x - own.right, own.x - theirs.right)
                gap = max(0, *gaps, theirs.y - own.bottom, own.y - theirs.bottom)
                yield Reading(_agrees(of, claimed, gap), f"{gap:.0f} px")
    if not subject.other:
        yield Reading(None)


def _neighbours(view: JudgeView, element: Element) -> list[tuple[Element, Element]]:
    listed = [part for part in view.within(view.dom.body) if is_control(part) or part.own_text]
    listed = [part for part in listed if view.is_visible(part)]
    own = {element, *element.descendants()}
    in_order = (pair for pair in pairwise(listed) if not own.isdisjoint(pair))
    return [(a, b) for a, b in in_order if a not in b.ancestors()][:_MAX_NEIGHBOURS]


def _colours(of: Measure, subject: Subject) -> list[str | None]:
    """None for each that cannot be told, as over a picture."""
    view, element = subject.view, subject.element
    texts = _texts(view, element)
    pairs = [view.colours_of(text) for text in texts[:_MAX_TEXTS]]
    unread: list[str | None] = [None] if len(texts) > _MAX_TEXTS else []
    if of == "text-colour":
        drawn = [from_css(part.style.get("color", "")) for part in (*texts, *_icons(subject))]
        # A placeholder and a picture have colours that their element's style does not tell.
        if any(is_field(part) or part.tag in ("svg", "img") for part in (*texts, *_icons(subject))):
            unread = [None]
        return [*(pair[0] for pair in pairs if pair), *drawn, *unread]
    painted = [from_css(part.style.get("background-color", "")) for part in view.within(element)]
    behind = [pair[1] if pair else None for pair in pairs]
    has_picture = element.style.get("background-image", "none") != "none"
    return [*filter(None, painted), *behind, *unread, *([None] if has_picture else [])]


def _colour(of: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    colours = dict.fromkeys(_colours(of, subject))
    if subject.other and claimed in ("same", "different"):
        for theirs in dict.fromkeys(_colours(of, Subject(subject.view, subject.other))):
            for own in colours:
                gap = distance(own, theirs) if own and theirs else None
                is_open = gap is None or (claimed == "same" and _SAME_COLOUR < gap <= _NEAR_COLOUR)
                holds = None if is_open else ((gap or 0) <= _SAME_COLOUR) == (claimed == "same")
                yield Reading(holds, "" if gap is None else f"{own} against {theirs}")
        return
    exact = None if claimed.replace(" ", "").isalpha() else from_css(claimed)
    for colour in colours:
        if not colour:
            yield Reading(None)
        elif exact:
            yield Reading(distance(exact, colour) <= _NEAR_COLOUR, colour)
        else:
            yield Reading(could_be_called(colour, claimed), colour)


def _contrast(of: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    view = subject.view
    texts = _texts(view, subject.element)
    for text in texts[:_MAX_TEXTS]:
        if (pair := view.colours_of(text)) and not is_field(text):
            ratio = contrast(*pair)
            is_faint = ratio < required_contrast(text)
            holds = is_faint if claimed == FAINT else _agrees(of, claimed, ratio)
            yield Reading(holds, f"{ratio:.3g}:1")
        else:
            yield Reading(None)
    if len(texts) > _MAX_TEXTS or _icons(subject):
        yield Reading(None)


def _position(_: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    view, element, other = subject.view, subject.element, subject.other
    box, claimed = element.box, re.sub(r"( the)? ", "-", claimed).removesuffix("-of")
    seen = _placed(box)
    if other:
        theirs = other.box
        gaps = {
            "above": (theirs.y - box.bottom, theirs.y - box.y),
            "below": (box.y - theirs.bottom, box.y - theirs.y),
            "left": (theirs.x - box.right, theirs.x - box.x),
            "right": (box.x - theirs.right, box.x - theirs.x),
        }
        seen = f"{seen} against {_placed(theirs)}"
        if claimed in gaps:
            clear, lead = gaps[claimed]
            yield Reading(True if clear >= -_SLACK else None if lead > _SLACK else False, seen)
        elif claimed.startswith("overlap"):
            parts = (part.box for part in view.within(element))
            yield Reading(any(part.grown(-1).overlaps(theirs) for part in parts), seen)
    elif claimed in ("below-fold", "above-fold"):
        is_below = (
            True
            if box.y >= view.window.height
            else None
            if box.bottom > view.window.height
            else False
        )
        holds = is_below if claimed == "below-fold" or is_below is None else not is_below
        yield Reading(holds, f"{seen} in a window of {view.viewport}")
    elif claimed in ("off-screen", "offscreen", "cut-off"):
        holds = _is_cut(view, element, claimed == "cut-off")
        yield Reading(holds, f"{seen} in a window of {view.viewport}")


def _is_cut(view: JudgeView, element: Element, by_any_edge: bool) -> bool | None:
    parts = [part for part in view.within(element) if part.box.width > _SLACK]
    panes = [outer for outer in element.containers() if outer.tag not in ("html", "body")]
    frames = [Box(0, 0, view.dom.width, 0), *(pane.box for pane in panes if clips(pane, "x"))]
    frames += [element.box] if clips(element, "x") else []
    for part in parts:
        is_shortened = clips(part, "x") and part.scroll_width > part.box.width + _SLACK
        if is_shortened or any(
            part.box.right > frame.right + _SLACK or part.box.x < frame.x - _SLACK
            for frame in frames
        ):
            return True
    hiding = (pane.box for pane in panes if clips(pane, "y") and not scrolls(pane, "y"))
    box = element.box
    if by_any_edge and any(box.bottom > p.bottom + _SLACK or box.y < p.y - _SLACK for p in hiding):
        return True
    # What it hides of its own text, and how much of a placeholder fits, is not captured.
    is_open = by_any_edge and any(clips(part, "y") or is_field(part) for part in parts)
    return None if is_open or element.box.bottom > view.window.height else False


def _alignment(_: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    view, element = subject.view, subject.element
    other = subject.other or element.parent
    if not (other and (edge := _EDGES.get(claimed.removesuffix("d")))):
        return
    own_ink = view.ink_of(element)
    their_ink = view.ink_of(other) if subject.other else other.box
    if not (own_ink and their_ink):
        gap = abs(edge(element.box) - edge(other.box))
        yield Reading(gap <= _SLACK if not element.own_text else None, f"{gap:.0f} px apart")
        return
    # A box may fill its line while its words stand elsewhere, and the eye goes by the words.
    gap = abs(edge(own_ink) - edge(their_ink))
    yield Reading(gap <= _SLACK, f"{gap:.0f} px apart")
    box_gap = abs(edge(element.box) - edge(other.box))
    is_drawn = alpha_of(element.style.get("background-color", "")) > 0 or not element.own_text
    if (box_gap <= _SLACK) != (gap <= _SLACK):
        yield Reading(box_gap <= _SLACK if is_drawn else None, f"{box_gap:.0f} px apart")


def _role(_: Measure, claimed: str, subject: Subject) -> Iterator[Reading]:
    element = subject.element
    has_role = is_control(element) or is_heading(element)
    seen = f"a <{element.tag}> with {f'the role {element.role}' if element.role else 'no role'}"
    claimed = claimed.removeprefix("a ").strip("<>")
    if claimed in ("none", "text"):
        yield Reading(not has_role, seen)
    elif claimed in (element.role, element.tag):
        yield Reading(True, seen)
    elif claimed in ("link", "button", "heading", "checkbox", "tab", "div", "span"):
        yield Reading(False, seen)


def _placed(box: Box) -> str:
    return f"{box.width:.0f}x{box.height:.0f} at {box.x:.0f},{box.y:.0f}"


_READERS: dict[Measure, Callable[[Measure, str, Subject], Iterator[Reading]]] = {
    "width": _size,
    "height": _size,
    "font-size": _size,
    "gap": _gap,
    "text-colour": _colour,
    "background-colour": _colour,
    "contrast": _contrast,
    "position": _position,
    "alignment": _alignment,
    "role": _role,
}
