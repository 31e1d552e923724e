"""Deciding whether a link stands out from its sentence, where an overlap makes axe give up."""

from dataclasses import replace

from agentic_evals.browser.probes.link_colours import LinkColours, link_colours
from agentic_evals.evals.api import Recheck
from agentic_evals.model.colour import contrast, shown_ratio
from agentic_evals.model.observations import Observation

_REQUIRED = 3


def _decide(observation: Observation, colours: LinkColours | None) -> Observation:
    assert observation.element
    if not colours:
        return replace(observation, recheck="Left unsure: a background may set it apart.")
    link, text, is_plain = colours
    measured = f"Its colour is {shown_ratio(link, text)} from the text around it ({link}, {text})."
    if not is_plain:
        measured = "Its type or its background differs from the text around it."
    if contrast(link, text) >= _REQUIRED or not is_plain:
        return replace(
            observation,
            withdrawn=True,
            cause="links that stand out",
            title="Links that axe could not measure stand out from their text",
            detail=measured,
            fix="Nothing needs to change.",
            recheck=f"Withdrawn. {measured}",
        )
    return replace(
        observation,
        verdict="violation",
        detail=f"{measured} With no other sign, it needs {_REQUIRED}:1.",
        fix=f"Underline {observation.element.label}.",
        recheck=f"Confirmed. {measured}",
    )


FROM_STYLES = Recheck(("link-in-text-block",), link_colours, _decide)
