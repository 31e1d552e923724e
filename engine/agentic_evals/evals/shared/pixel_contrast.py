"""Deciding from pixels the contrast that axe gives up on: over pictures, gradients and layers."""

import re
from dataclasses import replace

from agentic_evals.browser.probes.text_pixels import Pairs, text_pixels
from agentic_evals.evals.api import Recheck
from agentic_evals.evals.shared.contrast import faint_text
from agentic_evals.model.colour import contrast, required_contrast, shown_ratio
from agentic_evals.model.fields import is_field
from agentic_evals.model.observations import Observation

_WORDS = re.compile(r"\d|[^\W\d_].*[^\W\d_]")
_FOR_ICONS = 3
_FEWEST_PIXELS = 12
_CONFIRMED_SHARE = 0.25
"""With this much of the letters too faint, some words are; it is not the edge of a highlight."""
_WITHDRAWN_SHARE = 0.02


def _decide(observation: Observation, pairs: Pairs | None) -> Observation:
    element = observation.element
    assert element
    total = pairs.total() if pairs else 0
    if not pairs or total < _FEWEST_PIXELS:
        return replace(observation, recheck="Left unsure: its letters could not be photographed.")
    # WCAG asks less contrast of a symbol that stands for an icon than of words.
    is_sign = not is_field(element) and not _WORDS.search(element.own_text or element.text)
    is_enhanced = observation.rule.level == "AAA"
    required = _FOR_ICONS if is_sign else required_contrast(element, is_enhanced=is_enhanced)
    ratios = {pair: contrast(*pair) for pair in pairs}
    faint = sorted((pair for pair in pairs if ratios[pair] < required), key=ratios.__getitem__)
    share = sum(pairs[pair] for pair in faint) / total
    ends = (shown_ratio(*pick(pairs, key=ratios.__getitem__)) for pick in (min, max))
    spread = " to ".join(dict.fromkeys(ends))
    measured = f"In its pixels the contrast is {spread}, and {share:.0%} are below {required:g}:1."
    if share < _CONFIRMED_SHARE and observation.rule.wcag == ("1.4.3", "1.4.6"):
        enhanced = {"id": "color-contrast-enhanced", "wcag": ("1.4.6",), "level": "AAA"}
        stricter = _decide(
            replace(observation, rule=observation.rule.model_copy(update=enhanced)), pairs
        )
        if stricter.verdict == "violation" or share <= _WITHDRAWN_SHARE:
            return stricter
    if share <= _WITHDRAWN_SHARE:
        return replace(
            observation,
            withdrawn=True,
            cause="contrast that pixels show to be enough",
            title="Text that axe could not measure has enough contrast",
            detail=measured,
            fix="Nothing needs to change.",
            recheck=f"Withdrawn. {measured}",
        )
    if share < _CONFIRMED_SHARE:
        return replace(observation, detail=measured, recheck=f"Left unsure. {measured}")

    text, background = faint[len(faint) // 10]
    confirmed = faint_text(observation, text, background, required)
    colour = element.style["color"]
    blames_text = {pair[0] for pair in pairs} == {text} and confirmed.cause.endswith(text)
    if len(pairs) > 1 and not (blames_text or confirmed.cause.endswith(colour)):
        # One pixel's colour is no cause: it differs from line to line.
        confirmed = replace(
            confirmed,
            cause=f"the colour {colour} on a varying background",
            title="Text is too faint on a picture or gradient",
            detail=f"{measured} Among the faintest is {text} on {background}.",
        )
    if is_sign:
        reason = f"Advice, since it may be an icon or a logo rather than text. {measured}"
        return replace(confirmed, verdict="advice", recheck=reason)
    return replace(confirmed, verdict="violation", recheck=f"Confirmed. {measured}")


FROM_PIXELS = Recheck(("color-contrast", "color-contrast-enhanced"), text_pixels, _decide)
