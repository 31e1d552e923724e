"""Controls that only a pointer can work, and lists that navigate as soon as they change."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from agentic_evals.browser.probes.controls import CONTROLS, MOST_KINDS, Control, DropDown
from agentic_evals.evals.api import Depth, Note, View, measured
from agentic_evals.model.findings import Observation, Rule

POINTER_ONLY = Rule(
    id="pointer-only",
    title="Controls work only with a pointer",
    why="People who use a keyboard, a switch or a screen reader cannot do what the control does.",
    severity="critical",
    wcag=("2.1.1",),
    test="It looks clickable and a click has an effect, but Tab does not reach it, or neither "
    "Enter nor Space works it. Items of menus, tab lists and the like are exempt, as is whatever "
    "holds a real control. One that seems to delete or sign out is never tried, and is unsure.",
)
IGNORES_SPACE = Rule(
    id="ignores-space",
    title="Custom controls ignore Space",
    why="People expect Space to work a button or a checkbox, and here it scrolls the page.",
    severity="moderate",
    test="A button, checkbox or switch role answers Enter but not Space. Always advice.",
)
ON_INPUT = Rule(
    id="input-changes-context",
    title="Choosing from a list leaves the page",
    why="People who go through the options with the arrows are taken away at the first one.",
    severity="serious",
    wcag=("3.2.2",),
    test="An arrow key on a drop-down list navigates to another page or opens a window. It is "
    "unsure if the text around it may warn of that, or if only the query changes.",
)

_WARNING = re.compile(r"\b(will|automatically|takes you|redirects?|reloads?|jump to|go to)\b", re.I)


@measured(
    agent="accessibility",
    needs=[CONTROLS],
    rules=[POINTER_ONLY, IGNORES_SPACE, ON_INPUT],
    depth=Depth.FULL,
    viewports="widest",
)
def controls(view: View) -> Iterator[Observation | Note]:
    """Controls that need a pointer, by clicking and pressing them."""
    evidence = view[CONTROLS]
    if evidence.untried:
        yield Note(f"Only {MOST_KINDS} kinds of control were tried.", sampled=True)
    for control in evidence.custom:
        element = control.element
        if control.works_by == ("click",) or (control.works_by is None and not control.takes_tab):
            yield _pointer_only(
                control, is_proven=bool(control.works_by) and not evidence.is_restless
            )
        elif control.works_by == ("Enter",) and element.attributes.get("role", "link") != "link":
            yield Observation(
                rule=IGNORES_SPACE,
                element=element,
                verdict="advice",
                steps="Tab to it, and press Space.",
                detail="Enter works it, and Space does nothing; both should work it.",
                fix=f"Make {element.label} a native control, or handle Space in its key handler.",
            )
    for drop_down in evidence.leaving:
        yield _leaves(drop_down, view.url)


def _pointer_only(control: Control, is_proven: bool) -> Observation:
    fault = "neither Enter nor Space works it" if control.takes_tab else "Tab does not reach it"
    return Observation(
        rule=POINTER_ONLY,
        element=control.element,
        verdict="violation" if is_proven else "unsure",
        title="" if is_proven else "To check: things that look clickable but need a pointer",
        steps="Click it, then try to do the same by keyboard.",
        detail=f"{'A click works it' if is_proven else 'It looks clickable'}, but {fault}.",
        fix=f"Make {control.element.label} a <button>, or an <a> with an href if it navigates.",
    )


def _leaves(drop_down: DropDown, page_url: str) -> Observation:
    reloads = drop_down.departure == f"goes to {urlsplit(page_url).path}"
    is_unsure = reloads or bool(_WARNING.search(drop_down.text_around))
    return Observation(
        rule=ON_INPUT,
        element=drop_down.element,
        verdict="unsure" if is_unsure else "violation",
        title="To check: a list that loads a page as soon as it changes" if is_unsure else "",
        steps="Tab to it, and press an arrow key.",
        detail=f"At the first change it {drop_down.departure}; it should wait for a button.",
        fix=f"Add a button beside {drop_down.element.label} that applies the choice.",
    )
