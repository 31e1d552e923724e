"""Lists that are made of typed bullets, numbers or styles."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from agentic_evals.browser.probes.passages import GENERATED, PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import HEADINGS, Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.prose import is_code
from agentic_evals.model.semantics import closest
from agentic_evals.model.visibility import is_exposed

RULE = Rule(
    id="list-by-looks",
    title="Lists are only styled as such",
    why="A screen reader cannot say how many items there are, nor let people skip them.",
    severity="moderate",
    wcag=("1.3.1",),
    test="Three lines or blocks in a row start with one bullet or with rising numbers, typed or "
    "drawn by CSS, and are not list items. Code and table cells are exempt.",
)

_MARKER = re.compile(r"\s*(?:([•·●○◦▪■□‣▸►→✓✔☐★])\s*|([-–*+>])\s+|\(?(\d{1,2}|[a-h])[.)]\s+)\S")
_HAS_OWN_MEANING = HEADINGS | {
    "li",
    "listitem",
    "nav",
    "tab",
    "td",
    "dt",
    "label",
    "button",
    "summary",
    "option",
}
_FEWEST = 3


@measured(
    agent="accessibility",
    needs=[PASSAGES, GENERATED],
    rules=[RULE],
    depth=Depth.FULL,
    viewports="widest",
)
def lists(view: View) -> Iterator[Observation]:
    """Lists that only look like it."""
    drawn = {
        generated.element: f"{generated.text} "
        for generated in view[GENERATED]
        if generated.side == "::before"
    }

    def opening(passage: Passage) -> str:
        is_styled_as_item = passage.block.style.get("display") == "list-item"
        marker = "• " if is_styled_as_item else drawn.get(passage.block, "")
        return (marker or drawn.get(passage.element, "")) + passage.text

    plain = [other for other in view[PASSAGES].all if _is_plain(other.element)]
    for passage in plain:
        if items := _longest_list(passage.text.split("\n")):
            yield _observe(passage.block, items, "lines")
    for parent, group in groupby(plain, lambda passage: passage.block.parent):
        siblings = list(group)
        if parent and (items := _longest_list([opening(sibling) for sibling in siblings])):
            first = next(sibling for sibling in siblings if opening(sibling) == items[0])
            yield _observe(first.block, items, "blocks")


def _is_plain(element: Element) -> bool:
    return is_exposed(element) and not (closest(element, _HAS_OWN_MEANING) or is_code(element))


def _longest_list(lines: Sequence[str]) -> list[str]:
    """The longest run of lines that share a bullet or count upwards, if it is long enough."""

    def series(numbered: tuple[int, str]) -> object:
        index, line = numbered
        marker = _MARKER.match(line)
        if not marker:
            return None
        if not marker[3]:
            return marker[1] or marker[2]
        return (int(marker[3]) if marker[3].isdigit() else ord(marker[3])) - index

    numbered = enumerate(line for line in lines if line.strip())
    runs = [[line for _, line in run] for key, run in groupby(numbered, series) if key is not None]
    longest = max(runs, key=len, default=[])
    return longest if len(longest) >= _FEWEST else []


def _observe(element: Element, items: list[str], unit: str) -> Observation:
    marker = _MARKER.match(items[0])
    tag = "ol" if marker and marker[3] else "ul"
    return Observation(
        rule=RULE,
        element=element,
        detail=f"{len(items)} {unit} start with {'numbers' if tag == 'ol' else 'bullets'}, and "
        "none is a list item.",
        fix=f"Make the {unit} at {element.label} the <li> elements of a <{tag}>.",
    )
