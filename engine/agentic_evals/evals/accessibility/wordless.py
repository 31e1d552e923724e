"""Values that are shown by an icon, a colour or the length of a bar, and by no word."""

import re
from collections import defaultdict
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.passages import GENERATED
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.passages import is_worded
from agentic_evals.model.colour import from_css, hue_name
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, says_nothing, spoken_text
from agentic_evals.model.text import some_of
from agentic_evals.model.visibility import is_exposed, is_seen
from agentic_evals.model.words import phrases

LONE_ICON = Rule(
    id="icon-only-value",
    title="Values are shown only by an icon",
    why="People who use a screen reader meet an empty cell where others see an answer.",
    severity="serious",
    wcag=("1.1.1",),
    test="Table cells hold nothing but icons from a font, a background or an unnamed SVG, which "
    "differ within their column; or five such icons of two kinds stand in a row with no figure "
    "beside them, as a rating does; or a background icon marks only some items of a list. A bar "
    "whose length is the only figure is known by its class, so it is advice.",
)
COLOUR_ONLY = Rule(
    id="colour-only-value",
    title="Values are shown only by a colour",
    why="People who are colour-blind, or use a screen reader, cannot tell one from another.",
    severity="serious",
    wcag=("1.4.1",),
    test="In the rows of a list or table, empty marks of one size differ only in hue, and no text "
    "in those rows goes with the hue. It is unsure unless the hues include red or green.",
)

_ROWS = {"li", "tr", "listitem", "row"}


@measured(
    agent="accessibility",
    needs=[DOM, GENERATED],
    rules=[LONE_ICON, COLOUR_ONLY],
    depth=Depth.FULL,
    viewports="widest",
)
def wordless(view: View) -> Iterator[Observation]:
    """Icons, colours and bars that are the only sign of a value."""
    seen = [element for element in view[DOM].elements if is_seen(element)]
    glyphs = {g.element: g.text for g in view[GENERATED] if not is_worded(g) and not g.alternative}
    yield from _lone_icons(seen, glyphs)
    yield from _colours(seen, {generated.element for generated in view[GENERATED]})
    for element in seen:
        yield from _bare_bar(element)


def _icon_of(element: Element, glyphs: dict[Element, str]) -> str:
    """What tells a wordless icon from others, or nothing if the element is not one."""
    if element.tag == "svg":
        return str([sorted(part.attributes.items()) for part in (element, *element.descendants())])
    picture = element.style.get("background-image", "")
    return glyphs.get(element, "") + (picture if picture.startswith("url(") else "")


def _lone_icons(seen: list[Element], glyphs: dict[Element, str]) -> Iterator[Observation]:
    columns: dict[tuple[Element | None, int], dict[Element, str]] = defaultdict(dict)
    for element in seen:
        if element.tag == "td" and element.parent and says_nothing(element):
            icon = "".join(_icon_of(part, glyphs) for part in (element, *element.descendants()))
            place = (closest(element, {"table"}), element.parent.children.index(element))
            columns[place][element] = icon
        elif len(element.children) == 5 and _is_bare_rating(element, glyphs):
            yield Observation(
                rule=LONE_ICON,
                element=element,
                detail="Five icons show a rating, and no text or name gives it.",
                fix=f'Give {element.label} role="img" and an aria-label such as "4 of 5 stars".',
            )
        elif element.tag in ("ul", "ol"):
            yield from _marked_items(element)
    for column in columns.values():
        if len(set(column.values())) > 1:
            for cell in filter(column.__getitem__, column):
                yield Observation(
                    rule=LONE_ICON,
                    element=cell,
                    detail="It holds only an icon, with no text or name.",
                    fix=f"Add visually hidden text to {cell.label} that says what the icon means.",
                )


def _marked_items(listing: Element) -> Iterator[Observation]:
    """Items that a background picture sets apart from the others."""
    items = listing.children
    marks = [
        mark
        for item in items
        for mark in item.children
        if item.own_text and _icon_of(mark, {}) and mark.tag != "svg" and says_nothing(mark)
    ]
    is_one_sign = len({_icon_of(mark, {}) for mark in marks}) == 1
    if is_one_sign and len(marks) < len(items) and "aria-hidden" not in marks[0].attributes:
        for mark in marks:
            yield Observation(
                rule=LONE_ICON,
                element=mark,
                detail="A background picture marks only some items, and has no text or name.",
                fix=f'Give {mark.label} role="img" and an aria-label that says what it means.',
            )


