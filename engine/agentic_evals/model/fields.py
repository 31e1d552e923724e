"""A page's form fields, each with the words that label it."""

from collections import defaultdict
from dataclasses import dataclass

from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.semantics import closest, spoken_text
from agentic_evals.model.visibility import is_exposed, is_seen
from agentic_evals.model.words import phrases

_TAGS = ("input", "select", "textarea")
_NAMING = ("aria-label", "aria-labelledby", "title")
_NOT_FIELDS = ("hidden", "submit", "button", "reset", "image")


@dataclass(frozen=True)
class Field:
    element: Element
    kind: str
    """An input's type, or else the tag."""
    labels: tuple[Element, ...]
    """The <label> elements that are tied to it."""

    @property
    def name(self) -> str:
        """Its accessible name, unless only its placeholder gives it one."""
        attributes = self.element.attributes
        is_labelled = any(map(spoken_text, self.labels)) or any(map(attributes.get, _NAMING))
        return self.element.name if is_labelled else ""

    @property
    def form(self) -> Element | None:
        return closest(self.element, {"form", "search"})

    @property
    def is_choice(self) -> bool:
        return self.kind in ("checkbox", "radio")

    @property
    def is_search(self) -> bool:
        around = self.form.attributes.values() if self.form else ()
        said = " ".join([self.name, *self.element.attributes.values(), *around])
        return bool(phrases("search_field", self.element).search(said))

    @property
    def caption(self) -> str:
        """The text of the label that can be seen."""
        return next((_label_text(label) for label in self.labels if is_seen(label)), "")


def fields_of(dom: Dom) -> list[Field]:
    labels = defaultdict(list)
    for label in dom.elements:
        if label.tag == "label" and "for" in label.attributes:
            labels[label.attributes["for"]].append(label)
    fields = []
    for element in filter(is_field, dom.elements):
        attributes = element.attributes
        tied = (
            *labels.get(attributes.get("id", ""), ()),
            *filter(None, [closest(element, {"label"})]),
        )
        kind = attributes.get("type", "text").lower() if element.tag == "input" else element.tag
        if is_exposed(element):
            fields.append(Field(element, kind, tied))
    return fields


def is_field(element: Element) -> bool:
    return element.tag in _TAGS and element.attributes.get("type", "").lower() not in _NOT_FIELDS


def holds_field(element: Element) -> bool:
    return is_field(element) or any(map(is_field, element.descendants()))


def text_before(element: Element) -> Element | None:
    """The text just before an element, or before the wrapper that it opens."""
    for part in (element, element.parent):
        if part and part.parent:
            earlier = part.parent.children[: part.parent.children.index(part)]
            if shown := [other for other in earlier if other.visible and other.tag != "br"]:
                return shown[-1] if shown[-1].text else None
    return None


def group_name(element: Element) -> str:
    """The name of the nearest named group around a field."""
    groups = (outer for outer in element.ancestors() if outer.role in ("group", "radiogroup"))
    return next((group.name for group in groups if group.name), "")


def _label_text(label: Element) -> str:
    return label.own_text if any(map(is_field, label.children)) and label.own_text else label.text
