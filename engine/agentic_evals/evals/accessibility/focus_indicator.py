"""Whether a person can see where the focus is."""

from collections.abc import Iterator

from agentic_evals.browser.probes.focus_indicator import FOCUS_INDICATOR, Look
from agentic_evals.browser.probes.keyboard import Stop
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.contrast import faint_line
from agentic_evals.model.colour import contrast, shown_ratio
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_inactive
from agentic_evals.model.visibility import has_box

INVISIBLE = Rule(
    id="focus-invisible",
    title="Controls show no sign of focus",
    why="People who use a keyboard cannot tell where they are, or what Enter will do.",
    severity="serious",
    wcag=("2.4.7",),
    level="AA",
    test="No pixel of the window differs between the control with the focus and without. The "
    "browser's own ring and a text field's caret pass. On a page that keeps moving, only its "
    "surroundings count.",
)
FAINT = Rule(
    id="focus-faint",
    title="The focus ring is too faint",
    why="People with low vision cannot see where the focus is.",
    severity="moderate",
    wcag=("1.4.11",),
    level="AA",
    test="A ring is the only sign of focus, and none of its pixels reaches 3:1 against what it "
    "is drawn over or lies beside.",
)
_REQUIRED = 3


@measured(
    agent="accessibility",
    needs=[FOCUS_INDICATOR],
    rules=[INVISIBLE, FAINT],
    depth=Depth.FULL,
    viewports="ends",
)
def focus_indicator(view: View) -> Iterator[Observation]:
    """Focus that cannot be seen, from pixels."""
    evidence = view[FOCUS_INDICATOR]
    for look in evidence.looks:
        best = max(look.ring, key=lambda pair: contrast(*pair), default=None)
        for stop in look.stops:
            if not look.is_changed:
                yield _invisible(stop, look)
            elif best and contrast(*best) < _REQUIRED and not is_inactive(stop.element):
                yield _faint(stop, look, *best)


def _invisible(stop: Stop, look: Look) -> Observation:
    label = stop.element.label
    if stop.in_sight:
        return Observation(
            rule=INVISIBLE,
            element=stop.element,
            picture=look.picture if stop is look.stops[0] else None,
            steps="Tab to it.",
            detail="No pixel changes when it has the focus; some must.",
            fix=f"Give {label} an outline on :focus-visible, such as 2px solid currentColor.",
        )
    return Observation(
        rule=INVISIBLE,
        element=stop.element,
        verdict="unsure" if _lacks_its_icon(stop.element) else "violation",
        cause="controls that are out of sight",
        title="The focus goes to controls that are out of sight",
        steps="Tab to it.",
        detail="It takes the focus while it is off the screen or hidden, and nothing shows that.",
        fix=f"Make {label} inert while it is hidden, or show it or its label on focus.",
    )


def _lacks_its_icon(control: Element) -> bool:
    """It has no size only because a font or a script has not drawn its icon."""
    icons = [part for part in control.descendants() if part.tag in ("i", "span", "img")]
    return control.visible and bool(icons) and not (control.text or has_box(control))


def _faint(stop: Stop, look: Look, ring: str, ground: str) -> Observation:
    swatch = faint_line("ring", ring, ground, _REQUIRED)
    better = swatch.fixed[0]
    return Observation(
        rule=FAINT,
        swatch=swatch,
        element=stop.element,
        picture=look.picture if stop is look.stops[0] else None,
        steps="Tab to it.",
        detail=f"Its ring reaches {shown_ratio(ring, ground)} ({ring} on {ground}); it needs 3:1.",
        fix=f"Draw the focus ring of {stop.element.label} in {better}, the nearest that passes.",
    )
