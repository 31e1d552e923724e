"""How a page's elements read to a person: what is exposed, what it is called, what is code."""

from agentic_evals.model.dom import Element

_CODE = frozenset({"code", "pre", "kbd", "samp", "var", "tt", "textarea"})


def is_exposed(element: Element) -> bool:
    """Rendered, and not hidden from assistive technology."""
    lineage = (element, *element.ancestors())
    return element.visible and all(e.attributes.get("aria-hidden") != "true" for e in lineage)


def is_code(element: Element) -> bool:
    is_monospace = "monospace" in element.style.get("font-family", "")
    return is_monospace or any(each.tag in _CODE for each in (element, *element.ancestors()))


def name_of(element: Element) -> str:
    """Its accessible name from its own label or content, or nothing if it is named elsewhere."""
    if "aria-labelledby" in element.attributes:
        return ""
    if label := element.attributes.get("aria-label", "").strip():
        return label
    return " ".join(filter(None, [element.text, *_alternatives(element)]))


def _alternatives(element: Element) -> list[str]:
    own = [element.attributes.get(name, "").strip() for name in ("alt", "aria-label")]
    return [*own, *(text for child in element.children for text in _alternatives(child))]
