"""Text that is too faint under the pointer, in focus or as a placeholder."""

from collections.abc import Iterator
from dataclasses import replace

from agentic_evals.browser.probes.state_contrast import STATE_CONTRAST
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.contrast import faint_text
from agentic_evals.model.colour import contrast, required_contrast
from agentic_evals.model.observations import Observation, Rule

IN_STATE = Rule(
    id="state-contrast",
    title="Text is too faint on hover or focus",
    why="People with low vision lose the words just as they are about to use them.",
    severity="moderate",
    wcag=("1.4.3",),
    level="AA",
    test="A link or button has enough contrast at rest, and too little when pointed at or "
    "focused. One of each look is tried, and a picture must confirm its background.",
)
PLACEHOLDER = Rule(
    id="placeholder-contrast",
    title="Placeholders are too faint",
    why="People with low vision, or in sunlight, cannot read what the field asks for.",
    severity="moderate",
    wcag=("1.4.3",),
    level="AA",
    test="A placeholder has less contrast than text needs. One that is not meant to be seen, as "
    "under a floating label, is exempt.",
)

_STEPS = {"hover": "Point at it.", "focus": "Tab to it.", "placeholder": ""}
_UNSEEN = 1.05


@measured(
    agent="visual-design",
    needs=[STATE_CONTRAST],
    rules=[IN_STATE, PLACEHOLDER],
    depth=Depth.FULL,
    viewports="widest",
)
def state_contrast(view: View) -> Iterator[Observation]:
    """Contrast on hover and focus, and of placeholders."""
    evidence = view[STATE_CONTRAST]
    reported = set()
    for look in evidence.all:
        element, required = look.element, required_contrast(look.element)
        ratio = contrast(*look.colours)
        # axe reports what is too faint at rest.
        is_exempt = contrast(*look.at_rest) < required if look.at_rest else ratio < _UNSEEN
        if ratio >= required or is_exempt or element in reported:
            continue
        reported.add(element)
        rule = IN_STATE if look.at_rest else PLACEHOLDER
        bare = Observation(
            rule=rule,
            element=element,
            detail="",
            fix="",
            steps=_STEPS[look.state],
            picture=look.picture,
        )
        faint = faint_text(bare, *look.colours, required)
        when = f"On {look.state}" if look.at_rest else "In ::placeholder"
        swatch = faint.swatch and faint.swatch.model_copy(update={"of": look.state})
        fix = f"{when}, {faint.fix[0].lower()}{faint.fix[1:]}"
        yield replace(faint, title="", cause="", fix=fix, swatch=swatch)
