"""What goes wrong when the page is walked with Tab and Shift+Tab."""

from collections.abc import Iterator
from itertools import pairwise

from agentic_evals.browser.probes.keyboard import KEYBOARD, FocusWalk, Stop, Trap
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest
from agentic_evals.model.text import count

TRAP = Rule(
    id="keyboard-trap",
    title="The keyboard is trapped",
    why="People who use a keyboard or a switch cannot get past this to the rest of the page.",
    severity="critical",
    effort="medium",
    wcag=("2.1.2",),
    test="Tab goes round without reaching the end, also after Escape and the arrows. It is unsure "
    "if the page seems to name a key that leaves. A modal dialog is one only if it has no control "
    "and ignores Escape.",
)
DROPPED = Rule(
    id="focus-dropped",
    title="Controls throw the focus away",
    why="People who use a keyboard can never rest on the control, so they cannot work it.",
    severity="serious",
    wcag=("2.1.1", "2.4.7", "3.2.1"),
    test="A script removes the focus as soon as Tab gives it.",
)
CONTEXT = Rule(
    id="focus-changes-context",
    title="Focus alone leaves the page",
    why="People who tab past the control are taken somewhere that they did not ask for.",
    severity="serious",
    wcag=("3.2.1",),
    test="Tabbing to a control navigates or opens a window, in both directions of the walk, "
    "or twice sends the focus into a modal dialog.",
)
OBSCURED = Rule(
    id="focus-obscured",
    title="Focused controls are hidden behind a bar",
    why="People who use a keyboard cannot see what they are about to activate.",
    severity="serious",
    wcag=("2.4.11",),
    level="AA",
    test="When it has the focus, an opaque fixed or sticky element covers all of it.",
)
# It has the id of axe's rule for a skip link with no target, so that the two make one finding.
SKIP_LINK = Rule(
    id="skip-link",
    title="The skip link does not move the focus",
    why="People who use a keyboard must tab through the whole header on every page.",
    severity="serious",
    wcag=("2.4.1",),
    test="After Enter on a link that offers to skip, Tab goes to the very next control.",
)
ORDER = Rule(
    id="focus-order",
    title="The focus moves against the layout",
    why="People who use a keyboard or a magnifier lose their place when the focus jumps back.",
    severity="moderate",
    effort="medium",
    wcag=("2.4.3",),
    test="Tab moves back along a line or up a column, because of a positive tabindex or between "
    "the fields of one form, or twice in a row in one flex or grid box. Twice in a row elsewhere "
    "is unsure, since only a person can say whether the order keeps its meaning.",
)


@measured(
    agent="accessibility",
    needs=[KEYBOARD],
    rules=[TRAP, DROPPED, CONTEXT, OBSCURED, SKIP_LINK, ORDER],
    depth=Depth.FULL,
    viewports="ends",
)
def keyboard(view: View) -> Iterator[Observation]:
    """Traps, hidden focus and broken skip links, by pressing Tab."""
    walk = view[KEYBOARD]
    yield from map(_trapped, walk.traps)
    yield from _on_arrival(walk)
    yield from _obscured(walk)
    yield from _against_layout(walk.forward)
    if walk.broken_skip_link:
        link, target = walk.broken_skip_link
        href = link.element.attributes["href"]
        yield Observation(
            rule=SKIP_LINK,
            element=link.element,
            steps="Tab to the skip link, press Enter, then Tab.",
            detail="The focus goes to the next control instead of the content"
            + (f", since nothing visible has the id {href[1:]}." if target == "missing" else "."),
            fix=f"Point {link.element.label} at the id of the main content."
            if target == "missing"
            else f'Let {link.element.label} follow its href, or focus {href} with tabindex="-1".',
        )


