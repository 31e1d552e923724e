"""Menus and tooltips that need a pointer, or that come and go against people's will."""

from collections.abc import Iterator
from functools import partial

from agentic_evals.browser.probes.hover import HOVER, Popup
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.text import shorten

HOVER_ONLY = Rule(
    id="hover-only",
    title="Content appears only under the pointer",
    why="People who use a keyboard, and most who use a touch screen, never see it.",
    severity="serious",
    effort="medium",
    wcag=("2.1.1",),
    test="Hovering shows words or controls, and neither focus nor Enter, Space or the down arrow "
    "does. What the page also has elsewhere is exempt. A wordless link, and a tooltip that only "
    "names its control, are advice.",
)
UNRULY = Rule(
    id="hover-content-unruly",
    title="What the pointer shows cannot be kept or put away",
    why="People who magnify the screen must move onto it to read it, and it hides what is below.",
    severity="moderate",
    effort="medium",
    wcag=("1.4.13",),
    level="AA",
    test="What floats into view goes when the pointer moves onto it, goes on a timer, or covers "
    "other content and stays after Escape. The browser's own title tooltips are exempt.",
)


@measured(
    agent="accessibility",
    needs=[HOVER],
    rules=[HOVER_ONLY, UNRULY],
    depth=Depth.FULL,
    viewports="widest",
)
def hover(view: View) -> Iterator[Observation]:
    """Menus and tooltips, by pointing at them."""
    evidence = view[HOVER]
    for popup in evidence.all:
        yield from _faults(popup)


def _faults(popup: Popup) -> Iterator[Observation]:
    fault = partial(Observation, element=popup.trigger, picture=popup.picture)
    label = popup.trigger.label
    has_words = any(map(str.isalpha, popup.words))
    what = f'"{shorten(popup.words, 50)}"' if has_words else "a control"
    if popup.opens_by_key is False and not popup.is_elsewhere:
        yield fault(
            rule=HOVER_ONLY,
            verdict="violation" if has_words and not popup.is_its_name else "advice",
            steps="Point at it, then try to show the same by keyboard.",
            detail=f"Pointing at it shows {what}, and no key does.",
            fix=f"Open the menu of {label} from a button."
            if popup.controls and has_words
            else f"Let Tab reach {label}, and show the same on focus.",
        )
    if not (popup.floats and has_words):
        return
    lapses = {
        "goes when the pointer moves onto it": not popup.can_be_hovered,
        f"goes after {popup.lifetime or 0:g} s": popup.lifetime,
        "covers other content and stays after Escape": popup.covers and not popup.closes_on_escape,
    }
    if broken := [lapse for lapse, holds in lapses.items() if holds]:
        yield fault(
            rule=UNRULY,
            steps="Point at it, move onto what appears, wait, and press Escape.",
            detail=f"It shows {what}, which {', and '.join(broken)}.",
            fix=f"Keep what {label} shows while the pointer is on either, and hide it on Escape.",
        )
