"""Which of a view's controls are tried, and what people and flows call them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from agentic_evals.browser.probes.presses import Opener
from agentic_evals.findings.inventory import Inventory
from agentic_evals.findings.selectors import INTO
from agentic_evals.model.dom import Element
from agentic_evals.model.semantics import closest
from agentic_evals.model.stable import stable_text, without_numbers
from agentic_evals.model.text import one_line, shorten
from agentic_evals.model.traits import clue
from agentic_evals.review.view import ViewRecord

MAX_ALIKE = 12
"""Of the controls that look the same, and differ only in their words."""
_HAND_WRITTEN = frozenset({"navigation", "banner", "menu", "menubar", "tablist", "toolbar"})
_TABLE_ROWS = frozenset({"tr", "row"})
_ITEMS = frozenset({"menuitem", "menuitemradio", "menuitemcheckbox", "tab", "treeitem"})
_NOUNS = {"menuitem": "menu item", "menuitemradio": "menu item", "combobox": "list", "": "element"}


@dataclass(frozen=True)
class Candidate:
    opener: Opener
    name: str
    """Of the state that it would lead to."""
    key: str


def families(openers: Iterable[Opener], inventory: Inventory) -> list[list[Candidate]]:
    """The controls that one piece of markup may have made, each family in the page's order.

    The rows of a table or a list are data, so only the first of them is kept.
    """
    groups: dict[object, list[Opener]] = defaultdict(list)
    slots: Counter[object] = Counter()
    # The order gives the states of controls with one name their numbers, which are stored.
    for opener in sorted(openers, key=lambda o: (not o.is_of_format_1, not o.is_announced)):
        element = opener.element
        looks, row = inventory.looks(element), inventory.row(element)
        is_named_by_hand = closest(element, _HAND_WRITTEN) and not closest(element, _TABLE_ROWS)
        if row is element and row.parent and closest(row, _TABLE_ROWS):
            # The classes of a row may say whether it is odd, unread or late.
            groups.setdefault(("a row", row.parent), [opener])
        elif closest(element, {"th"}):
            groups.setdefault(("a column", element.tag, element.attributes.get("class")), [opener])
        elif is_named_by_hand or opener.names_theme or not row:
            groups[looks, without_numbers(opener.name), opener.option].append(opener)
        else:
            slots[row, looks] += 1
            family = groups[looks, slots[row, looks], opener.target]
            if not (family and _is_of_data(element)):
                family.append(opener)

    names: Counter[str] = Counter()
    alike: Counter[str] = Counter()

    def candidate(opener: Opener) -> Candidate:
        names[name := _state_name(opener, inventory)] += 1
        alike[looks := inventory.looks(opener.element)] += 1
        number = f" ({names[name]})" if names[name] > 1 else ""
        return Candidate(opener, name + number, clue(looks, str(alike[looks])))

    found = [[candidate(first)] for first, *_ in groups.values()]
    for members, (_, *others) in zip(found, groups.values(), strict=True):
        members += map(candidate, others[: MAX_ALIKE - 1])
    return found


def described(element: Element, name: str, view: ViewRecord) -> str:
    """As a person would point it out."""
    row = view.inventory.row(element)
    if row is element and element.role not in _ITEMS:
        return f'the {_noun_of_row(row)} "{shorten(element.text, 30)}"'
    noun = _NOUNS.get(element.role, element.role)
    noun = "element" if element.role in ("generic", "none", "paragraph") else noun
    where = (
        f' in the {_noun_of_row(row)} "{shorten(row.text, 30)}"'
        if row and _is_of_data(element)
        else ""
    )
    if any(map(str.isalnum, name)):
        return f'the {noun} "{shorten(name, 40)}"{where}'
    return f"the {noun} with no name{where or f' ({view.selector_of(element)})'}"


def flow_target(element: Element, name: str, view: ViewRecord) -> str:
    """Its name if no other control has that, or else a selector."""
    rivals = (e for e in view.dom.elements if e.visible and e is not element and e.name == name)
    # A flow would read ${NAME} from the environment.
    if (
        name
        and name == element.name
        and "${" not in name
        and not (next(rivals, None) or _is_of_data(element))
    ):
        return name
    selector = view.selector_of(element)
    # Playwright's selectors go through shadow roots, and a flow looks in every frame.
    return (
        selector.rpartition(INTO)[2]
        if element.in_frame
        else selector.replace(INTO, " ").replace(":host > ", "")
    )


def _is_of_data(element: Element) -> bool:
    """The items of an accordion are in a list too, and each may be written by hand."""
    if closest(element, _TABLE_ROWS):
        return True
    attributes = element.attributes
    discloses = element.tag == "summary" or (
        "aria-expanded" in attributes and "aria-haspopup" not in attributes
    )
    is_listed = closest(element, {"li", "article"}) and not closest(element, _HAND_WRITTEN)
    return bool(is_listed) and not discloses


def _noun_of_row(row: Element) -> str:
    return "row" if closest(row, _TABLE_ROWS) or row.tag == "li" else "card"


def _state_name(opener: Opener, inventory: Inventory) -> str:
    element = opener.element
    words = one_line(shorten(stable_text(opener.option or opener.name), 40))
    has_words = any(map(str.isalpha, words))
    if opener.by != "click":
        return f'after pressing "{words}"' if has_words else "after pressing a button"
    if inventory.row(element) is element and element.role not in _ITEMS:
        return f"after clicking a {_noun_of_row(element)}"
    return f'after clicking "{words}"' if has_words else "after clicking an icon"
