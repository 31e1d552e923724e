"""Tabs, lists, trees, grids, sliders and comboboxes, worked by the keys that they promise."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from agentic_evals.browser.probes.widget_keys import WIDGET_KEYS, Widget
from agentic_evals.evals.accessibility.controls import POINTER_ONLY
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.widget_rules import (
    NO_ROLES,
    STALE,
    UNHEARD,
    UNSTATED,
    list_faults,
    unheard,
)
from agentic_evals.model.observations import Observation, Rule

IGNORES_ARROWS = Rule(
    id="widget-ignores-arrows",
    title="Widgets ignore the arrows that their role promises",
    why="A screen reader tells people to use the arrows, and nothing happens.",
    severity="moderate",
    test="No arrow does anything in a tab list, radio group, listbox, menu, tree, grid or toolbar "
    "whose items Tab reaches. Always advice, since WCAG asks only that some key works.",
)

_STATE_OF = {"radiogroup": "aria-checked", "slider": "aria-valuenow"}


@measured(
    agent="accessibility",
    needs=[WIDGET_KEYS],
    rules=[POINTER_ONLY, IGNORES_ARROWS, STALE, UNSTATED, NO_ROLES, UNHEARD],
    depth=Depth.FULL,
    viewports="widest",
)
def widget_keys(view: View) -> Iterator[Observation]:
    """The focus, the state and what is announced in widgets, by pressing their keys."""
    for widget in view[WIDGET_KEYS]:
        steps = f"Tab to {widget.stop.label}, and press the arrows."
        faults = list_faults(widget.stop, widget.opened) if widget.opened else _faults(widget)
        for fault in faults:
            yield replace(fault, steps=steps, picture=widget.picture)


def _faults(widget: Widget) -> Iterator[Observation]:
    fault, label = partial(Observation, element=widget.element), widget.element.label
    is_declared = widget.pattern not in ("items", "thumb")
    if widget.pattern == "thumb":
        if widget.shows_choice:
            yield fault(
                rule=NO_ROLES,
                detail="The arrows slide it, and it has no role and no value.",
                fix=f'Make {label} an <input type="range">, or give it role="slider" and '
                "aria-valuenow.",
            )
    elif widget.pattern == "combobox":
        if widget.needs_click:
            yield fault(
                rule=POINTER_ONLY,
                detail="A click opens its list, but neither the down arrow, Space nor Enter does.",
                fix=f"Open the list of {label} on the down arrow, Space and Enter.",
            )
    elif widget.arrows == "nothing":
        if widget.needs_click or (is_declared and widget.takes_tab):
            yield from _ignored_arrows(widget)
    elif widget.arrows == "only looks" and widget.reached:
        yield unheard(widget.stop)
    elif not widget.has_role and widget.reached is not widget.element:
        yield fault(
            rule=NO_ROLES,
            detail="The arrows move through its items, and those have no role.",
            fix=f"Give {label} and its items the roles of their pattern, such as listbox and "
            "option, or tablist and tab.",
        )
    elif widget.needs_click and widget.reached:
        yield Observation(
            rule=POINTER_ONLY,
            element=widget.reached,
            cause="no key chooses",
            detail="The arrows reach it and a click chooses it, but neither Space nor Enter does.",
            fix=f"Let Space or Enter choose the item of {label} that has the focus.",
        )
    elif widget.shows_choice and not widget.tells_choice:
        yield from _untold_choice(widget, is_declared)


def _ignored_arrows(widget: Widget) -> Iterator[Observation]:
    assert widget.reached
    fix = f"Let the arrows move through the items of {widget.element.label}"
    if widget.takes_tab:
        yield Observation(
            rule=IGNORES_ARROWS,
            element=widget.element,
            verdict="advice",
            detail=f"It has the role {widget.pattern}, and no arrow does anything in it.",
            fix=f"{fix}, or remove its role.",
        )
    else:
        yield Observation(
            rule=POINTER_ONLY,
            element=widget.reached,
            cause="the arrows do nothing",
            detail="A pointer works it, but neither Tab nor the arrows do.",
            fix=f"{fix}.",
        )


def _has_states(widget: Widget) -> bool:
    states = ("aria-selected", "aria-checked", "aria-pressed", "aria-current")
    return any(name in part.attributes for part in widget.element.descendants() for name in states)


def _untold_choice(widget: Widget, is_declared: bool) -> Iterator[Observation]:
    label, state = widget.element.label, _STATE_OF.get(widget.pattern, "aria-selected")
    if widget.pattern == "slider" or _has_states(widget):
        yield Observation(
            rule=STALE,
            element=widget.element,
            detail=f"The keys change what it shows as chosen, and {state} stays the same.",
            fix=f"Set {state} in {label} wherever the choice changes.",
        )
    # A grid or a tree may keep a cursor in sight, and have nothing to choose.
    elif widget.pattern in ("tablist", "radiogroup", "listbox", "items"):
        needed = state if is_declared else "the roles of tabs or radio buttons, with their states"
        yield Observation(
            rule=UNSTATED,
            element=widget.element,
            detail="The keys change what it shows as chosen, and no item has a state.",
            fix=f"Give the items of {label} {needed}.",
        )
