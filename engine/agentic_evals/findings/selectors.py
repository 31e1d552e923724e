"""Short CSS selectors that single out an element, for a person to paste into the browser."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import combinations

from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.sharing import shared
from agentic_evals.model.stable import looks_generated

INTO = " >>> "
"""Steps from a shadow host or an iframe to what it holds."""

_CHILD = " > "
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class Selectors:
    def __init__(self, dom: Dom) -> None:
        # In a truncated page nothing is known to be unique, so only positions are used.
        self._forms = {} if dom.truncated else {part: _forms(part) for part in dom.elements}
        self._users: dict[tuple[Element | None, str], list[Element]] = defaultdict(list)
        for element, forms in self._forms.items():
            host = _host(element)
            for form in forms:
                self._users[host, form].append(element)
        self._steps: dict[Element, str] = {}

    def of(self, element: Element) -> str:
        if element not in self._steps:
            self._steps[element] = shared(self._step_to(element))
        step = self._steps[element]
        outer = element.parent if step.startswith(_CHILD) else _host(element)
        return self.of(outer) + step if outer else step

    def _step_to(self, element: Element) -> str:
        """From its parent, from its host, or from nothing."""
        step = self._unique(element)
        if step is None:
            step = self._among_siblings(element)
            if element.parent and not element.boundary:
                return _CHILD + step
            if element.boundary == "shadow":
                step = f":host{_CHILD}{step}"
        return INTO + step if _host(element) else step

    def _unique(self, element: Element) -> str | None:
        host = _host(element)
        users = {form: self._users[host, form] for form in self._forms.get(element, ())}
        for form in users:
            if len(users[form]) == 1:
                return form
        for first, second in combinations([form for form in users if "." in form][:4], 2):
            fewer = min(users[first], users[second], key=len)
            with_both = (part for part in fewer if {first, second} <= set(self._forms[part]))
            if all(part is element for part in with_both):
                return first + second[second.rindex(".") :]
        return None

    def _among_siblings(self, element: Element) -> str:
        siblings = element.parent.children if element.parent else []
        for form in self._forms.get(element, ()):
            has_rival = any(
                form in self._forms.get(sibling, ())
                for sibling in siblings
                if sibling is not element and sibling.boundary == element.boundary
            )
            if not form.startswith("#") and not has_rival:
                return form
        return f"{_tag(element.tag)}:nth-of-type({element.position})"


def _host(element: Element) -> Element | None:
    """The shadow host or the iframe whose content an element is part of."""
    return next((part.parent for part in (element, *element.ancestors()) if part.boundary), None)


def _tag(name: str) -> str:
    return re.sub(r"[^\w-]", r"\\\g<0>", name)


def _forms(element: Element) -> tuple[str, ...]:
    """The simple selectors that match it, best first, leaving out names that a tool made up."""
    attributes = element.attributes
    return _forms_of(element.tag, attributes.get("id", ""), attributes.get("class", ""))


@lru_cache(maxsize=2048)
def _forms_of(tag: str, own_id: str, classes: str) -> tuple[str, ...]:
    def usable(name: str) -> bool:
        return bool(_PLAIN_NAME.fullmatch(name)) and not looks_generated(name)

    singles = [f"{_tag(tag)}.{name}" for name in dict.fromkeys(filter(usable, classes.split()))]
    return (*([f"#{own_id}"] if usable(own_id) else []), *singles, _tag(tag))
