"""What came of hovering over an element, pressing it or sending its form."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from agentic_evals.browser import pixels
from agentic_evals.judging.elements import counterpart, of_kind
from agentic_evals.judging.grounding import Aftermath
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.measurements import Action
from agentic_evals.model.semantics import closest, is_control, is_editable
from agentic_evals.model.terms import Box
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_seen
from agentic_evals.review.explore.controls import flow_target
from agentic_evals.review.explore.state_view import StateView, changed

if TYPE_CHECKING:
    from agentic_evals.browser.guarded_steps import Taken

_SHADOW = 8
_SHARE_OF_A_DIALOG = 0.12
_STEPS: dict[Action, str] = {
    "hover": "Hover over it.",
    "press": "Press it.",
    "submit": "Send the form as it stands.",
}


def step_for(action: Action, cited: Element, view: StateView) -> FlowStep | None:
    element = counterpart(cited, view.shown)
    if element and action == "submit" and not (is_control(element) and element.role != "textbox"):
        form = closest(element, {"form"}) or element
        native, dressed = of_kind("button", view.shown, form)
        senders = [button for button in native if button.attributes.get("type") != "button"]
        element = next(iter(senders or dressed), None)
    # What happens within a frame is not followed.
    if not (element and view.shown.is_visible(element)) or element.in_frame:
        return None
    return FlowStep(
        verb="hover" if action == "hover" else "click", target=flow_target(element, "", view)
    )


def aftermath_of(
    action: Action, cited: Element, taken: Taken, before: StateView, after: StateView
) -> Aftermath:
    come = [element for element in after.dom.elements if element in after.adds and is_seen(element)]
    words = list(_texts(after) - _texts(before))
    shown = [sum(map(is_seen, view.dom.elements)) for view in (before, after)]
    has_dialog = bool(taken.alerts) or any(e.role in ("dialog", "alertdialog") for e in come)
    layers = [e.box for e in come if e.style.get("position") in ("fixed", "absolute")]
    # To a visitor a sheet is a dialog, whatever its markup says. A toast or a menu is not.
    window = after.shown.window
    least = window.width * window.height * _SHARE_OF_A_DIALOG
    has_dialog |= any(box.width * box.height >= least for box in layers)
    leaves = bool(taken.destination) or "window" in taken.left_out
    is_plain = bool(words or has_dialog or leaves or taken.refusal) or shown[0] != shown[1]

    if action == "hover":
        looks_otherwise = _looks_otherwise(cited, before, after)
        nothing = (
            False if is_plain or looks_otherwise else None if looks_otherwise is None else True
        )
    else:
        is_restyled = bool(changed(after.dom, before, by_colour=True))
        is_quiet = not (taken.changes or taken.has_asked or taken.blocked)
        nothing = False if is_plain else True if is_quiet else None
        looks_otherwise = is_restyled and not is_quiet
    outcomes = {
        "nothing": nothing,
        "navigates": leaves,
        "sends": bool(taken.sent)
        or (None if taken.has_asked or (leaves and not taken.is_by_link) else False),
        "dialog": has_dialog or (None if layers else False),
        "message": bool(words or taken.refusal or taken.alerts),
    }
    # What the server would have answered, or the next page would have said, is not known.
    is_whole = not taken.blocked and not (leaves and not taken.is_by_link)
    if not is_whole:
        known = {"sends": bool(taken.sent) or None, "navigates": leaves or None}
        outcomes = {name: known.get(name, happened or None) for name, happened in outcomes.items()}
        outcomes["nothing"] = False if is_plain else None
    account = (
        (taken.destination and f"that it leads to {taken.destination}")
        or (taken.blocked and f"that {taken.blocked}")
        or (taken.refusal and f"that the browser refuses it, as {taken.refusal}")
        or (has_dialog and "that a dialog opens")
        or (words and f'that "{shorten(" ".join(words), 200)}" appears')
        or ("that the page changes" if is_plain or looks_otherwise else "no change")
    )
    element, picture = counterpart(cited, after.shown), None
    if after.screenshot and not leaves:
        news = [part for part in come if part.own_text in words]
        boxes = [part.box for part in (element, *news) if part and is_seen(part)]
        picture = Picture(after.screenshot, _around(boxes)) if boxes else None
    return Aftermath(
        action, after.shown, outcomes, _STEPS[action], account, picture, is_whole and not leaves
    )


def _texts(view: StateView) -> Counter[str]:
    return Counter(
        e.own_text for e in view.dom.elements if e.own_text and is_seen(e) and not is_editable(e)
    )


def _around(boxes: list[Box]) -> Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(
        left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top
    )


def _looks_otherwise(cited: Element, before: StateView, after: StateView) -> bool | None:
    """None if that cannot be told: the browser draws a title's tooltip outside the page."""
    element = counterpart(cited, before.shown)
    if not (element and before.screenshot and after.screenshot):
        return None
    area = before.screenshot.area
    box = element.box.grown(_SHADOW).moved(-area.x, -area.y)
    if pixels.differing(before.screenshot.png, after.screenshot.png, box):
        return True
    is_subtle = bool(changed(after.dom, before, by_colour=True))
    return None if is_subtle or "title" in element.attributes else False
