"""Describing faint text by its cause: the colour that has to change, and what it should become."""

from dataclasses import replace
from typing import Literal

from agentic_evals.model.colour import alpha_of, contrast, luminance, nearest_passing, shown_ratio
from agentic_evals.model.observations import Observation, Swatch
from agentic_evals.model.text import shorten

_RATIOS_TO_KEEP = (7, 4.5)


def keeps_contrast(old: str, new: str, against: str) -> bool:
    """Whether a pair that passes still does with a new colour, and any other is no fainter."""
    then = contrast(old, against)
    least = next((ratio for ratio in _RATIOS_TO_KEEP if then >= ratio), then)
    return contrast(new, against) >= least


def faint_line(of: Literal["ring", "edge"], line: str, ground: str, required: float) -> Swatch:
    fixed = nearest_passing(line, ground, required) or line
    return Swatch(
        text=of.title(), now=(line, ground), fixed=(fixed, ground), required=required, of=of
    )


def faint_text(
    observation: Observation, text: str, background: str, required: float
) -> Observation:
    assert observation.element
    label = observation.element.label
    declared = observation.element.style.get("color", "")
    is_translucent = alpha_of(declared) < 1
    # White or black text has no further to go, so there the fault lies with the background.
    is_extreme = not 0.01 <= luminance(text) <= 0.9
    is_on_colour = is_extreme and 0.02 < luminance(background) < 0.85
    better_text = nearest_passing(text, background, required) or text
    better_background = nearest_passing(background, text, required)
    if better_background and is_on_colour and not is_translucent:
        culprit, fixed = background, (text, better_background)
        fix = f"Change the background of {label} from {background} to {better_background}"
    elif better_text != text:
        culprit, fixed = declared if is_translucent else text, (better_text, background)
        fix = f"Change the colour of {label} from {culprit} to {better_text}"
    else:
        culprit, fixed = (
            background,
            ("#000000", nearest_passing(background, "#000000", required) or "#ffffff"),
        )
        fix = f"Make {label} black, and change its background from {background} to {fixed[1]}"
    return replace(
        observation,
        # One colour of a palette is one cause, whether it is the text or what lies behind it.
        cause=f"the colour {culprit}",
        title=f"Text is too faint with {culprit}",
        detail=f"Contrast is {shown_ratio(text, background)} ({text} on {background}); "
        f"it needs {required:g}:1.",
        fix=f"{fix}, the nearest shade that reaches {required:g}:1.",
        swatch=Swatch(
            text=shorten(observation.element.text or "Sample", 40),
            now=(text, background),
            fixed=fixed,
            required=required,
        ),
    )
