"""Finding a CSS declaration in the project's files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from agentic_evals.model.colour import read_css
from agentic_evals.model.tailwind import classes_in
from agentic_evals.model.traces import Declaration
from agentic_evals.project.texts import Text
from agentic_evals.sources.spots import Spot

_NEAR = 200
_LOOK_BACK = 1500
_MAX_HITS = 2000
_SHORTEST_TELLING_VALUE = 6
_VARIABLE = re.compile(r"(?<![\w(-])[$@][\w-]+(?![\w(-])")
_MAX_VARIABLES = 6
_SCOPE = re.compile(r"\[data-v-\w+\]|:where\(\.s(velte)?-[\w-]+\)|\.s(velte)?-\w{6,}")
_IN_A_MODULE = re.compile(r"_(.+)_\w{5}_\d+|.+-module__.+__(.+)|[A-Za-z]+_(.+)__[\w-]{5}")
"""A class of a CSS module as Vite, Turbopack and webpack name it."""


def at_position(text: Text, declaration: Declaration, line: int, column: int) -> Spot | None:
    """The browser counts columns in other units, so it is the nearest of its name."""
    offset = text.offset(line, column)
    start, end = max(text.offset(line), offset - _NEAR), offset + _NEAR
    found = _declarations(text, declaration.name, start, end)
    return min(found, key=lambda spot: abs(spot.start - offset), default=None)


def in_style_prop(tag: Spot, declaration: Declaration) -> Spot | None:
    """A colour in an object such as that of `style` or `sx`."""
    name = re.sub(r"-(\w)", lambda letter: letter[1].upper(), declaration.name)
    found = re.compile(rf"""\b{re.escape(name)}\s*:\s*(["'])(.+?)\1""").search(
        tag.text.content, tag.start, tag.end
    )
    is_same = found and (colour := read_css(found[2])) and colour == read_css(declaration.value)
    return (
        replace(tag, start=found.start(), end=found.end(), how="style")
        if found and is_same
        else None
    )


def in_rule_at(text: Text, declaration: Declaration, line: int, column: int) -> Spot | None:
    start = text.offset(line, column)
    found = _declarations(text, declaration.name, start, text.content.find("}", start))
    return next((spot for spot in found if written_as(spot, declaration)), None)


@lru_cache(maxsize=4096)
def classes_defined(text: Text) -> frozenset[str]:
    blocks = re.findall(r"(?s)<style.*?</style>", text.content) or [text.content]
    selectors = (
        part.rpartition(";")[2].rpartition("}")[2] for b in blocks for part in b.split("{")[:-1]
    )
    return frozenset(name for selector in selectors for name in classes_in(selector))


def written_as(spot: Spot, declaration: Declaration) -> bool:
    value = value_of(spot)
    # A bundler may write a colour in another notation.
    return _bare(value) == _bare(declaration.value) or bool(
        (colour := read_css(value)) and colour == read_css(declaration.value)
    )


def value_of(spot: Spot) -> str:
    return re.sub(r"\s*!\s*(important|default)\s*$", "", spot.content.partition(":")[2]).strip()


def alike_in(text: Text, declaration: Declaration) -> list[Spot]:
    found = _declarations(text, declaration.name) if declaration.name in text.content else ()
    return [spot for spot in found if written_as(spot, declaration)][:_MAX_HITS]


def search(texts: Iterable[Text], declaration: Declaration, is_loaded: bool) -> Spot | None:
    """The same declaration, under the one selector that is most like its own.

    In files that the page is not known to have loaded, the selector must be the same.
    """
    wanted = _names(declaration.selector)

    def likeness(spot: Spot) -> float:
        names = _names(selector_of(spot))
        return len(names & wanted) / len(names | wanted) if names and wanted else 0

    found = {spot: likeness(spot) for text in texts for spot in alike_in(text, declaration)}
    most = max(found.values(), default=0)
    best = [spot for spot, shared in found.items() if shared == most]
    is_telling = most or len(declaration.value) >= _SHORTEST_TELLING_VALUE
    if len(best) != 1 or not (is_telling if is_loaded else most == 1):
        return None
    return replace(best[0], how="search", is_guess=True)


def in_named_file(text: Text, declaration: Declaration) -> Spot | None:
    """A dev server has said that the sheet is made of this file, though its lines differ."""
    alike = alike_in(text, declaration)
    found = alike[0] if len(alike) == 1 else search([text], declaration, is_loaded=True)
    if not found:
        return None
    # The sheet may hold what the file imports too, so the selectors must agree.
    names, wanted = _names(selector_of(found)), _names(declaration.selector)
    is_sure = bool(names and names <= wanted) or declaration.name.startswith("--")
    return replace(found, how="style", is_guess=False) if is_sure else None


def by_variable(
    files: Iterable[Text], declaration: Declaration, texts: Sequence[Text]
) -> Spot | None:
    """With no source map: the one variable that gives such a declaration its value there."""
    used = (spot for text in files for spot in _declarations(text, declaration.name))
    defined = (definition(spot, texts) for spot in used if _VARIABLE.search(value_of(spot)))
    found = {
        (spot.text.name, spot.start): spot for spot in defined if written_as(spot, declaration)
    }
    return replace(found.popitem()[1], how="search", is_guess=True) if len(found) == 1 else None


def twin_in(text: Text, declaration: Declaration) -> Spot | None:
    """The same declaration under the same selector, in the file that another is minified from."""
    names = _names(declaration.selector)
    return next((s for s in alike_in(text, declaration) if _names(selector_of(s)) == names), None)


def selector_of(spot: Spot) -> str:
    before = spot.text.content[max(0, spot.start - _LOOK_BACK) : spot.start]
    opening = re.sub(r"(?s)/\*.*?\*/", "", before).rpartition("{")[0]
    return " ".join(re.split(r"[{};]|<style[^>]*>", opening)[-1].split())


def definition(spot: Spot, texts: Iterable[Text]) -> Spot:
    """Where the Sass or Less variable that is a declaration's colour gets its value."""
    texts = [text for text in texts if text.name.endswith((".scss", ".sass", ".less"))]
    for _ in range(_MAX_VARIABLES):
        names = _VARIABLE.findall(value := value_of(spot))
        if len(names) != 1 or "(" in value:
            break
        nearby = list(_declarations(spot.text, names[0]))
        found = nearby or [each for text in texts for each in _declarations(text, names[0])]
        if len(found) != 1:
            break
        spot = replace(found[0], how=spot.how, is_guess=spot.is_guess)
    return spot


def _declarations(text: Text, name: str, start: int = 0, end: int | None = None) -> Iterator[Spot]:
    """Each runs to the end of its value. In an attribute that is a quote, in Sass a line's end."""
    stops = r"\r\n" if text.name.endswith((".sass", ".styl")) else ""
    pattern = re.compile(
        rf"""(?<![\w$@-]){re.escape(name)}\s*:(?:url\([^)]*\)|[^;{{}}"'`<{stops}])*""",
        re.IGNORECASE,
    )
    for found in pattern.finditer(text.content, start):
        if end is not None and found.start() > end:
            return
        yield Spot(text, found.start(), found.start() + len(found[0].rstrip()), "style")


def _bare(value: str) -> str:
    """Without what a minifier would take out."""
    return re.sub(r"\s|(?<![\d.])0(?=\.)", "", value.lower()).replace("none", "0")


def _names(selector: str) -> set[str]:
    """Without what scoped styles and CSS modules add to them."""
    names = re.findall(r"[\w-]+", re.sub(_SCOPE, "", selector))
    modules = ((name, _IN_A_MODULE.fullmatch(name)) for name in names)
    return {found[found.lastindex or 0] if found else name for name, found in modules}