def _trapped(trap: Trap) -> Observation:
    element = trap.stops[0].element
    keys = "Tab, Shift+Tab, Escape" if trap.backwards_too else "Tab, Escape"
    return Observation(
        rule=TRAP,
        element=element,
        verdict="unsure" if trap.is_explained else "violation",
        title="To check: a keyboard trap whose way out may be explained"
        if trap.is_explained
        else "",
        steps="Press Tab until the focus stops moving on.",
        detail=f"The focus stays within {count(len(trap.stops), 'control')}; {keys} and the arrows "
        "do not take it further.",
        fix=f"Stop the handler on {element.label} from cancelling Tab or taking the focus back.",
    )


def _on_arrival(walk: FocusWalk) -> Iterator[Observation]:
    # A timer can navigate at any moment, so a control is blamed only if it does so both ways.
    leaves_again = {stop.element for stop in walk.backward if stop.departures}
    for opener in walk.dialog_openers:
        yield Observation(
            rule=CONTEXT,
            element=opener,
            title="Focus alone opens a dialog",
            cause="opens a dialog",
            steps="Tab to it.",
            detail="On focus it opens a modal dialog; it should wait to be activated.",
            fix=f"Open the dialog of {opener.label} on a click and on Enter, and not on focus.",
        )
    for stop in walk.forward:
        label = stop.element.label
        if stop.departures and stop.element in leaves_again:
            yield Observation(
                rule=CONTEXT,
                element=stop.element,
                steps="Tab to it.",
                detail=f"On focus it {stop.departures[0]}; it should wait to be activated.",
                fix=f"Move the focus handler of {label} to its click.",
            )
        elif stop.dropped and stop.element.visible:
            yield Observation(
                rule=DROPPED,
                element=stop.element,
                steps="Tab to it.",
                detail="It gets the focus and loses it at once; it should keep it.",
                fix=f"Remove the call to blur() from the focus handler of {label}.",
            )


def _obscured(walk: FocusWalk) -> Iterator[Observation]:
    covered = {stop.element: (stop, "Shift+Tab") for stop in walk.backward if stop.cover}
    covered |= {stop.element: (stop, "Tab") for stop in walk.forward if stop.cover}
    for stop, key in covered.values():
        assert stop.cover
        side = "top" if stop.cover.box.y < 50 else "bottom"
        yield Observation(
            rule=OBSCURED,
            element=stop.element,
            picture=stop.picture,
            steps=f"Reach it with {key}.",
            detail=f"All of it is behind {stop.cover.label}; some of it must show.",
            fix=f"Give the page scroll-padding-{side}: {stop.cover.box.height:.0f}px, and room to "
            f"scroll that far, or make the page inert while {stop.cover.label} covers it.",
        )


def _against_layout(stops: tuple[Stop, ...]) -> Iterator[Observation]:
    placed = [stop for stop in stops if stop.in_sight and stop.element.visible]
    run = 0
    for before, after in pairwise(placed):
        first, second = before.element, after.element
        goes_back = second.box.comes_before(first.box, first.style.get("direction") == "rtl")
        run = run + 1 if goes_back and not after.was_put else 0
        is_forced = first.attributes.get("tabindex", "0").strip().lstrip("0").isdigit()
        form = closest(first, {"form"})
        in_form = (
            before.has_caret and after.has_caret and form and form is closest(second, {"form"})
        )
        is_reversed_row = any(
            outer.style.get("display", "").endswith(("flex", "grid"))
            for outer in set(list(first.ancestors())[:2]) & set(list(second.ancestors())[:2])
        )
        if run == (1 if is_forced or in_form else 2):
            is_proven = is_forced or in_form or is_reversed_row
            yield Observation(
                rule=ORDER,
                element=after.element,
                culprit=first if is_forced else None,
                verdict="violation" if is_proven else "unsure",
                steps=f"Press Tab on {before.element.label}.",
                detail="The focus moves back to it, against the order in which the page reads.",
                fix=f"Order the markup around {after.element.label} as it is laid out, without "
                "order, reversed directions or a positive tabindex.",
            )