def _is_bare_rating(element: Element, glyphs: dict[Element, str]) -> bool:
    looks = [
        (_icon_of(child, glyphs), child.style.get("color"), child.style.get("font-weight"))
        for child in element.children
    ]
    is_two_runs = len(set(looks)) == 2 and looks[0] != looks[-1] and all(look[0] for look in looks)
    around = element.parent or element
    has_figure = phrases("rating_figure", around).search(spoken_text(around))
    return is_two_runs and says_nothing(element) and not has_figure


def _colours(seen: list[Element], with_content: set[Element]) -> Iterator[Observation]:
    kinds: dict[tuple[object, ...], list[tuple[Element, Element, str]]] = defaultdict(list)
    for mark in seen:
        width, height = round(mark.box.width), round(mark.box.height)
        if mark.children or mark.own_text or mark in with_content or max(width, height) > 28:
            continue
        colour = from_css(mark.style.get("background-color", ""))
        row = closest(mark, _ROWS)
        if colour and row and row.text and says_nothing(mark) and abs(width - height) <= 2:
            kinds[row.parent, mark.tag, width].append((mark, row, hue_name(colour) or "grey"))
    for marks in kinds.values():
        hues = [hue for _, _, hue in marks]
        rows = [row for _, row, _ in marks]
        # A legend gives each colour one row, and is itself the key to a chart.
        if len(set(hues)) < 2 or len(set(rows)) < len(rows) or _text_follows_hue(marks):
            continue
        is_traffic_light = bool({"red", "green"} & set(hues)) and not {"blue", "purple"} & set(hues)
        if is_traffic_light or len(set(hues)) < len(hues):
            yield Observation(
                rule=COLOUR_ONLY,
                element=marks[0][0],
                verdict="violation" if is_traffic_light else "unsure",
                detail=f"{len(marks)} marks are {some_of(hues)}, and differ in nothing else.",
                fix=f"Put a word beside {marks[0][0].label} and the others, or vary their shapes.",
            )


def _text_follows_hue(marks: list[tuple[Element, Element, str]]) -> bool:
    if all(phrases("status", row).search(spoken_text(row)) for _, row, _ in marks):
        return True
    words: dict[str, list[set[str]]] = defaultdict(list)
    for _, row, hue in marks:
        words[hue].append(set(re.findall(r"[^\W\d]{2,}", spoken_text(row).lower())))
    repeated = max(words, key=lambda hue: len(words[hue]))
    others = [each for hue in words if hue != repeated for each in words[hue]]
    if len(words[repeated]) > 1 and set.intersection(*words[repeated]).difference(*others):
        return True
    # Text in the mark's own cell or badge, apart from the row's name, is its label.
    labels = [(mark.parent or row, row) for mark, row, _ in marks]
    return all(label.text and not row.text.startswith(label.text) for label, row in labels)


def _bare_bar(bar: Element) -> Iterator[Observation]:
    is_gauge = re.search("rating|stars|score|progress|meter", bar.attributes.get("class", ""))
    if not (is_gauge and len(bar.children) == 1 and bar.parent):
        return
    fill = bar.children[0]
    near = [closest(bar, _ROWS) or bar, *(e for e in bar.parent.children if len(e.text) < 40)]
    has_figure = any(re.search(r"\d", element.text) for element in near) or re.search(
        r"\d", bar.parent.own_text
    )
    has_role = any("role" in element.attributes for element in (bar, fill))
    is_measured = re.search(r"width:\s*[\d.]+%", fill.attributes.get("style", ""))
    if is_measured and says_nothing(bar) and is_exposed(bar) and not (has_figure or has_role):
        yield Observation(
            rule=LONE_ICON,
            element=bar,
            verdict="advice",
            detail="The length of a bar shows a value, and no text or name gives it.",
            fix=f'Give {bar.label} role="img" and an aria-label that states the value.',
        )
