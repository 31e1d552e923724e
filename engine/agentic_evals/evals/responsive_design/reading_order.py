"""Content that is shown in one order and written in another."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_control, is_heading
from agentic_evals.model.text import shorten
from agentic_evals.model.visibility import is_exposed, is_seen

RULE = Rule(
    id="reading-order",
    title="Content is shown in another order than it is read",
    why="A screen reader follows the source, so people hear steps or sections out of turn.",
    severity="serious",
    effort="medium",
    wcag=("1.3.2",),
    test="CSS moves blocks of text before those that precede them. It is a violation if their "
    "numbers rise only as shown, or paragraphs are shuffled, or text is read under the wrong "
    "heading. Other text that is reordered down a column, or in a row of three, is unsure. "
    "Landmarks are exempt.",
)

_NUMBERED = re.compile(r"(?:[^\W\d]{3,8} )?(\d{1,2})(?!\d|[.,:]\d)")
_INDEPENDENT = {"nav", "aside", "header", "footer", "main", "figure", "figcaption", "caption"}
_OF_A_TABLE = {"thead", "tbody", "tfoot", "legend"}
_PROSE = 40


@measured(agent="responsive-design", needs=[DOM], rules=[RULE], depth=Depth.FULL, viewports="ends")
def reading_order(view: View) -> Iterator[Observation]:
    """Blocks of text that CSS shows out of their order."""
    for container in view[DOM].elements:
        blocks = [child for child in container.children if _is_block_of_text(child)]
        is_rtl = container.style.get("direction") == "rtl"
        yield from _headings_side_by_side(container, blocks)
        swaps = [(a, b) for a, b in pairwise(blocks) if b.box.comes_before(a.box, is_rtl)]
        if not swaps or not is_exposed(container):
            continue
        shown = sorted(
            blocks,
            key=lambda element: (
                round(element.box.y / 8),
                -element.box.x if is_rtl else element.box.x,
            ),
        )
        down_column = [(a, b) for a, b in swaps if not a.box.shares_line(b.box)]
        is_proven = (_counts_up(shown) and not _counts_up(blocks)) or any(
            is_heading(later)
            and len(earlier.text) > _PROSE
            and not any(map(is_heading, blocks[:1]))
            for earlier, later in down_column
        )
        is_proven = is_proven or (bool(down_column) and all(map(_is_paragraph, blocks)))
        is_prose = all(len(element.text) > _PROSE for element in swaps[0])
        if is_proven or (is_prose and (down_column or len(blocks) >= 3)):
            earlier, later = swaps[0]
            yield Observation(
                rule=RULE,
                element=container,
                verdict="violation" if is_proven else "unsure",
                detail=f'"{shorten(later.text, 40)}" is shown before '
                f'"{shorten(earlier.text, 40)}", '
                "and comes after it in the source.",
                fix=f"Put the children of {container.label} in the order in which they are shown, "
                "and remove the order, reversed direction or offsets that move them.",
            )


def _headings_side_by_side(container: Element, blocks: list[Element]) -> Iterator[Observation]:
    for index, (first, second) in enumerate(pairwise(blocks)):
        if not (is_heading(first) and is_heading(second) and first.box.shares_line(second.box)):
            continue
        for later in blocks[index + 2 : index + 4]:
            if later.box.shares_column(first.box) and not later.box.shares_column(second.box):
                yield Observation(
                    rule=RULE,
                    element=container,
                    detail=f'"{shorten(later.text, 40)}" is shown under '
                    f'"{shorten(first.text, 40)}", '
                    f'and read under "{shorten(second.text, 40)}".',
                    fix=f"In {container.label}, put each heading just before its own text.",
                )
                return


def _is_paragraph(element: Element) -> bool:
    return element.tag in ("p", "li") and element.text.endswith(".")


def _is_block_of_text(element: Element) -> bool:
    if element.tag in _INDEPENDENT | _OF_A_TABLE or not element.text or is_control(element):
        return False
    is_placed = element.style.get("position") not in ("fixed", "sticky")
    return is_placed and element.style.get("display") != "inline" and is_seen(element)


def _counts_up(blocks: list[Element]) -> bool:
    numbers = [int(found[1]) for block in blocks if (found := _NUMBERED.match(block.text))]
    return len(numbers) >= 2 and numbers == list(range(1, len(numbers) + 1))
