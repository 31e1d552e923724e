"""Controls that only a pointer can work, that act too early, or that do not say what they are."""

from collections.abc import Iterator

from agentic_evals.browser.probes.controls import CONTROLS, Control, Draggable
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule

POINTER_ONLY = Rule(
    id="pointer-only",
    title="Controls work only with a pointer",
    why="People who use a keyboard, a switch or a screen reader cannot do what the control does.",
    severity="critical",
    wcag=("2.1.1",),
    test="A click has an effect, but Tab does not reach it, or neither Enter nor Space works it. "
    "In tab lists, menus and sliders the arrows are tried. Whatever holds a real control, or has "
    "one of its name or beside it that does the same, is exempt. One that seems to delete or "
    "sign out is never tried, and is unsure.",
)
NO_ROLE = Rule(
    id="control-role-missing",
    title="Controls are not announced as controls",
    why="A screen reader reads them as plain text, so people do not know that they can be used.",
    severity="serious",
    wcag=("4.1.2",),
    test="Tab reaches it and a key works it, but it is no native control and has no role.",
)
IGNORES_SPACE = Rule(
    id="ignores-space",
    title="Custom controls ignore Space",
    why="People expect Space to work a button or a checkbox, and here it scrolls the page.",
    severity="moderate",
    wcag=("2.1.1",),
    test="A button, checkbox or switch role answers Enter but not Space. Always advice, since "
    "WCAG asks only that some key works.",
)
ON_DOWN = Rule(
    id="acts-on-pointer-down",
    title="Controls act as soon as they are pressed",
    why="People with a tremor cannot take back a press by sliding away before they let go.",
    severity="moderate",
    wcag=("2.5.2",),
    test="The press alone navigates or changes the page's words, and letting go elsewhere does "
    "not undo that. Menus, tabs and sliders are exempt.",
)
DRAG_ONLY = Rule(
    id="drag-only",
    title="Items can be moved only by dragging",
    why="People who cannot hold a button down while they move a pointer cannot move them.",
    severity="serious",
    effort="medium",
    wcag=("2.5.7",),
    level="AA",
    test="A draggable item holds no control and takes no click. With other controls in its "
    "section, which may do the same, it is unsure.",
)

_BY_KEYBOARD = "Click it, then try to do the same by keyboard."
_RESIZING = ("col-resize", "row-resize", "ew-resize", "ns-resize")


@measured(
    agent="accessibility",
    needs=[CONTROLS],
    rules=[POINTER_ONLY, NO_ROLE, IGNORES_SPACE, ON_DOWN, DRAG_ONLY],
    depth=Depth.FULL,
    viewports="ends",
)
def controls(view: View) -> Iterator[Observation]:
    """Controls that need a pointer, by clicking and pressing them."""
    evidence = view[CONTROLS]
    for control in evidence.suspects:
        yield from _faults(control, evidence.is_restless)
    for item in evidence.beyond_arrows:
        yield Observation(
            rule=POINTER_ONLY,
            element=item,
            verdict="unsure" if evidence.is_restless else "violation",
            cause="the arrows do nothing",
            steps=_BY_KEYBOARD,
            detail="A pointer works it, but neither Tab nor the arrows do.",
            fix=f"Let Tab enter the widget of {item.label}, and the arrows move within it.",
        )
    yield from map(_drag_only, evidence.draggables)


def _faults(control: Control, is_restless: bool) -> Iterator[Observation]:
    element, works_by = control.element, control.works_by
    if works_by == ("click",) or (works_by is None and not control.takes_tab):
        if not control.has_twin:
            is_doubtful = is_restless or control.is_in_keyed_box
            yield _pointer_only(control, is_proven=bool(works_by) and not is_doubtful)
    elif works_by and not control.has_role and not is_restless:
        yield Observation(
            rule=NO_ROLE,
            element=element,
            steps=f"Tab to it, and press {works_by[0]}.",
            detail=f"{works_by[0]} works it, but it has no role; it needs one, such as button.",
            fix=_make_native(element),
        )
    elif works_by == ("Enter",) and "role" in element.attributes and element.role != "link":
        yield Observation(
            rule=IGNORES_SPACE,
            element=element,
            verdict="advice",
            steps="Tab to it, and press Space.",
            detail="Enter works it, and Space does nothing; both should work it.",
            fix=f"Make {element.label} a native control, or handle Space in its key handler.",
        )
    if control.acts_on_down and not is_restless:
        yield Observation(
            rule=ON_DOWN,
            element=element,
            steps="Press it, slide the pointer away, and let go.",
            detail="It acts on the press; it must wait for the release.",
            fix=f"Handle click on {element.label}, in place of mousedown or pointerdown.",
        )


def _pointer_only(control: Control, is_proven: bool) -> Observation:
    element = control.element
    fault = "neither Enter nor Space works it" if control.takes_tab else "Tab does not reach it"
    is_splitter = element.style.get("cursor") in _RESIZING
    if is_splitter:
        fix = f'Give {element.label} role="separator" and a tabindex, and let the arrows move it.'
    elif element.tag == "label":
        fix = f"Hide the field of {element.label} by clipping it, not with display or visibility."
    elif element.tag in ("button", "input") or "href" in element.attributes:
        change = "Handle click on" if control.takes_tab else "Remove the tabindex of"
        fix = f"{change} {element.label}."
    else:
        fix = _make_native(element)
    sign = f"A {'pointer' if is_splitter else 'click'} works it"
    # One that has no role is also not announced, and the same change fixes both.
    unannounced = () if control.has_role else NO_ROLE.wcag
    return Observation(
        rule=POINTER_ONLY.model_copy(update={"wcag": POINTER_ONLY.wcag + unannounced}),
        element=element,
        verdict="violation" if is_proven else "unsure",
        title="" if is_proven else "To check: things that look clickable but need a pointer",
        steps="Drag it, then try to move it by keyboard." if is_splitter else _BY_KEYBOARD,
        detail=f"{sign if is_proven else 'It looks clickable'}, but {fault}.",
        fix=fix,
    )


def _make_native(element: Element) -> str:
    return f"Make {element.label} a <button>, or an <a> with an href if it navigates."


def _drag_only(item: Draggable) -> Observation:
    return Observation(
        rule=DRAG_ONLY,
        element=item.element,
        verdict="unsure" if item.has_buttons_near else "violation",
        steps="Try to move it with single clicks.",
        detail="It can be dragged, and has no control that would move it; it needs one.",
        fix=f"Give {item.element.label} and its like buttons or a menu that move them.",
    )
