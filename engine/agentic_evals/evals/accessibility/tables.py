"""Data that is laid out as a table without a table's markup, and the reverse."""

import re
from collections.abc import Iterator
from itertools import groupby

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import holds_field
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_decoration, is_heading, rows_of
from agentic_evals.model.visibility import is_exposed, is_seen

_WHY = "A screen reader reads out each value without saying what it is a value of."

NO_HEADERS = Rule(
    id="table-no-headers",
    title="Data tables have no header cells",
    why=_WHY,
    severity="serious",
    wcag=("1.3.1",),
    test="A regular table of short values has no header cell, or has its role removed, while its "
    "first row or column is set apart by its style or by holding words over figures. With nothing "
    "set apart, it is advice from three columns.",
)
LOOKS_LIKE = Rule(
    id="table-by-looks",
    title="Tables are only laid out as such",
    why=_WHY,
    severity="serious",
    effort="medium",
    wcag=("1.3.1", "1.3.2"),
    test="Three rows of short values are lined up in columns under a bold or shaded first row "
    "with no table role, or are lined up with spaces outside code.",
)
FOR_LAYOUT = Rule(
    id="layout-table-headers",
    title="Layout tables are marked up as data",
    why="A screen reader announces rows, columns and headers that mean nothing.",
    severity="moderate",
    effort="medium",
    wcag=("1.3.1",),
    test="A table of up to three rows holds headings, landmarks or one row of prose, and has "
    "header cells, a caption or a summary. Without those it is advice, unless it has the "
    "presentation role.",
)
UNCLEAR = Rule(
    id="table-headers-unclear",
    title="Tables with several levels of headers do not tie them to cells",
    why="A screen reader has to guess which headers belong to a value.",
    severity="moderate",
    wcag=("1.3.1",),
    test="Header cells span rows or columns, and none has scope nor any cell headers. Always "
    "advice.",
)

_TABLE_ROLES = {"table", "grid", "treegrid"}
_OF_A_PAGE = {"nav", "main", "aside", "header", "footer", "article", "section"}
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*\w{0,3}")
_GAP = re.compile(r"(?<=\S)(?:[ \xa0]{2,}|[ \xa0]*[\t|│][\s|]*)(?=[^\s|])")
_LONGEST_VALUE = 60

Rows = list[list[Element]]


@measured(
    agent="accessibility",
    needs=[DOM, PASSAGES],
    rules=[NO_HEADERS, LOOKS_LIKE, FOR_LAYOUT, UNCLEAR],
    depth=Depth.FULL,
    viewports="widest",
)
def tables(view: View) -> Iterator[Observation]:
    """Tables that only look like it, have no headers, or serve for layout."""
    for element in view[DOM].elements:
        if element.tag == "table" and is_exposed(element):
            yield from _real(element)
        elif len(element.children) >= 3 and element.visible and (rows := _laid_out_rows(element)):
            yield _by_looks(element, f"{len(rows)} rows of {len(rows[0])} boxes are lined up")
    for passage in view[PASSAGES].all:
        if lines := _spaced_rows(passage):
            yield _by_looks(passage.block, f"{lines} lines are put in columns with spaces")


def _by_looks(element: Element, measure: str) -> Observation:
    return Observation(
        rule=LOOKS_LIKE,
        element=element,
        detail=f"{measure}, and have no table role.",
        fix=f"Make {element.label} a <table>, with <th> for its headers.",
    )


def _real(table: Element) -> Iterator[Observation]:
    rows = rows_of(table)
    cells = [cell for row in rows for cell in row]
    headers = [c for c in cells if c.tag == "th" or c.role.endswith("header")]
    has_no_role = is_decoration(table)
    inner = [element for cell in cells for element in cell.descendants()]
    is_one_row_of_prose = len(rows) == 1 and all(
        len(cell.text) > _LONGEST_VALUE * 0.75 for cell in cells
    )
    holds_page = any(is_heading(element) or element.tag in _OF_A_PAGE for element in inner)
    if (len(rows) <= 3 and holds_page) or (cells and is_one_row_of_prose):
        if not has_no_role:
            yield _for_layout(table, bool(headers))
    elif headers and not has_no_role:
        spans = any(
            cell.attributes.get(name, "1") != "1" and len(row) > 1
            for row in rows
            for cell in row
            for name in ("colspan", "rowspan")
            if cell in headers
        )
        if spans and not any(cell.attributes.keys() & {"scope", "headers"} for cell in cells):
            yield Observation(
                rule=UNCLEAR,
                element=table,
                verdict="advice",
                detail="Its header cells span others, and neither scope nor headers is used.",
                fix=f"Give each <th> of {table.label} a scope, such as colgroup, col or row.",
            )
    elif _holds_values(rows) and not any(element.tag in ("table", "label") for element in inner):
        is_headed = bool(headers) or _heads(rows) or _heads(_turned(rows), by_style_only=True)
        if is_headed or (len(rows[0]) >= 3 and not has_no_role):
            yield Observation(
                rule=NO_HEADERS,
                element=table,
                verdict="violation" if is_headed else "advice",
                detail=f"It has {len(rows)} rows of {len(rows[0])} values, and "
                + ("its role is removed." if has_no_role else "no <th>."),
                fix=f"Remove the role from {table.label}, and use <th> for its headers."
                if has_no_role
                else f"Make the cells that head the rows or columns of {table.label} <th>.",
            )


