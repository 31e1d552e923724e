"""Describing faint text by its cause: the colour that has to change, and what it should become."""

from dataclasses import replace

from agentic_evals.model.colour import luminance, nearest_passing
from agentic_evals.model.findings import Observation, Swatch
from agentic_evals.model.text import shorten


def faint_text(
    observation: Observation, text: str, background: str, ratio: float, required: float
) -> Observation:
    assert observation.element
    label = observation.element.label
    # White or black text has no further to go, so there the fault lies with the background.
    text_is_extreme = luminance(text) > 0.9 or luminance(text) < 0.01
    is_on_colour = text_is_extreme and 0.02 < luminance(background) < 0.85
    better_text = nearest_passing(text, background, required)
    better_background = nearest_passing(background, text, required)
    if better_background and (is_on_colour or not better_text):
        cause = f"the background {background}"
        title = f"Text on {background} is too faint to read"
        fixed = (text, better_background)
        fix = f"Change the background of {label} from {background} to {better_background}"
    else:
        cause = f"the text colour {text}"
        title = f"Text in {text} is too faint to read"
        fixed = (better_text or "#000000", background if better_text else "#ffffff")
        fix = f"Change the colour of {label} from {text} to {fixed[0]}"
        if not better_text:
            fix += " on white"
    return replace(
        observation,
        cause=cause,
        title=title,
        detail=f"Contrast is {ratio:g}:1 ({text} on {background}); it needs {required:g}:1.",
        fix=f"{fix}, the nearest shade that reaches {required:g}:1.",
        swatch=Swatch(
            text=shorten(observation.element.text or "Sample", 40),
            now=(text, background),
            fixed=fixed,
            required=required,
        ),
    )
