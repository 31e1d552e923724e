"""Meaning that only a stylesheet carries: generated words, strokes and backgrounds."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.passages import GENERATED, Generated
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.passages import is_worded
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import holds_field
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_control, says_nothing, spoken_text
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_exposed, is_seen
from agentic_evals.model.words import phrases

WORDS = Rule(
    id="text-only-in-css",
    title="Words exist only in a stylesheet",
    why="They cannot be searched, copied or translated, and go when people apply their own styles.",
    severity="moderate",
    wcag=("1.3.1",),
    test="::before or ::after adds words that the markup lacks. It is advice, since browsers "
    "expose them, unless they are hidden from assistive technology too. Icon ligatures are exempt.",
)
STRUCK = Rule(
    id="struck-only-in-css",
    title="Old values are struck out only by CSS",
    why="A screen reader reads two prices, and nothing says which one holds.",
    severity="moderate",
    wcag=("1.3.1",),
    test="A list item, or a figure beside another, has line-through, with no <del> or <s> and no "
    "word that tells them apart.",
)
BACKGROUND = Rule(
    id="background-image-only",
    title="Pictures with no alternative are set as backgrounds",
    why="If one says anything, people who use a screen reader or forced colours miss it.",
    severity="moderate",
    wcag=("1.1.1",),
    test="An element in the flow of the content, of 100 by 60 px or more, has a background picture "
    "and no text, name or role. Always unsure, since it may be decoration.",
)
CURRENT = Rule(
    id="current-only-in-css",
    title="The current step is shown only by its style",
    why="People who use a screen reader hear the steps, and not which one they are at.",
    severity="moderate",
    wcag=("1.3.1",),
    test="One item of an ordered list without links has a class such as active, looks different, "
    "and has no aria-current or hidden text. This is advice, since a class name proves nothing.",
)


@measured(
    agent="accessibility",
    needs=[DOM, GENERATED],
    rules=[WORDS, STRUCK, BACKGROUND, CURRENT],
    depth=Depth.FULL,
    viewports="widest",
)
def css_meaning(view: View) -> Iterator[Observation]:
    """Words, strokes, pictures and states that only a stylesheet has."""
    seen = [element for element in view[DOM].elements if is_seen(element)]
    for generated in view[GENERATED]:
        yield from _words(generated)
    for element in seen:
        yield from _struck(element)
        yield from _background(element)
        yield from _current_step(element)


def _words(generated: Generated) -> Iterator[Observation]:
    element = generated.element
    words = generated.text.strip(" :()").lower()
    # A table that is stacked on a small screen repeats its headers in its cells.
    is_repeated = words in spoken_text(element.parent or element).lower() or element.tag == "td"
    if is_worded(generated) and not (is_repeated or generated.alternative):
        is_unread = generated.alternative == "" or not is_exposed(element)
        yield Observation(
            rule=WORDS,
            element=element,
            verdict="violation" if is_unread and not element.text else "advice",
            detail=f'Its {generated.side} shows "{shorten(generated.text, 60)}", which is not '
            "among its text.",
            fix=f"Move the words into the markup of {element.label}.",
        )


def _struck(element: Element) -> Iterator[Observation]:
    if "line-through" not in element.style.get("text-decoration-line", "") or not element.parent:
        return
    around = spoken_text(element.parent)
    is_among_figures = re.search(r"\d", element.text) and len(re.findall(r"\d[\d.,]*", around)) > 1
    is_told = phrases("former_value", element).search(around)
    item = closest(element, {"li"})
    is_whole_item = item and item.text == element.text and not holds_field(item)
    is_marked_up = is_told or closest(element, {"del", "s"})
    if (is_among_figures or is_whole_item) and is_exposed(element) and not is_marked_up:
        yield Observation(
            rule=STRUCK,
            element=element,
            detail=f'"{element.text}" is struck out by text-decoration alone.',
            fix=f"Make {element.label} a <del>, and put what that means in visually hidden text.",
        )


def _background(element: Element) -> Iterator[Observation]:
    style, box = element.style, element.box
    is_picture = style.get("background-image", "").startswith("url(")
    if not is_picture or box.width < 100 or box.height < 60 or element.children:
        return
    is_in_flow = (
        style.get("position") in ("static", "relative") and "role" not in element.attributes
    )
    around = closest(element, {"main", "article", "header", "footer", "nav", "aside"})
    is_content = not around or around.tag in ("main", "article")
    is_content = is_content and not closest(element, {"a", "button"})
    if is_in_flow and is_content and is_exposed(element) and says_nothing(element):
        yield Observation(
            rule=BACKGROUND,
            element=element,
            verdict="unsure",
            detail=f"It shows a picture of {box.width:.0f} by {box.height:.0f} px, and has no "
            "text.",
            fix=f"If {element.label} says something, make it an <img> with an alt; if not, give it "
            'aria-hidden="true".',
        )


def _current_step(steps: Element) -> Iterator[Observation]:
    if steps.tag != "ol" or len(steps.children) < 3:
        return
    inner = list(steps.descendants())
    if any(is_control(element) or "aria-current" in element.attributes for element in inner):
        return
    names = {"active", "current", "on", "is-active", "is-current", "selected"}
    marked = [
        child for child in steps.children if names & set(child.attributes.get("class", "").split())
    ]
    if len(marked) == 1 and marked[0].text and all(map(is_seen, marked[0].descendants())):
        [step] = marked
        if not phrases("current_step", step).search(step.text) and all(
            step.style != child.style for child in steps.children if child is not step
        ):
            yield Observation(
                rule=CURRENT,
                element=step,
                verdict="advice",
                detail="Only its style sets it apart from the other steps.",
                fix=f'Set aria-current="step" on {step.label}.',
            )
