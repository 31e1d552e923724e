"""Menus, disclosures, tabs and switches that hide their state, and messages that go unheard."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from agentic_evals.browser.probes.presses import PRESSES, Press
from agentic_evals.evals.accessibility.controls import POINTER_ONLY
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.messages import SILENT, VANISHES, is_message, silent, vanishing
from agentic_evals.evals.shared.widget_rules import NO_ROLES, STALE, UNHEARD, UNSTATED, list_faults
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_control

NO_ESCAPE = Rule(
    id="menu-ignores-escape",
    title="Menus do not close on Escape",
    why="People expect Escape to close what floats over the page.",
    severity="minor",
    test="What a button opens over the page holds controls, and stays after Escape. Always advice.",
)

_CHOICES = ("checkbox", "radio")
_STATES = ("aria-expanded", "aria-selected", "aria-pressed", "aria-checked")


@measured(
    agent="accessibility",
    needs=[PRESSES],
    rules=[STALE, UNSTATED, NO_ROLES, UNHEARD, POINTER_ONLY, NO_ESCAPE, SILENT, VANISHES],
    depth=Depth.FULL,
    viewports="ends",
)
def widgets(view: View) -> Iterator[Observation]:
    """The state of menus, tabs and switches, and status messages, by pressing buttons."""
    for press in view[PRESSES]:
        steps = "Click it." if press.key == "click" else f"Tab to it, and press {press.key}."
        if press.needs_pointer is not False:
            yield _pointer_only(press)
        if press.opened and not press.was_cut_short:
            for fault in list_faults(press.control, press.opened):
                yield replace(fault, steps=f"{steps} Press the arrows.", picture=press.picture)
        if press.dialog or press.was_cut_short or press.leaves or press.key == "select":
            continue
        # What no key works is faulted for that, and a browser tells of its own fields.
        if press.key != "click" and press.control.attributes.get("type") not in _CHOICES:
            for fault in _state_faults(press):
                yield replace(fault, steps=steps, picture=press.control_picture)
        for fault in _message_faults(press):
            yield replace(fault, steps=steps, picture=press.picture)


def _pointer_only(press: Press) -> Observation:
    label, is_proven = press.control.label, bool(press.needs_pointer)
    others = (
        "no control in it does the same" if is_proven else "a control in it may not do the same"
    )
    return Observation(
        rule=POINTER_ONLY,
        element=press.control,
        verdict="violation" if is_proven else "unsure",
        title="" if is_proven else "To check: things that look clickable but need a pointer",
        steps="Click it, then try to do the same by keyboard.",
        detail=f"A click on it opens something. Tab does not reach it, and {others}.",
        fix=f"Put a <button> or a link in {label} that does what the click does.",
    )


def _state_faults(press: Press) -> Iterator[Observation]:
    control = press.control
    fault = partial(Observation, element=control)
    holds_controls = any(
        is_control(inner) for element in press.said for inner in element.descendants()
    )
    if press.floats and press.toggles and holds_controls and not press.closes_on_escape:
        yield fault(
            rule=NO_ESCAPE,
            verdict="advice",
            detail="What it opens stays after Escape.",
            fix=f"Close the menu of {control.label} on Escape, and give the focus back.",
        )
    is_told = press.opened and press.opened.says_collapsed
    if press.state_changed or press.is_gone or press.lifetime or is_told:
        return
    # Next in a carousel of two also shows and hides, and is undone by a second press.
    swaps = press.shows and press.hides and not press.looks_changed
    discloses = press.toggles and (press.shows or press.hides) and not swaps
    selects = press.shows and press.hides and press.looks_changed and not press.toggles
    switches = press.toggles and press.looks_changed
    needed = _needed_state(control, discloses, selects)
    stated = [name for name in _STATES if name in control.attributes]
    if stated and (discloses or selects or switches):
        yield fault(
            rule=STALE,
            detail=f'{stated[0]} is "{control.attributes[stated[0]]}" before and after; it must '
            "change.",
            fix=f"Set {stated[0]} on {control.label} wherever its state changes.",
        )
    elif (discloses or selects or switches) and not (
        press.name_changed or press.focus_moved or press.is_announced
    ):
        yield fault(
            rule=UNSTATED,
            verdict="advice" if press.theme else "violation",
            detail=f"It {'shows or hides content' if press.said or press.hides else 'switches'}, "
            f"and has no {needed}.",
            fix=f"Give {control.label} {needed}, and keep it up to date.",
        )


def _needed_state(control: Element, discloses: bool, selects: bool) -> str:
    if control.role == "tab":
        return "aria-selected"
    if selects and control.tag == "a":
        return "aria-current"
    return "aria-expanded" if discloses and not selects else "aria-pressed"


def _message_faults(press: Press) -> Iterator[Observation]:
    opens = press.state_changed and press.shows
    messages = (
        [] if opens or (press.toggles and press.shows) else list(filter(is_message, press.said))
    )
    if press.lifetime and press.said:
        yield vanishing(press.said[0], press.lifetime, "", press.control)
        messages = messages or [element for element in press.said if element.text]
    if messages and not (press.is_announced or press.focus_moved):
        yield silent(messages[0], "", press.control)
