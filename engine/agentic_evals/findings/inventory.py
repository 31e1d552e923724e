"""Taking stock of a view's elements, and describing one so that it can be found in a later view.

A fix changes what a place's id rests on, and so does other data. But a fix leaves some clue to its
element alone, data leaves the markup alone, and a deletion leaves one element fewer of every clue.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from agentic_evals.model.dom import HEADINGS, Dom, Element
from agentic_evals.model.stable import looks_generated, stable_text, stable_url
from agentic_evals.model.traits import Counts, Traits, clue

_ROWS = frozenset({"li", "tr", "article", "row", "listitem", "option", "treeitem"})
_FIELDS = frozenset({"input", "select", "textarea"})
_DISTINCT = (
    _FIELDS | HEADINGS | {"a", "button", "summary", "img", "svg", "video", "iframe", "table"}
)
_WRAPPERS = frozenset({"div", "span", "label", "section", "fieldset", "figure", "picture", "main"})
_OF_THE_PAGE = ("html", "body")
_STATE = re.compile(r"(is-)?(odd|even|first|last|active|selected|current|open|show|focus|hover)")
_ICON_CLASS = re.compile(r"(fa|bi|mdi|ti|ph|ri|pi|icon|lucide|glyphicon|i)-")
_NAMES = ("id", "name", "data-testid")
_LETTER = re.compile(r"[^\W\d_]")
_DIGITS = re.compile(r"\d+")

_stable = lru_cache(maxsize=8192)(stable_text)


class Inventory:
    def __init__(self, dom: Dom, page_url: str) -> None:
        self._dom = dom
        self._page_url = page_url
        self.looks = cache(self._looks)
        self._path = cache(self._path_of)
        self.spot = cache(self._spot_of)
        self.row = cache(self._row_of)
        self._shapes = cache(lambda parent: Counter(map(_shape, parent.children)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Inventory, (self._dom, self._page_url)

    @cached_property
    def counts(self) -> Counts:
        counts: Counter[str] = Counter()
        for element in self._dom.elements:
            counts[clue("in the document", self.looks(element))] += 1
            if _is_counted(element):
                counts.update(self._clues(element))
                counts[self._texts_clue(element)] += self._texts[element]
            elif element.own_text:
                counts[self._hidden_clue(element)] += 1
        return +counts

    def traits(self, element: Element, is_of_wording: bool = False, faulty: int = 1) -> Traits:
        """`faulty` is how many elements of its looks break the same rule."""
        looks, row = self.looks(element), self.row(element)
        alike = self.counts.get(looks, 0)
        found = Traits(
            name=next(self._names(element), "") or self._picture(element),
            words=self._words(element),
            looks=looks,
            icon=_icon(element),
            spot=self.spot(element),
            alike=alike,
            row=self._row_clue(row) if row else "",
            repeats=_repeats(element) and faulty > 1,
            control=self.looks(element.opener or element),
        )
        if element.tag in _OF_THE_PAGE or any(e.tag == "head" for e in element.ancestors()):
            return found
        if element in self._texts and _is_counted(element):
            return found.model_copy(update=self._presence(element, is_of_wording, faulty))
        # It shows only once something is done, so what it takes to do that must still be there.
        kin = self._counted([clue("in the document", looks), self._hidden_clue(element)])
        if element.opener:
            kin |= self._counted([*self._marks(element.opener), self.looks(element.opener)])
        around = self._around(element) if element in self._texts and not self.row(element) else {}
        return found.model_copy(update={"kin": kin} | around)

    def _presence(self, element: Element, is_of_wording: bool, faulty: int) -> dict[str, Any]:
        looks, row = self.looks(element), self.row(element)
        alike, marks = self.counts[looks], self._counted(self._marks(element))
        # A plain paragraph with other words may as well be a message that has taken its place.
        is_distinct = element.tag in _DISTINCT or _classes(element) or "style" in element.attributes
        kin = {looks: alike} if is_distinct or is_of_wording or not marks else {}
        if not (row or marks or element.children):
            kin |= self._counted([self._shape_clue(element)])
        if not (row or _repeats(element)):
            return {"marks": marks, "kin": kin} | self._around(element)

        rows = self.counts.get(self._row_clue(row), 0) if row else alike
        is_in_all = faulty >= max(alike, rows)
        if is_in_all:
            # One row alone may be the row that says that there are none.
            kin = dict.fromkeys(kin, 1) | ({self._slot(element, row): 2} if row else {})
        elif marks and not is_of_wording:
            kin = {}
        is_part_of_all = is_in_all and row is not None and row is not element
        is_in_many = row and is_part_of_all and rows > 1
        around = (
            {"at_least": {self._row_clue(row): 2}} if row and is_in_many else self._around(element)
        )
        is_of_markup = is_in_many or (is_part_of_all and element.tag in _DISTINCT)
        return around | {"marks": marks, "kin": kin, "of_data": not is_of_markup}

    def _around(self, element: Element) -> dict[str, Any]:
        """The words beside it stay, no others join them, and no wrapper of it stands empty."""
        branch, row, at_most = element, self.row(element), {}
        while (holder := branch.parent) and not any(map(self._texts.get, _others(holder, branch))):
            if holder is row or holder.tag in _OF_THE_PAGE:
                break
            if holder.tag != "label":
                empty = clue("empty", self.looks(holder))
                at_most[empty] = self.counts.get(empty, 0)
            branch = holder
        if not (holder and (others := _others(holder, branch))) or branch is row:
            return {"at_least": {clue("nothing that would tell"): 1}}
        others = list(filter(self._texts.get, others)) or others
        split = len(set(holder.children[: holder.children.index(branch)]).intersection(others))
        signs = [self._sign(part) for part in others[max(0, split - 1) : split + 1]]
        texts = self._texts_clue(holder)
        at_most[texts] = self.counts.get(texts, 0) - self._texts[element]
        return {"at_least": dict.fromkeys(signs, 1), "at_most": at_most}

    def _sign(self, element: Element) -> str:
        """By which a neighbour is known: its first words, or else its looks."""
        inside = (part for part in (element, *element.descendants()) if _is_counted(part))
        return next(filter(None, map(_text_clue, inside)), self.looks(element))

    def _counted(self, clues: Any) -> Counts:
        return {each: self.counts[each] for each in clues if each in self.counts}

    def _clues(self, element: Element) -> Iterator[str]:
        yield from self._own_marks(element)
        yield clue(f"tag {element.tag}")
        yield self.looks(element)
        if row := self.row(element):
            yield self._row_clue(row) if row is element else self._slot(element, row)
        if not (element.own_text or any(map(_is_counted, element.children))):
            yield clue("empty", self.looks(element))
            if _classes(element):
                yield self._shape_clue(element)

    def _shape_clue(self, element: Element) -> str:
        """Of what is only drawn, such as a spinner. It outlasts a new role."""
        return clue("shape", self._path(element), _classes(element))

    def _hidden_clue(self, element: Element) -> str:
        """Of words that show only on hover or focus. It outlasts new classes."""
        return clue("hidden", self._path(element), _text_clue(element))

    def _marks(self, element: Element) -> list[str]:
        marks = list(self._own_marks(element))
        if not element.own_text:
            inner = (part for part in element.descendants() if _is_counted(part))
            marks += next(filter(None, map(list, map(self._own_marks, inner))), [])
        return marks

    def _own_marks(self, element: Element) -> Iterator[str]:
        attributes = element.attributes
        yield from self._names(element)
        if text := _text_clue(element):
            yield text
        for name in ("src", "href"):
            if attributes.get(name, "#") not in ("", "#"):
                yield clue(f"url {stable_url(attributes[name], self._page_url)}")
        if placeholder := attributes.get("placeholder"):
            yield clue(f"placeholder {_stable(placeholder)}")
        if drawing := _drawing(element):
            yield clue(f"icon {drawing}")

    def _names(self, element: Element) -> Iterator[str]:
        for name in _NAMES:
            value = element.attributes.get(name, "")
            is_of_data = _DIGITS.search(value) and self.row(element)
            if value and not (is_of_data or looks_generated(value)):
                yield clue(f"{name} {value}")

    def _picture(self, element: Element) -> str:
        """A picture that stands alone, and has no class, is known by its file."""
        if element.tag != "img" or _classes(element) or self.row(element):
            return ""
        return next(self._own_marks(element), "")

    def _words(self, element: Element) -> str:
        attributes = element.attributes
        said = [element.own_text or element.text[:60]]
        said += (attributes.get(name, "") for name in ("aria-label", "alt", "placeholder"))
        urls = (attributes.get(name, "") for name in ("href", "src"))
        parts = [*map(_stable, said), *(url and stable_url(url, self._page_url) for url in urls)]
        return clue(element.tag, *parts) if _LETTER.search("".join(parts)) else ""

    def _looks(self, element: Element) -> str:
        attributes = element.attributes
        dressed = (_classes(part) for part in (element, *element.ancestors()))
        own = (attributes.get("role", ""), attributes.get("type", ""), str("style" in attributes))
        return clue(self._path(element), next(filter(None, dressed), ""), *own, _icon(element))

    def _path_of(self, element: Element) -> str:
        """The tags that lead to it, but for wrappers, which come and go with fixes."""
        outer = next((part for part in element.ancestors() if part.tag not in _WRAPPERS), None)
        column = str(element.position) if element.tag in ("td", "th") else ""
        return clue(self._path(outer) if outer else "", element.tag, column)

    def _spot_of(self, element: Element) -> str:
        outer = self.spot(element.parent) if element.parent else ""
        return clue(outer, element.tag, str(element.position))

    def _row_of(self, element: Element) -> Element | None:
        if element.tag in _ROWS or element.attributes.get("role") in _ROWS:
            return element
        if not (parent := element.parent):
            return None
        is_repeated = element.children and self._shapes(parent)[_shape(element)] > 1
        if is_repeated and element.tag in ("div", "a", "section", "figure") and _is_item(element):
            return element
        return self.row(parent)

    def _row_clue(self, row: Element) -> str:
        return clue("row", self._path(row), _classes(row.parent or row))

    def _slot(self, element: Element, row: Element) -> str:
        return clue("slot", self._row_clue(row), self._path(element), _icon(element))

    def _texts_clue(self, element: Element) -> str:
        return clue("texts in", self.looks(element), _text_clue(element))

    @cached_property
    def _texts(self) -> dict[Element, int]:
        """For each element, how many of it and those inside it show words."""
        texts = {
            part: int(bool(part.own_text) and _is_counted(part)) for part in self._dom.elements
        }
        for element in reversed(self._dom.elements):
            if element.parent in texts:
                texts[element.parent] += texts[element]
        return texts


def _is_counted(element: Element) -> bool:
    """Stored counts rest on this test, so it must not follow changes to model/visibility.py."""
    return element.visible and element.box.right > 0 and element.box.width + element.box.height > 2


def _others(holder: Element, branch: Element) -> list[Element]:
    """What else a holder shows. With words of its own, it is its own witness."""
    others = [child for child in holder.children if child is not branch and _is_counted(child)]
    return [holder] if holder.own_text else others


def _text_clue(element: Element) -> str:
    text = _stable(element.own_text)
    return clue(f"text {text}") if _LETTER.search(text) else ""


def _classes(element: Element) -> str:
    return _lasting(element.attributes.get("class", ""))


@lru_cache(maxsize=4096)
def _lasting(classes: str) -> str:
    names = (each for each in classes.split() if not _STATE.fullmatch(each))
    # A CSS module's name keeps what the author wrote, beside a hash.
    parts = ([p for p in name.split("_") if p and not looks_generated(p)] for name in names)
    return " ".join(sorted(filter(None, ("_".join(part) for part in parts))))


def _shape(element: Element) -> tuple[str, ...]:
    return element.tag, _classes(element), *(child.tag for child in element.children[:1])


def _is_item(element: Element) -> bool:
    """The groups of a form repeat too, and each is written by hand."""
    inside = [part for _, part in zip(range(40), element.descendants(), strict=False)]
    has_field = any(e.tag in _FIELDS and e.attributes.get("type") != "checkbox" for e in inside)
    return bool(element.text) and not has_field


def _repeats(element: Element) -> bool:
    """Such as one of several tags or captions, side by side."""
    siblings = element.parent.children[:200] if element.parent else []
    twins = (
        sibling
        for sibling in siblings
        if sibling is not element and _shape(sibling) == _shape(element)
    )
    return bool((element.text or element.tag == "img") and _classes(element) and next(twins, None))


def _drawing(element: Element) -> str:
    if element.tag == "svg":
        shapes = (inner.attributes for inner in element.descendants())
        return " ".join(
            shape.get("d") or shape.get("href") or shape.get("points", "") for shape in shapes
        ).strip()
    names = element.attributes.get("class", "").split() if element.tag in ("i", "span") else ()
    return " ".join(filter(_ICON_CLASS.match, names))


def _icon(element: Element) -> str:
    """Of what has no words of its own."""
    if element.own_text or len(element.children) > 2:
        return ""
    near = (
        element,
        *element.children,
        *(e for child in element.children for e in child.children[:2]),
    )
    first = next((part for part in near if part.tag == "svg" or _drawing(part)), None)
    return clue(first.tag, _drawing(first)) if first else ""
