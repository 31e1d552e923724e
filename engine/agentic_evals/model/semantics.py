"""What an element is and says to assistive technology. Its role and name come from axe-core."""

from collections.abc import Collection

from agentic_evals.model.dom import Element
from agentic_evals.model.text import shorten

_CONTROLS = frozenset({"button", "input", "select", "textarea", "summary"})
_ANNOUNCED_ROLES = {
    *("button", "checkbox", "combobox", "dialog", "image", "img", "link", "listbox", "menuitem"),
    *("menuitemcheckbox", "menuitemradio", "option", "radio", "searchbox", "slider"),
    *("spinbutton", "switch", "tab", "textbox"),
}
_SPOKEN_ROLES = {
    "combobox": "combo box",
    "generic": "",
    "img": "image",
    "listbox": "list box",
    "menuitem": "menu item",
    "radio": "radio button",
    "searchbox": "search field",
    "spinbutton": "spin button",
    "textbox": "text field",
}
_SPOKEN_TAGS = {"iframe": "frame", "input": "field", "summary": "button"}
_SPOKEN_STATES = {
    ("aria-checked", "false"): "not checked",
    ("aria-checked", "true"): "checked",
    ("aria-disabled", "true"): "unavailable",
    ("aria-expanded", "false"): "collapsed",
    ("aria-expanded", "true"): "expanded",
    ("aria-invalid", "true"): "invalid",
    ("aria-pressed", "false"): "not pressed",
    ("aria-pressed", "true"): "pressed",
    ("aria-required", "true"): "required",
    ("aria-selected", "true"): "selected",
}


def is_heading(element: Element) -> bool:
    return element.role == "heading"


def is_link(element: Element) -> bool:
    return element.role == "link" and element.tag != "area"


def is_control(element: Element) -> bool:
    return element.tag in _CONTROLS or element.role == "button" or is_link(element)


def is_decoration(element: Element) -> bool:
    return element.role in ("none", "presentation")


def is_inactive(element: Element) -> bool:
    """Disabled in any of the usual ways, which exempts it from WCAG's contrast."""
    return any(
        part.attributes.keys() & {"disabled", "inert"}
        or part.attributes.get("aria-disabled") == "true"
        or "disabled" in part.attributes.get("class", "").split()
        for part in (element, *element.containers())
    )


def is_editable(element: Element) -> bool:
    """Part of a text that the page's user writes."""
    stated = (e.attributes.get("contenteditable") for e in (element, *element.ancestors()))
    return next((value for value in stated if value is not None), "false") != "false"


def closest(element: Element, kinds: Collection[str]) -> Element | None:
    """The element itself or the nearest around it, whose tag or role is one of some kinds."""
    lineage = (element, *element.ancestors())
    return next((outer for outer in lineage if outer.tag in kinds or outer.role in kinds), None)


def rows_of(table: Element) -> list[list[Element]]:
    """The cells of a <table>, without those of tables within it."""
    parts = [table, *(part for part in table.children if part.tag in ("thead", "tbody", "tfoot"))]
    rows = (row for part in parts for row in part.children if row.tag == "tr")
    return [[cell for cell in row.children if cell.tag in ("td", "th")] for row in rows]


def spoken_text(element: Element) -> str:
    """Its name, or else its text and the names of the wordless things in it, such as pictures."""
    if element.name:
        return element.name
    names = (inner.name for inner in element.descendants() if inner.name not in inner.text)
    return " ".join(filter(None, [element.text, *dict.fromkeys(names)]))


def says_nothing(element: Element) -> bool:
    inner = (element, *element.descendants())
    is_named = any(is_control(part) or part.attributes.get("title") for part in inner)
    return not (is_named or spoken_text(element))


def announcement(element: Element) -> str:
    """What a screen reader says on reaching a control, a picture or a frame: "Menu, button"."""
    role = _SPOKEN_ROLES.get(element.role, element.role) or _SPOKEN_TAGS.get(element.tag, "")
    is_reached = "tabindex" in element.attributes or "onclick" in element.attributes
    if element.role not in _ANNOUNCED_ROLES and not (element.tag in _SPOKEN_TAGS or is_reached):
        return ""
    if any(e.attributes.get("aria-hidden") == "true" for e in (element, *element.ancestors())):
        return "nothing, since it is aria-hidden"
    states = (_SPOKEN_STATES.get(pair) for pair in element.attributes.items())
    name = element.name or ("" if element.role in _ANNOUNCED_ROLES else element.text)
    said = (f'"{shorten(name, 80)}"' if name else "no name", role or "no role", *states)
    return ", ".join(filter(None, said))
