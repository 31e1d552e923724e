"""Text that is cut off, or runs into other text, when a reader zooms in or spaces it out."""

from collections.abc import Iterator

from agentic_evals.browser.probes.text_fit import SIZES, TEXT_FIT, Misfit, Strain, TextFit
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import HEADINGS, Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest
from agentic_evals.model.terms import Verdict

_WHY = "People with low vision or dyslexia enlarge and respace text, and then cannot read this."
_EXEMPT = "Text that ends in an ellipsis, can be scrolled to, or is hidden altogether is exempt."

RULES: dict[Strain, Rule] = {
    "rest": Rule(
        id="text-lost",
        title="Text is cut off or overlaps",
        why="Nobody can read it, and the page looks broken.",
        severity="serious",
        test=f"Text is cut off, or lies on other text, in the page as it loads. {_EXEMPT}",
    ),
    "zoom": Rule(
        id="text-lost-on-zoom",
        title="Text is lost at 200% zoom",
        why=_WHY,
        severity="serious",
        wcag=("1.4.4",),
        level="AA",
        test="Text that was whole is cut off, or lies on other text, at 640 by 512 px.",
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
    "text": Rule(
        id="text-lost-when-enlarged",
        title="Text is lost when only the text is enlarged",
        why=_WHY,
        severity="moderate",
        wcag=("1.4.4",),
        level="AA",
        test="The same with every font at twice its size. Always advice, since WCAG is met if "
        "zooming the whole page works.",
    ),
}
UNZOOMABLE = Rule(
    id="text-ignores-zoom",
    title="Text does not grow when the page is zoomed",
    why="People with low vision zoom in, and it stays as small as it was.",
    severity="serious",
    wcag=("1.4.4",),
    level="AA",
    test="Its size follows the window's width so closely that 500% zoom would not double it.",
)
DROPPED = Rule(
    id="content-lost-on-reflow",
    title="Content is hidden in a narrow window",
    why="People on a phone, or zoomed in, cannot get at it at all.",
    severity="serious",
    effort="medium",
    wcag=("1.4.10",),
    level="AA",
    test="At 320 px, all links of a navigation, a headed section or sentences are hidden, and no "
    "control or text appears in their place. Hidden sentences are unsure, since they may be said "
    "elsewhere.",
)
BARS = Rule(
    id="bars-fill-window",
    title="Fixed bars fill much of a zoomed window",
    why="People who zoom in read the page through a slit.",
    severity="moderate",
    wcag=("1.4.10",),
    level="AA",
    test="At 200% zoom, fixed and sticky bars take over 40% of the window. Always advice.",
)
_SENTENCE = 60
_TOLD_BY: dict[Strain, tuple[Strain, ...]] = {
    "reflow": ("zoom",),
    "text": ("zoom", "reflow", "spacing"),
}
_STEPS: dict[Strain, str] = {
    "rest": "",
    "text": "Enlarge only the text to 200%, as Firefox's Zoom Text Only does.",
    "zoom": "Zoom to 200%.",
    "reflow": "Zoom to 400%, or resize the window to 320 px.",
    "spacing": "Apply WCAG's text spacing, as a bookmarklet or an extension does.",
}


@measured(
    agent="responsive-design",
    needs=[TEXT_FIT],
    rules=[*RULES.values(), UNZOOMABLE, DROPPED, BARS],
    depth=Depth.FULL,
    viewports="widest",
)
def text_fit(view: View) -> Iterator[Observation]:
    """Text that is cut off, overlaps or goes missing, at rest and when zoomed or spaced out."""
    evidence = view[TEXT_FIT]
    lost = {(misfit.strain, misfit.element) for misfit in evidence.misfits}
    # The lines of one box are one fault.
    reported = set()
    for misfit in evidence.misfits:
        key = (misfit.strain, misfit.other)
        is_told = any((other, misfit.element) in lost for other in _TOLD_BY.get(misfit.strain, ()))
        if key not in reported and not is_told:
            reported.add(key)
            yield _observe(misfit)
    for element, (wide, narrow) in evidence.sizes.items():
        if narrow * 5 < wide * 2 and narrow < 16:
            yield Observation(
                rule=UNZOOMABLE,
                element=element,
                steps=_STEPS["reflow"],
                detail=f"At 400% zoom it is {narrow * 4 / wide:.0%} of its size; it must reach "
                "200%.",
                fix=f"Size {element.label} in rem, or in clamp() with a minimum in rem.",
            )
    yield from _dropped(evidence)
    if (taken := sum(evidence.bars.values())) > SIZES["zoom"].height * 0.4:
        tallest = max(evidence.bars, key=evidence.bars.__getitem__)
        yield Observation(
            rule=BARS,
            element=tallest,
            verdict="advice",
            steps="Zoom to 200%, and scroll down.",
            detail=f"Bars take {taken:.0f} px of the window's {SIZES['zoom'].height}.",
            fix=f"Make {tallest.label} static under @media (max-height: 600px).",
        )


def _dropped(evidence: TextFit) -> Iterator[Observation]:
    remaining = [closest(size, {"a"}) for size in evidence.sizes]
    reachable = {link.attributes.get("href") for link in remaining if link}
    navigations: set[Element] = set()
    sections: set[Element] = set()
    for element in evidence.dropped:
        link, navigation = closest(element, {"a"}), closest(element, {"nav", "navigation"})
        if link and navigation and link.attributes.get("href") not in reachable:
            # A link that keeps its icon and hides its words is still there.
            is_shortened = not evidence.sizes.keys().isdisjoint(navigation.descendants())
            if navigation not in navigations and not (link.children or is_shortened):
                navigations.add(navigation)
                yield _hidden(navigation, "violation")
        elif element.tag in HEADINGS and (section := _whole_section(element, evidence)):
            sections.add(section)
            yield _hidden(section, "violation")
        elif len(element.own_text) > _SENTENCE and sections.isdisjoint(element.ancestors()):
            yield _hidden(element, "unsure")


def _whole_section(heading: Element, evidence: TextFit) -> Element | None:
    """What holds a heading, if that and a paragraph with it are gone, and nothing in it remains."""
    section = heading.parent
    if not section or closest(section, {"nav", "navigation", "header", "footer"}):
        return None
    inside = list(section.descendants())
    has_prose = any(
        element.tag in ("p", "li", "td") and element in evidence.dropped for element in inside
    )
    return section if has_prose and evidence.sizes.keys().isdisjoint(inside) else None


def _hidden(element: Element, verdict: Verdict) -> Observation:
    return Observation(
        rule=DROPPED,
        element=element,
        verdict=verdict,
        steps=_STEPS["reflow"],
        detail="At 320 px it is hidden, and nothing offers to show it.",
        fix=f"Keep {element.label} in the narrow layout, or add a button that shows it.",
    )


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
        verdict="advice" if misfit.strain == "text" else "violation",
        picture=misfit.picture,
        steps=_STEPS[misfit.strain],
        detail=detail,
        fix=fix,
    )
