"""Good practice in markup that auditors report, and that WCAG does not demand."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.fields import is_field, text_before
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import (
    closest,
    is_decoration,
    is_heading,
    is_link,
    rows_of,
    spoken_text,
)
from agentic_evals.model.text import count
from agentic_evals.model.visibility import is_exposed
from agentic_evals.model.words import phrases

TABLE = Rule(
    id="table-markup",
    title="Tables are hard to follow by ear",
    why="A screen reader names a table by its caption, and counts its cells to find their headers.",
    severity="minor",
    test="A table with header cells lies in another, has rows of unequal length or only headers, "
    "or is one of several with no caption, name or heading. Always advice.",
)
FIELDSET = Rule(
    id="form-markup",
    title="Fieldsets and labels name nothing",
    why="A screen reader announces a group with no name, or leaves the label out.",
    severity="minor",
    test="A fieldset of several fields has no name, a legend is outside a fieldset, or a label's "
    "for matches no id. Always advice.",
)
LINK = Rule(
    id="link-markup",
    title="Links are doubled, or are not really links",
    why="Each costs a press of Tab, and a screen reader promises a page that does not come.",
    severity="minor",
    test="A picture and the text next to it are two links to one address, a link runs a script or "
    "leads to # with no button role, or its text is a long address. Always advice.",
)
REDUNDANT = Rule(
    id="text-redundant",
    title="Alternative text and tooltips repeat or contradict other text",
    why="People who use a screen reader hear the same thing twice, or miss what others see.",
    severity="minor",
    test='A link\'s title repeats its visible text, an image has a title and alt="", or an alt '
    'begins with "image of" or is over 250 characters long. Always advice.',
)
OBSOLETE = Rule(
    id="element-obsolete",
    title="The page uses obsolete elements",
    why="They tie looks to the markup, which people's own styles then cannot change.",
    severity="minor",
    test="The page has an element that HTML has dropped, such as <font>, <center> or <frameset>. "
    "One of each is reported. Always advice.",
)

_REPLACEMENTS = {
    **dict.fromkeys(("basefont", "big", "center", "font", "nobr", "spacer"), "CSS"),
    "acronym": "<abbr>",
    "applet": "HTML and a script",
    "dir": "<ul>",
    "frameset": "one page that is laid out with CSS",
    "strike": "<s> or <del>",
    "tt": "<code>",
}
_LONGEST_ALT = 250
_LONG_ADDRESS = re.compile(r"https?://\S{60,}")

_advice = partial(Observation, verdict="advice")


@measured(
    agent="accessibility",
    needs=[DOM],
    rules=[TABLE, FIELDSET, LINK, REDUNDANT, OBSOLETE],
    depth=Depth.FULL,
    viewports="widest",
)
def markup(view: View) -> Iterator[Observation]:
    """Good practice in tables, fieldsets, links and alternative text, and obsolete elements."""
    dom = view[DOM]
    exposed = [element for element in dom.elements if is_exposed(element)]
    yield from _tables([e for e in exposed if e.tag == "table" and not is_decoration(e)])
    yield from _forms(exposed, dom)
    yield from _links([element for element in exposed if is_link(element)])
    for image in exposed:
        if image.tag == "img":
            yield from _alternative(image)
    yield from _obsolete(dom)


def _span(cell: Element, name: str) -> int:
    stated = cell.attributes.get(name, "").strip()
    return int(stated) if stated.isdecimal() else 1


def _tables(tables: list[Element]) -> Iterator[Observation]:
    headed = {
        table: rows
        for table in tables
        if len(rows := rows_of(table)) > 1 and any(c.tag == "th" for row in rows for c in row)
    }
    for table, rows in headed.items():
        fault, label = partial(_advice, rule=TABLE, element=table), table.label
        cells = [cell for row in rows for cell in row]
        # A row of one cell is a note across the table, whatever it is said to span.
        lengths = {sum(_span(cell, "colspan") for cell in row) for row in rows if len(row) > 1}
        before = text_before(table)
        is_headed = before and any(map(is_heading, (before, *before.descendants())))
        if not headed.keys().isdisjoint(table.ancestors()):
            yield fault(
                detail="It lies in a cell of another table of data.",
                fix=f"Move {label} out of the other table.",
            )
        elif all(cell.tag == "th" for cell in cells):
            yield fault(
                detail="All of its cells are headers.", fix=f"Use <td> for the values of {label}."
            )
        elif len(lengths) > 1 and all(_span(cell, "rowspan") == 1 for cell in cells):
            yield fault(
                detail=f"Its rows have from {min(lengths)} to {max(lengths)} cells.",
                fix=f"Give every row of {label} a cell for each column.",
            )
        elif len(headed) > 1 and not (_is_named(table, "caption") or is_headed):
            yield fault(
                detail=f"It is one of {len(headed)} tables, and has no caption.",
                fix=f"Give {label} a <caption> that says what it lists.",
            )


def _is_named(element: Element, by_tag: str) -> bool:
    is_labelled = any(map(element.attributes.get, ("aria-label", "aria-labelledby")))
    return is_labelled or any(c.tag == by_tag and spoken_text(c) for c in element.children)


def _forms(elements: list[Element], dom: Dom) -> Iterator[Observation]:
    ids = {element.attributes.get("id") for element in dom.elements}
    for element in elements:
        fault, label = partial(_advice, rule=FIELDSET, element=element), element.label
        target = element.attributes.get("for")
        if element.tag == "fieldset" and _lacks_legend(element):
            yield fault(
                detail="It groups fields, and has no legend with text.",
                fix=f"Begin {label} with a <legend> that says what its fields are about.",
            )
        elif element.tag == "legend" and element.parent and element.parent.tag != "fieldset":
            yield fault(
                detail="It is not the child of a fieldset, so it names nothing.",
                fix=f"Make {label} the first child of the <fieldset> around its fields.",
            )
        elif element.tag == "label" and target and target not in ids:
            yield fault(
                detail=f'Its for is "{target}", and no element has that id.',
                fix=f"Put the id of its field in the for of {label}.",
            )


def _lacks_legend(fieldset: Element) -> bool:
    is_group = sum(map(is_field, fieldset.descendants())) > 1 and not is_decoration(fieldset)
    return is_group and not _is_named(fieldset, "legend")


def _links(links: list[Element]) -> Iterator[Observation]:
    for link in links:
        fault, label = partial(_advice, rule=LINK, element=link), link.label
        address = link.attributes.get("href", "").strip().lower()
        acts = address == "#" and link.attributes.keys() & {"onclick", "aria-expanded"}
        if acts or address.startswith("javascript:"):
            yield fault(
                detail="It runs a script, and is announced as a link.",
                fix=f"Make {label} a <button>.",
            )
        elif _LONG_ADDRESS.fullmatch(link.name):
            yield fault(
                detail="Its text is an address, which a screen reader spells out.",
                fix=f"Give {label} the title of the page that it leads to as its text.",
            )
        is_whole = link.scroll_width <= link.box.width + 1
        if link.text and link.attributes.get("title", "").strip() == link.text and is_whole:
            yield _advice(
                rule=REDUNDANT,
                element=link,
                detail="Its title repeats its text.",
                fix=f"Remove the title of {label}.",
            )
    for first, second in pairwise(links):
        address = first.attributes.get("href", "#")
        is_pair = address == second.attributes.get("href") and not address.startswith("#")
        is_skipped = "-1" in (first.attributes.get("tabindex"), second.attributes.get("tabindex"))
        is_near = first.box.grown(24).overlaps(second.box)
        if is_pair and is_near and not is_skipped and bool(first.text) != bool(second.text):
            yield _advice(
                rule=LINK,
                element=second,
                detail="A picture and its text are two links to one address.",
                fix=f"Join {second.label} and the link before it into one.",
            )


def _alternative(image: Element) -> Iterator[Observation]:
    fault, label = partial(_advice, rule=REDUNDANT, element=image), image.label
    alt = image.attributes.get("alt")
    if alt == "" and image.attributes.get("title") and not closest(image, {"a", "button"}):
        yield fault(
            detail="Its empty alt marks it as decoration, and its title says that it is not.",
            fix=f"Move the title of {label} into its alt, or remove it.",
        )
    elif alt and (padding := phrases("alt_padding", image).search(alt)):
        yield fault(
            detail=f'Its alt begins with "{padding[0]}", and a screen reader says image already.',
            fix=f'Remove "{padding[0]}" from the alt of {label}.',
        )
    elif alt and len(alt) > _LONGEST_ALT:
        yield fault(
            detail=f"Its alt is over {_LONGEST_ALT} characters long, and cannot be skimmed.",
            fix=f"Shorten the alt of {label}, and put the rest in text beside it.",
        )


def _obsolete(dom: Dom) -> Iterator[Observation]:
    found = [element for element in dom.elements if element.tag in _REPLACEMENTS]
    for tag, uses in Counter(element.tag for element in found).items():
        yield _advice(
            rule=OBSOLETE,
            element=next(element for element in found if element.tag == tag),
            detail=f"The page has {count(uses, f'<{tag}> element')}.",
            fix=f"Replace <{tag}> with {_REPLACEMENTS[tag]}.",
        )
