"""Dialogs that mishandle the focus."""

from collections.abc import Iterator
from functools import partial

from agentic_evals.browser.dialogs import Dialog
from agentic_evals.browser.probes.presses import PRESSES, Press
from agentic_evals.evals.accessibility.keyboard import TRAP
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule

NO_FOCUS = Rule(
    id="dialog-focus-not-moved",
    title="Dialogs open without taking the focus",
    why="People who use a keyboard or a screen reader stay on the page behind, unaware of it.",
    severity="serious",
    effort="medium",
    wcag=("2.4.3",),
    test="After a dialog opens, the focus is not in it, nor after one Tab.",
)
LEAKS = Rule(
    id="dialog-focus-leaks",
    title="The focus leaves modal dialogs",
    why="People who use a keyboard end up on controls that the dialog hides.",
    severity="serious",
    effort="medium",
    wcag=("2.4.3",),
    test="Tab reaches a control of the page while a modal dialog is open.",
)
NO_RETURN = Rule(
    id="dialog-focus-not-returned",
    title="The focus is lost when a dialog closes",
    why="People who use a keyboard must find their place in the page again.",
    severity="moderate",
    wcag=("2.4.3",),
    test="After the dialog closes the focus is neither on its opener nor one stop from it.",
)
NO_ESCAPE = Rule(
    id="dialog-ignores-escape",
    title="Dialogs do not close on Escape",
    why="People expect Escape to close a dialog, and must otherwise hunt for its button.",
    severity="moderate",
    test="The dialog is still open after Escape. Always advice.",
)
NO_ROLE = Rule(
    id="dialog-role-missing",
    title="Overlays are not announced as dialogs",
    why="People who use a screen reader are not told that the rest of the page is covered.",
    severity="moderate",
    wcag=("4.1.2",),
    test="What opens fills the window and holds controls, but has no dialog role. For a "
    "navigation, or what a button with aria-expanded opens, it is advice.",
)


@measured(
    agent="accessibility",
    needs=[PRESSES],
    rules=[NO_FOCUS, LEAKS, NO_RETURN, NO_ESCAPE, NO_ROLE, TRAP],
    depth=Depth.FULL,
    viewports="ends",
)
def dialogs(view: View) -> Iterator[Observation]:
    """The focus in dialogs, by opening them."""
    seen = set()
    for press in view[PRESSES]:
        # Several controls may open one dialog.
        if (
            press.dialog
            and (which := (press.dialog.element.snippet, press.dialog.element.text)) not in seen
        ):
            seen.add(which)
            yield from _faults(press.dialog, press)


def _faults(dialog: Dialog, press: Press) -> Iterator[Observation]:
    # The place is the opener, which the page at rest has and a later check can find again.
    opener, steps = press.control, "Click it." if press.key == "click" else "Open it with Enter."
    fault = partial(
        Observation, element=opener, culprit=dialog.element, picture=dialog.picture, steps=steps
    )
    label = dialog.element.label
    native = f"Make {label} a <dialog> that opens with showModal()"
    if not dialog.takes_focus:
        detail = f"{label} opens and the focus stays behind it; it must move in."
        yield fault(rule=NO_FOCUS, detail=detail, fix=f"{native}, or focus its first control.")
    if dialog.leaks_focus:
        detail = f"Tab goes from {label} to the page behind; it must stay inside."
        yield fault(rule=LEAKS, detail=detail, fix=f"{native}, or make the page inert meanwhile.")
    if dialog.loses_focus:
        detail = f"When {label} closes the focus does not return to its opener; it must."
        yield fault(rule=NO_RETURN, detail=detail, fix=f"Focus {opener.label} on closing.")
    if dialog.is_trap:
        detail = (
            f"{label} ignores Escape and holds no control that Tab reaches; a key must close it."
        )
        yield fault(rule=TRAP, detail=detail, fix=f"{native}, and give it a close <button>.")
    elif not dialog.closes_on_escape:
        detail = f"{label} stays open after Escape."
        yield fault(rule=NO_ESCAPE, verdict="advice", detail=detail, fix=f"{native}.")
    if not dialog.has_role:
        is_menu = dialog.is_navigation or "aria-expanded" in opener.attributes
        detail = f"{label} covers the page and has no role; it needs that of a dialog."
        yield fault(
            rule=NO_ROLE,
            verdict="advice" if is_menu else "violation",
            detail=detail,
            fix=f"{native}.",
        )
