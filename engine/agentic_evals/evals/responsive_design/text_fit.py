"""Text that is cut off, or runs into other text, when a reader zooms in or spaces it out."""

from collections.abc import Iterator

from agentic_evals.browser.probes.text_fit import TEXT_FIT, Misfit, Strain
from agentic_evals.evals.api import Depth, Note, View, measured
from agentic_evals.model.findings import Observation, Rule

_WHY = "People with low vision or dyslexia enlarge and respace text, and then cannot read this."
_EXEMPT = "Text that ends in an ellipsis, can be scrolled to, or is hidden altogether is exempt."

RULES: dict[Strain, Rule] = {
    "zoom": Rule(
        id="text-lost-on-zoom",
        title="Text is lost at 200% zoom",
        why=_WHY,
        severity="serious",
        wcag=("1.4.4",),
        level="AA",
        test=f"Text that was whole is cut off, or lies on other text, at 640 by 512 px. {_EXEMPT}",
    ),
    "reflow": Rule(
        id="text-lost-on-reflow",
        title="Text is lost at a width of 320 px",
        why=_WHY,
        severity="serious",
        wcag=("1.4.10",),
        level="AA",
        test="The same at 320 px, for text that was whole at 200%.",
    ),
    "spacing": Rule(
        id="text-lost-on-spacing",
        title="Text is lost when it is spaced out",
        why=_WHY,
        severity="moderate",
        wcag=("1.4.12",),
        level="AA",
        test="The same with a line height of 1.5, 0.12em between letters, 0.16em between words "
        "and 2em after paragraphs.",
    ),
}
_STEPS: dict[Strain, str] = {
    "zoom": "Zoom to 200%.",
    "reflow": "Zoom to 400%, or resize the window to 320 px.",
    "spacing": "Apply WCAG's text spacing, as a bookmarklet or an extension does.",
}


@measured(
    agent="responsive-design",
    needs=[TEXT_FIT],
    rules=list(RULES.values()),
    depth=Depth.FULL,
    viewports="widest",
)
def text_fit(view: View) -> Iterator[Observation | Note]:
    """Text that is cut off or overlaps when zoomed or spaced out."""
    evidence = view[TEXT_FIT]
    if evidence.sampled:
        yield Note("Only the first 4,000 pieces of text were measured.", sampled=True)
    lost_on_zoom = {misfit.element for misfit in evidence.misfits if misfit.strain == "zoom"}
    # The lines of one box are one fault.
    reported = set()
    for misfit in evidence.misfits:
        key = (misfit.strain, misfit.other)
        if key not in reported and not (
            misfit.strain == "reflow" and misfit.element in lost_on_zoom
        ):
            reported.add(key)
            yield _observe(misfit)


def _observe(misfit: Misfit) -> Observation:
    label, other = misfit.element.label, misfit.other.label
    if misfit.kind == "overlapping":
        detail = f"It runs into {other}; both must stay readable."
        fix = f"Let the box of {label} grow with its text: use min-height, and let lines wrap."
    elif misfit.other is misfit.element:
        detail = "Its own box cuts it off; all of it must stay readable."
        fix = f"Let {label} wrap and grow: use min-height and max-width instead of fixed sizes."
    else:
        detail = f"{other[0].upper()}{other[1:]} cuts it off; all of it must stay readable."
        fix = f"Let {label} wrap and {other} grow, or give that overflow: auto."
    return Observation(
        rule=RULES[misfit.strain],
        element=misfit.element,
        picture=misfit.picture,
        steps=_STEPS[misfit.strain],
        detail=detail,
        fix=fix,
    )
