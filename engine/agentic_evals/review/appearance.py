"""Noting how a view's elements look."""

from agentic_evals.model.appearance import Appearance, Look
from agentic_evals.model.colour import alpha_of, from_css
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import is_field
from agentic_evals.model.semantics import is_control
from agentic_evals.model.traits import clue
from agentic_evals.model.visibility import is_seen
from agentic_evals.review.view import ViewRecord

_CANVAS = "#ffffff"


def appearance_of(view: ViewRecord) -> Appearance:
    grounds: dict[Element | None, str | None] = {None: _CANVAS}
    looks = {}
    for element in view.dom.elements:
        style = element.style
        background = from_css(style.get("background-color", ""))
        is_clear = not alpha_of(style.get("background-color", ""))
        grounds[element] = grounds.get(element.parent) if is_clear else background
        if is_seen(element):
            has_border = element.pixels("border-bottom-width") > 0
            is_sized = element.own_text or is_control(element)
            looks[clue(view.inventory.spot(element), element.own_text)] = Look(
                label=element.kind.replace(" ", "."),
                kind=view.inventory.looks(element),
                text=from_css(style.get("color", "")) if element.own_text else None,
                ground=grounds[element],
                background=background,
                border=from_css(style.get("border-bottom-color", "")) if has_border else None,
                size=(round(element.box.width), round(element.box.height)) if is_sized else None,
                is_field=is_field(element),
            )
    return Appearance(view.is_dark, looks, view.screenshot)
