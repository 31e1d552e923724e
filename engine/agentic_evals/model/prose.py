"""Telling prose from code and from filler text."""

import re

from agentic_evals.model.dom import Element

_CODE = frozenset({"code", "pre", "kbd", "samp", "var", "tt", "textarea"})
_FILLER_WORDS = re.compile(
    r"\b(lorem|ipsum|amet|consectetur|adipiscing|elit|eiusmod|aliquam?|nulla|vestibulum|donec|quis"
    r"|mauris|etiam|pellentesque|maecenas|vivamus|praesent|nunc|sed|enim|eget|tincidunt|dolore?)\b",
    re.IGNORECASE,
)


def is_code(element: Element) -> bool:
    is_monospace = "monospace" in element.style.get("font-family", "")
    return is_monospace or any(part.tag in _CODE for part in (element, *element.ancestors()))


def is_filler(text: str) -> bool:
    """Lorem ipsum, which is in no language and says nothing."""
    found = {word.lower() for word in _FILLER_WORDS.findall(text)}
    return len(found) >= 2 or (bool(found) and len(text.split()) < 16)
