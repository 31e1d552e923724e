"""What an element is and says to assistive technology. Its role and name come from axe-core."""

from collections.abc import Collection

from agentic_evals.model.dom import Element

_CONTROLS = frozenset({"button", "input", "select", "textarea", "summary"})


def is_heading(element: Element) -> bool:
    return element.role == "heading"


def is_link(element: Element) -> bool:
    return element.role == "link" and element.tag != "area"


def is_control(element: Element) -> bool:
    return element.tag in _CONTROLS or element.role == "button" or is_link(element)


def is_decoration(element: Element) -> bool:
    return element.role in ("none", "presentation")


def closest(element: Element, kinds: Collection[str]) -> Element | None:
    """The element itself or the nearest around it, whose tag or role is one of some kinds."""
    lineage = (element, *element.ancestors())
    return next((outer for outer in lineage if outer.tag in kinds or outer.role in kinds), None)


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
