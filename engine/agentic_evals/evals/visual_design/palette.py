"""Colours that are nearly the same, and so were probably meant to be."""

from collections import defaultdict
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.contrast import keeps_contrast
from agentic_evals.model.colour import distance, from_css, luminance
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.prose import is_code
from agentic_evals.model.text import count
from agentic_evals.model.visibility import is_seen

RULE = Rule(
    id="near-duplicate-colour",
    title="The palette has colours that are nearly the same",
    why="Nobody sees the difference, but each one must be found and changed with the others.",
    severity="minor",
    test="Two colours of text, or two of backgrounds, are within 6 of 255 in every channel. Tints "
    "of white, which tell surfaces apart, are exempt, and so is a change that would cost contrast. "
    "Always advice.",
)

_NEAR = 6
_TINT_OF_WHITE = 0.85


@measured(
    agent="visual-design",
    needs=[DOM],
    rules=[RULE],
    depth=Depth.FULL,
    viewports="widest",
    _in_states=False,
)
def palette(view: View) -> Iterator[Observation]:
    """Near-duplicate colours."""
    seen = [element for element in view[DOM].elements if is_seen(element) and not element.in_frame]
    yield from _near_duplicates("color", [e for e in seen if e.own_text and not is_code(e)])
    yield from _near_duplicates("background-color", seen)


def _near_duplicates(name: str, elements: list[Element]) -> Iterator[Observation]:
    users = defaultdict(list)
    for element in elements:
        colour = from_css(element.style.get(name, ""))
        # Colours that a script sets one by one are data, as in a heat map.
        if colour and "color" not in element.attributes.get("style", ""):
            users[colour].append(element)
    kept: list[str] = []
    for colour in sorted(users, key=lambda colour: (-len(users[colour]), colour)):
        twin = next((other for other in kept if distance(colour, other) <= _NEAR + 0.5), None)
        if not twin or luminance(colour) > _TINT_OF_WHITE:
            kept.append(colour)
            continue
        met = {other for element in users[colour] for other in _colours_met(name, element)}
        if not all(keeps_contrast(colour, twin, other) for other in met):
            continue
        yield Observation(
            rule=RULE,
            element=users[colour][0],
            verdict="advice",
            subject=f"{name} {colour}",
            detail=f"{name} is {colour} on {count(len(users[colour]), 'element')}, and {twin} on "
            f"{len(users[twin])}.",
            fix=f"Replace {colour} with {twin}, starting at {users[colour][0].label}.",
        )


def _colours_met(name: str, element: Element) -> Iterator[str]:
    """What a text stands on, or the texts that stand on a background."""
    if name == "color":
        around = (element, *element.ancestors())
        grounds = (from_css(outer.style.get("background-color", "")) for outer in around)
        yield next(filter(None, grounds), "#ffffff")
    else:
        texts = (inner for inner in (element, *element.descendants()) if inner.own_text)
        yield from filter(None, (from_css(text.style.get("color", "")) for text in texts))
