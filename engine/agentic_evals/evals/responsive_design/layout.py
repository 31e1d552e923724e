"""Boxes that collide, spill, are clipped, covered or squeezed, at some range of widths."""

from collections.abc import Iterator

from agentic_evals.browser.probes.layout import LAYOUT, Kind, LayoutFault
from agentic_evals.browser.sweep import said
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule

COVERED = Rule(
    id="content-covered",
    title="Controls or text lie under something else",
    why="People cannot click the control, or read the text, however they scroll.",
    severity="serious",
    test="At some widths, a pointer hits another element all along a control, or a bar at the top "
    "of the window hides what cannot be scrolled out from under it. Drawers are exempt.",
)
COLLIDE = Rule(
    id="boxes-collide",
    title="Elements run into each other",
    why="What lies underneath is hard to read or to hit, and the page looks broken.",
    severity="moderate",
    test="Two elements that are apart at other widths share more than 3 px, and pictures with each "
    "one hidden show that both paint there. Overlaps that a negative margin, a grid cell or a "
    "placed badge asks for are exempt. It is advice if no text or control is involved.",
)
SPILLS = Rule(
    id="content-spills",
    title="Content spills out of its box",
    why="It lands on a background that it was not made for, or on its neighbours.",
    severity="moderate",
    test="What fits a drawn box at other widths paints more than 3 px outside it. Elements that "
    "are placed there on purpose are exempt. It is advice for a picture or an inner box.",
)
CLIPPED = Rule(
    id="control-clipped",
    title="Controls are cut off",
    why="People cannot see what the control does, or do not find it at all.",
    severity="serious",
    test="A box that does not scroll hides 30% or more of a control that is whole at other widths. "
    "Slides, drawers and collapsed panels are exempt. With all of it hidden it is unsure, since "
    "the page may offer it elsewhere.",
)
WRAPS = Rule(
    id="item-wraps-alone",
    title="One item wraps alone from its row",
    why="It looks like a mistake, and is easily missed.",
    severity="minor",
    test="In a navigation, header, footer or toolbar, the last of three or more like controls is "
    "alone on a second line. Always advice.",
)
SQUEEZED = Rule(
    id="content-squeezed",
    title="Content is squeezed too narrow to use",
    why="Text is read a word at a time, and a field hides what is typed in it.",
    severity="moderate",
    test="Text of six lines or more is at most 5em wide, or a text field under 3em, "
    "while it has more room at other widths. Table cells are exempt. Always advice.",
)
SLIVER = Rule(
    id="layout-sliver",
    title="A layout exists for only a few pixels of width",
    why="Two media queries overlap or leave a gap, so people at that width get a mix of layouts.",
    severity="minor",
    test="Beside a media query's width, an element shows or arranges its children in a way that "
    "holds for at most 5 px. Always advice.",
)

_WORDING: dict[Kind, tuple[Rule, str, str]] = {
    "covered": (COVERED, "it lies under {other}", "Keep room for {other}, so that {it} is clear."),
    "collides": (
        COLLIDE,
        "it runs into {other}, by {amount:.0f} px at {width} px",
        "Let {it} and {other} wrap or shrink, or change to the narrower layout sooner.",
    ),
    "spills": (
        SPILLS,
        "it reaches out of {other}, by {amount:.0f} px at {width} px",
        "Let {it} wrap or shrink, or let {other} grow with it.",
    ),
    "clipped": (
        CLIPPED,
        "{other} cuts it off, by {amount:.0f}% at {width} px",
        "Let the content of {other} wrap or scroll, so that {it} stays whole.",
    ),
    "wraps": (
        WRAPS,
        "it is alone on a second line",
        "Tighten the row in {other}, or change to the narrower layout sooner.",
    ),
    "squeezed": (
        SQUEEZED,
        "it is only a few letters wide",
        "Give {it} a min-width, and let its row wrap or stack.",
    ),
    "sliver": (
        SLIVER,
        "it is laid out as at no other width",
        "Make the media queries of {it} meet exactly, as (width < N) and (width >= N) do.",
    ),
}


@measured(
    agent="responsive-design",
    needs=[LAYOUT],
    rules=[rule for rule, _, _ in _WORDING.values()],
    depth=Depth.DEEP,
    viewports="widest",
    _in_states=False,
)
def layout(view: View) -> Iterator[Observation]:
    """Boxes that collide, spill, or are clipped, covered or squeezed, from 320 to 1440 px."""
    told: list[LayoutFault] = []
    # One cause often shows in several ways, and in everything that an element holds.
    for fault in sorted(view[LAYOUT], key=_rank):
        if not any(_repeats(fault, earlier) for earlier in told):
            told.append(fault)
            yield _observation(fault)


def _is_violation(fault: LayoutFault) -> bool:
    is_of_content = fault.content in ("text", "control")
    return is_of_content and fault.kind in ("covered", "collides", "spills", "clipped")


def _rank(fault: LayoutFault) -> tuple[bool, int, int]:
    depth = sum(1 for _ in fault.element.ancestors())
    return not _is_violation(fault), list(_WORDING).index(fault.kind), depth


def _repeats(fault: LayoutFault, earlier: LayoutFault) -> bool:
    is_at_once = any(
        ours.first <= theirs.last and theirs.first <= ours.last
        for ours in fault.spans
        for theirs in earlier.spans
    )
    is_mirrored = _are_nested(fault.element, earlier.other) and fault.kind == "collides"
    is_mirrored &= _are_nested(fault.other, earlier.element)
    is_same = fault.element is earlier.element and fault.kind == earlier.kind
    return is_same or (is_at_once and (_are_nested(fault.element, earlier.element) or is_mirrored))


def _are_nested(first: Element, second: Element) -> bool:
    return first is second or first in second.ancestors() or second in first.ancestors()


def _observation(fault: LayoutFault) -> Observation:
    rule, what, fix = _WORDING[fault.kind]
    other = "its own box" if fault.other is fault.element else fault.other.label
    words = {"it": fault.element.label, "other": other}
    what = what.format(**words, amount=fault.amount, width=fault.width)
    is_hidden = fault.kind == "clipped" and fault.amount >= 100
    return Observation(
        rule=rule,
        element=fault.element,
        verdict="unsure" if is_hidden else "violation" if _is_violation(fault) else "advice",
        picture=fault.picture,
        steps=f"Resize the window to {fault.width} px.",
        detail=f"{said(fault.spans)} {what}.",
        fix=fix.format(**words),
    )