def _for_layout(table: Element, has_headers: bool) -> Observation:
    has_caption = any(child.tag == "caption" for child in table.children)
    claims_data = has_headers or has_caption or bool(table.attributes.get("summary"))
    return Observation(
        rule=FOR_LAYOUT,
        element=table,
        verdict="violation" if claims_data else "advice",
        title="" if claims_data else "Tables are used for layout",
        detail="It holds parts of the page rather than values, and is exposed as a table.",
        fix=f'Lay {table.label} out with CSS, or give it role="presentation" and only <td> cells.',
    )


def _holds_values(rows: Rows) -> bool:
    if len(rows) < 3 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows[:-1]):
        return False
    cells = [cell for row in rows for cell in row]
    return sum(0 < len(cell.text) <= _LONGEST_VALUE for cell in cells) >= len(cells) * 0.7


def _turned(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=False)]


def _heads(rows: Rows, by_style_only: bool = False) -> bool:
    """Whether the first row is set apart from the others."""
    first, *rest = rows
    named = [cell for cell in first if cell.text]
    below = {_look(next((c for c in reversed(row) if c.text), row[-1])) for row in rest}
    if named and all(_look(cell) not in below for cell in named):
        return True
    return not by_style_only and (
        bool(closest(first[0], {"thead"}))
        or any(
            head.text
            and not re.search(r"\d", head.text)
            and all(_FIGURE.fullmatch(cell.text) for cell in column)
            for head, *column in _turned(rows)
        )
    )


def _look(cell: Element) -> tuple[object, ...]:
    carrier = next((element for element in (cell, *cell.descendants()) if element.own_text), cell)
    grounds = (element.style.get("background-color", "") for element in (cell, cell.parent or cell))
    return carrier.pixels("font-weight") >= 600, *grounds


def _laid_out_rows(container: Element) -> Rows:
    children = [child for child in container.children if is_seen(child)]
    if container.style.get("display", "").endswith("grid") and all(c.own_text for c in children):
        rows = [list(row) for _, row in groupby(children, lambda cell: round(cell.box.y))]
    else:
        rows = [[cell for cell in row.children if is_seen(cell)] for row in children]
        rows = [row for row in rows if len(row) > 1]
    if not _holds_values(rows) or closest(rows[0][0], {"table", "dl", "nav", *_TABLE_ROLES}):
        return []
    is_lined_up = all(
        abs(cell.box.x - head.box.x) <= 3 and cell.box.shares_line(row[0].box)
        for row in rows[1:-1]
        for head, cell in zip(rows[0], row, strict=True)
    )
    inner = (element for row in rows[:2] for cell in row for element in (cell, *cell.descendants()))
    has_meaning = any(is_heading(element) or element.tag in ("label", "input") for element in inner)
    is_plain_head = not any(
        element.tag in ("a", "button")
        for cell in rows[0]
        for element in (cell, *cell.descendants())
    )
    is_table = is_lined_up and is_plain_head and not has_meaning and is_exposed(container)
    return rows if is_table and _heads(rows) else []


def _spaced_rows(passage: Passage) -> int:
    lines = [line for line in passage.text.split("\n") if re.search(r"\w", line)]
    if len(lines) < 3 or closest(passage.element, {"code", "samp", "kbd", "img", "figure"}):
        return 0
    if holds_field(passage.element):
        return 0
    names = " ".join(
        e.attributes.get("class", "") for e in (passage.block, *passage.block.ancestors())
    )
    is_program = re.search(r"highlight|language-|code|terminal|console", names)
    if is_program or re.search(r"[{};=#]|^\s*\$ ", passage.text) or not is_exposed(passage.element):
        return 0
    gaps = [len(_GAP.findall(line)) for line in lines]
    usual = max(set(gaps), key=gaps.count)
    is_lined_up = usual and gaps.count(usual) >= max(3, len(lines) * 0.7)
    return gaps.count(usual) if is_lined_up else 0
