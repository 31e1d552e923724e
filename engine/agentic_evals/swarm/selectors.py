"""Short CSS selectors that single out an element, for a person to paste into the browser."""

import re
from collections import Counter

from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.stable import looks_generated

INTO = " >>> "
"""Steps from a shadow host or an iframe to what it holds."""

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class Selectors:
    def __init__(self, dom: Dom) -> None:
        self._uses = Counter(form for element in dom.elements for form in _forms(element))
        self._known = set(dom.elements) if not dom.truncated else set()

    def of(self, element: Element) -> str:
        step = self._unique(element)
        if step is None:
            step = self._among_siblings(element)
            if element.parent and not element.boundary:
                return f"{self.of(element.parent)} > {step}"
            if element.boundary == "shadow":
                step = f":host > {step}"
        edge = next((each for each in (element, *element.ancestors()) if each.boundary), None)
        return f"{self.of(edge.parent)}{INTO}{step}" if edge and edge.parent else step

    def _unique(self, element: Element) -> str | None:
        if element not in self._known:
            return None
        return next((form for form in _forms(element) if self._uses[form] == 1), None)

    def _among_siblings(self, element: Element) -> str:
        siblings = element.parent.children if element.parent else []
        rivals = [other for other in siblings if other.tag == element.tag and other is not element]
        if element in self._known:
            for form in _forms(element):
                if not form.startswith("#") and not any(form in _forms(each) for each in rivals):
                    return form
        return f"{_tag(element)}:nth-of-type({element.position})"


def _tag(element: Element) -> str:
    return re.sub(r"[^\w-]", r"\\\g<0>", element.tag)


def _forms(element: Element) -> list[str]:
    """The simple selectors that match it, best first, leaving out names that a tool made up."""

    def usable(name: str) -> bool:
        return bool(_PLAIN_NAME.fullmatch(name)) and not looks_generated(name)

    own_id = element.attributes.get("id", "")
    classes = dict.fromkeys(filter(usable, element.attributes.get("class", "").split()))
    tag = _tag(element)
    return [*([f"#{own_id}"] if usable(own_id) else []), *(f"{tag}.{c}" for c in classes), tag]
