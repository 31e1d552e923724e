"""From what a development build says of an element to the tags in the project's components."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from urllib.parse import unquote, urljoin, urlsplit

from agentic_evals.model.call_sites import CallSite
from agentic_evals.model.traces import PageFiles
from agentic_evals.project.syntax.modules import COMPONENT, module_of
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.texts import Text, Texts
from agentic_evals.sources.source_maps import original
from agentic_evals.sources.spots import Spot

_LONGEST_PREAMBLE = 100
_NOT_A_PROP = re.compile(r"v-|#|@|\.|(is|key|ref|style)$")


class Components:
    """For one page."""

    def __init__(self, texts: Texts, files: PageFiles) -> None:
        self._texts = texts
        self._files = files
        self._placed = cache(self._place)
        self._spot = cache(self._spot_of)
        self._shift = cache(self._shift_in)

    def chain(self, sites: Sequence[CallSite]) -> list[Spot]:
        """The project's own tags among them. It ends at a lost one, or it would mislead."""
        spots: list[Spot] = []
        for site in sites:
            text, placed = self._placed(site)
            if text and (spot := self._spot(text, placed)):
                spots.append(spot)
            elif text or placed.file is None:
                break
        return list(dict.fromkeys(spots))

    @cached_property
    def loaded(self) -> set[Text]:
        return {text for site in self._files.call_sites if (text := self._placed(site)[0])}

    def _place(self, site: CallSite) -> tuple[Text | None, CallSite]:
        """Its file if that is the project's, with its position there."""
        if site.is_compiled and site.file and "node_modules" not in site.file:
            script = self._files.scripts.get(site.file)
            at = script and original(script.source_map, site.line or 0, site.column)
            if not (script and at):
                return None, site if script and script.source_map else replace(site, file=None)
            path = path_in_map(script.map_url, at.source)
            site = replace(site, file=path, line=at.line, column=at.column)
        text = self._texts.named_by(site.file) if site.file else None
        return (text if text and COMPONENT.search(text.name) else None), site

    def _spot_of(self, text: Text, site: CallSite) -> Spot | None:
        tags = module_of(text).tags
        if site.line is None:
            return _in_vue_template(tags, site)
        shift, is_sure = self._shift(site.file) if site.may_be_shifted else (0, True)
        at = text.offset(max(0, site.line - shift), site.column)
        # The innermost, since an attribute may hold a tag.
        tag = next((tag for tag in reversed(tags) if tag.start <= at < tag.end), None)
        return Spot.of(tag, "component", not is_sure) if tag and _may_be(tag, site) else None

    def _shift_in(self, file: str) -> tuple[int, bool]:
        """By how many lines all of a file's positions must move to land on tags of their names."""
        text = self._texts.named_by(file)
        assert text
        by_column = defaultdict(list)
        for tag in module_of(text).tags:
            line, column = text.position(tag.start)
            by_column[column].append((line, tag))
        votes = Counter(
            (site.line or 0) - line
            for site in self._files.call_sites
            if site.file == file
            for line, tag in by_column[site.column]
            if 0 <= (site.line or 0) - line <= _LONGEST_PREAMBLE and _may_be(tag, site)
        )
        best = sorted(shift for shift, number in votes.items() if number == max(votes.values()))
        return (best[0], len(best) == 1 or not best[0]) if best else (0, False)


def path_in_map(map_url: str, source: str) -> str:
    """Bundlers write a source's path as a URL of their own, or from the map's address."""
    is_relative = "://" not in source and not source.startswith("/")
    try:
        return unquote(
            urlsplit(urljoin(map_url, source) if is_relative else source).path
        ).removeprefix("/@fs")
    except ValueError:
        return ""


def _may_be(tag: Tag, site: CallSite) -> bool:
    return tag.name == site.name or tag.is_component or (not site.name and tag.dialect == "html")


def _in_vue_template(tags: Iterable[Tag], site: CallSite) -> Spot | None:
    """The tag whose attributes the vnode has, told from its like by its surroundings."""
    props = {_plain(name): value for name, value in site.props}
    fitting = [tag for tag in tags if tag.parent and _fits(tag, props)]
    found = [tag for tag in fitting if _plain(tag.name) == _plain(site.name)]
    found = found or [tag for tag in fitting if tag.name == "component"]
    if not found and not site.name.islower():
        # A component may be imported under another name.
        found = [tag for tag in fitting if tag.is_component and _written_props(tag)]
    shown = "".join(site.text.split())
    tests: tuple[Callable[[Tag], int], ...] = (
        lambda tag: _is_held_as(tag, site),
        _written_props,
        lambda tag: len(set((tag.value("class") or "").split())),
        lambda tag: _says(tag, shown),
    )
    for test in tests:
        best = max(map(test, found), default=0)
        found = [tag for tag in found if test(tag) == best]
    if len(found) > 1 and (parent := found[0].parent):
        twins = [tag for tag in parent.children if tag.name == found[0].name]
        is_fixed = not any(tag.is_conditional or tag.is_repeated for tag in twins)
        if is_fixed and len(twins) == site.twins > site.rank >= 0 and set(found) <= set(twins):
            found = [twins[site.rank]]
    return Spot.of(found[0], "component", len(found) > 1) if found else None


def _plain(name: str) -> str:
    return name.replace("-", "").lower()


def _fits(tag: Tag, props: dict[str, str | None]) -> bool:
    for name, _, value, *_ in tag.attributes:
        given = props.get(_plain(name))
        if name == "class":
            if not set((value or "").split()) <= set((given or "").split()):
                return False
        elif not _NOT_A_PROP.match(name):
            is_replaceable = tag.forwards or name in ("src", "href", "srcset", "poster")
            if _plain(name) not in props or not (
                is_replaceable or value in (None, given) or given is None
            ):
                return False
    listened = (re.match(r"(?:@|v-on:)([\w:-]+)", each.name) for each in tag.attributes)
    return all(
        any(p.startswith(f"on{_plain(event[1])}") for p in props) for event in listened if event
    )


def _written_props(tag: Tag) -> int:
    return sum(each.name[0] == "@" or not _NOT_A_PROP.match(each.name) for each in tag.attributes)


def _is_held_as(tag: Tag, site: CallSite) -> bool:
    holders = [
        t for t in tag.ancestors() if not t.is_component and t.name not in ("template", "slot")
    ]
    return len(holders) == len(site.around) and all(
        holder.name == name and set((holder.value("class") or "").split()) <= set(classes.split())
        for holder, (name, classes) in zip(holders, site.around, strict=True)
    )


def _says(tag: Tag, shown: str) -> int:
    """Less than 0 if it has words that the element lacks."""
    parts = (part for part in (tag, *tag.descendants()) if part is tag or not part.is_conditional)
    words = [word for part in parts for word in part.words.split()][:6]
    if not words:
        return 0 if shown else 1
    return len("".join(words)) if all(word in shown for word in words) else -1
