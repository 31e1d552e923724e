"""The rules that widgets break, and the faults of a menu or a list of choices that has opened."""

from collections.abc import Iterator
from functools import partial

from agentic_evals.browser.arrow_keys import OpenList
from agentic_evals.evals.accessibility.controls import POINTER_ONLY
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule

STALE = Rule(
    id="state-stale",
    title="Controls misstate whether they are open or on",
    why="A screen reader says collapsed while the content is showing, or off while it is on.",
    severity="serious",
    wcag=("4.1.2",),
    test="A key shows or hides content or switches a control, and its aria-expanded, "
    "aria-selected, aria-pressed or aria-checked stays the same.",
)
UNSTATED = Rule(
    id="state-not-exposed",
    title="Controls do not say whether they are open or on",
    why="People who use a screen reader press them, and hear nothing of what happened.",
    severity="serious",
    wcag=("4.1.2",),
    test="A button shows and hides content, or switches its look back and forth, and has no ARIA "
    "state. One that changes its name, moves the focus or makes an announcement is exempt. "
    "For a theme's switch it is advice.",
)
NO_ROLES = Rule(
    id="widget-role-missing",
    title="Widgets are not announced as what they are",
    why="A screen reader reads them as plain text, so people do not know that arrows work them.",
    severity="serious",
    effort="medium",
    wcag=("4.1.2",),
    test="The arrows move through items, or slide a thumb, that are no native controls and have "
    "no role.",
)
UNHEARD = Rule(
    id="highlight-not-announced",
    title="The arrows move a highlight that a screen reader does not follow",
    why="People who use a screen reader hear nothing, and cannot tell what Enter would choose.",
    severity="serious",
    effort="medium",
    wcag=("4.1.2",),
    test="Twice in a row, an arrow changes how a list looks, while the focus, "
    "aria-activedescendant and every ARIA state stay the same and no live region speaks.",
)


def list_faults(control: Element, opened: OpenList) -> Iterator[Observation]:
    fault, label = partial(Observation, element=control), control.label
    if opened.says_collapsed:
        yield fault(
            rule=STALE,
            detail='aria-expanded is "false" while its list is open; it must be "true".',
            fix=f"Set aria-expanded on {label} wherever its state changes.",
        )
    if opened.arrows == "nothing" and opened.needs_arrows:
        # Whoever knows a choice by heart may still type it.
        lesser = POINTER_ONLY.with_severity("serious")
        yield fault(
            rule=lesser if control.tag == "input" else POINTER_ONLY,
            cause="the arrows do nothing",
            detail="It opens a list of items that neither Tab nor the arrows reach.",
            fix=f"Make the items that {label} opens buttons, or let the arrows move through them.",
        )
    elif opened.arrows == "only looks":
        yield unheard(control)
    elif opened.arrows == "moves" and not opened.has_roles:
        yield fault(
            rule=NO_ROLES,
            detail="The arrows move through the items that it opens, and those have no role.",
            fix=f"Give what {label} opens the role menu or listbox, and its items menuitem or "
            "option.",
        )


def unheard(control: Element) -> Observation:
    return Observation(
        rule=UNHEARD,
        element=control,
        detail="The arrows move a highlight, and neither the focus nor aria-activedescendant.",
        fix=f"Point aria-activedescendant on {control.label} at the highlighted item, which needs "
        'role="option".',
    )
