"""Stable ids for places.

An id rests on what an element is and says. It never rests on its id, its classes or its position
among its siblings, because those change with every build.
"""

from collections import Counter

from agentic_evals.model.dom import HEADINGS, Element
from agentic_evals.model.observations import Observation
from agentic_evals.model.stable import digest, stable_text, stable_url

_NAMING_ATTRIBUTES = (
    "role",
    "type",
    "name",
    "alt",
    "title",
    "aria-label",
    "placeholder",
    "data-testid",
)
_URL_ATTRIBUTES = ("href", "src", "action", "data")
_REGIONS = frozenset(
    {"header", "nav", "main", "aside", "footer", "form", "dialog", "table", "iframe", "frame"}
)
_NAMED_BY_CONTENT = HEADINGS | {"a", "button", "label", "summary", "th", "td", "option"}


def place_ids(observations: list[Observation], scope: str, page_url: str) -> list[str]:
    """An id for each of one eval's observations in one view, whose route and state are `scope`.

    Faulty elements that cannot be told apart are counted off, so one more of them is one new place.
    """
    seen: Counter[tuple[str, str]] = Counter()
    ids = []
    for observation in observations:
        subject = observation.subject
        if not subject and observation.element:
            subject = fingerprint(observation.element, page_url)
        key = (observation.rule.id, subject)
        ids.append("P-" + digest(scope, *key, str(seen[key])))
        seen[key] += 1
    return ids


def subjects(elements: list[Element], route: str, page_url: str) -> dict[Element, str]:
    """What a judged place rests on. Judges cite regions too, which only their text tells apart."""
    seen: Counter[str] = Counter()
    found = {}
    for element in elements:
        said = route if element.tag in ("body", "main") else stable_text(element.text)[:60]
        key = f"{fingerprint(element, page_url)}\n{said}"
        found[element] = digest(key, str(seen[key]))
        seen[key] += 1
    return found


def fingerprint(element: Element, page_url: str) -> str:
    attributes = element.attributes
    regions = [outer.tag for outer in element.ancestors() if outer.tag in _REGIONS]
    names = [f"{n}={stable_text(attributes[n])}" for n in _NAMING_ATTRIBUTES if n in attributes]
    urls = [stable_url(attributes[n], page_url) for n in _URL_ATTRIBUTES if n in attributes]
    text = element.text if element.tag in _NAMED_BY_CONTENT else element.own_text
    parts = [*regions, element.tag, *names, *urls, stable_text(text)[:80], _item_name(element)]
    return "\n".join(parts)


def _item_name(element: Element) -> str:
    """The heading of the card or list item around an element, which tells repeated parts apart."""
    item = next((outer for outer in element.ancestors() if outer.tag in ("li", "article")), None)
    level = item.children if item else []
    for _ in range(3):
        headings = [inner for inner in level if inner.tag in HEADINGS]
        if headings:
            return stable_text(headings[0].text) if len(headings) == 1 else ""
        level = [child for inner in level for child in inner.children]
    return ""
