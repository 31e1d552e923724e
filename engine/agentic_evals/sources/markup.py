"""Finding an element's opening tag: in its page's file, or else by a search."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from html.parser import HTMLParser
from itertools import islice
from typing import NamedTuple

from agentic_evals.model.stable import looks_generated
from agentic_evals.model.traces import Trace
from agentic_evals.project.texts import Text
from agentic_evals.sources.spots import Spot

_NAMING = (
    "id",
    "data-testid",
    "name",
    "aria-label",
    "placeholder",
    "alt",
    "src",
    "content",
    "href",
)
_MAX_HITS = 3
_LONGEST_TAG = 2000
_LONGEST_VALUE = 500
"""The browser's account of an attribute ends here."""
_IN_A_TAG = re.compile(r"""[{}>]|"[^"]*"|'[^']*'""")


class _Tag(NamedTuple):
    start: int
    end: int
    attributes: dict[str, str]


class Markup(HTMLParser):
    """The opening tags of an HTML file."""

    def __init__(self, text: Text) -> None:
        super().__init__()
        self.text = text
        self._tags: dict[str, list[_Tag]] = defaultdict(list)
        self._matches: dict[object, tuple[list[_Tag], bool]] = {}
        self._inert = 0
        with suppress(AssertionError):
            self.feed(text.content)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._inert:
            line, column = self.getpos()
            start = self.text.offset(line - 1, column)
            values = ((name, (value or "").replace("\r\n", "\n")) for name, value in attrs[::-1])
            attributes = {name: value[:_LONGEST_VALUE] for name, value in values}
            end = start + len(self.get_starttag_text() or "")
            self._tags[tag].append(_Tag(start, end, attributes))
        self._inert += tag in ("template", "noscript")

    def handle_endtag(self, tag: str) -> None:
        self._inert = max(0, self._inert - (tag in ("template", "noscript")))

    def find(self, trace: Trace) -> Spot | None:
        """It is sure only if the file has as many such tags as the page has elements."""
        key = (trace.tag, *trace.attributes.items())
        if key not in self._matches:
            self._matches[key] = self._matching(trace)
        tags, is_exact = self._matches[key]
        if tags and len(tags) == trace.twins:
            tag, is_sure = tags[trace.rank], is_exact or _is_named(tags[trace.rank])
        else:
            said = [each for each in tags if self._is_followed_by(each, trace.text)]
            tags = said or [each for each in tags if each.attributes and not trace.text]
            if not tags:
                return None
            tag, is_sure = tags[0], len(tags) == 1 and _is_named(tags[0])
        return Spot(self.text, tag.start, tag.end, "markup", not is_sure)

    def _matching(self, trace: Trace) -> tuple[list[_Tag], bool]:
        wanted = {name.lower(): value for name, value in trace.attributes.items()}
        tags = self._tags.get(trace.tag.lower(), [])
        if trace.tag in ("html", "body"):
            return tags[:1], True
        if same := [tag for tag in tags if tag.attributes == wanted]:
            return same, True
        near = [tag for tag in tags if tag.attributes and _could_become(tag.attributes, wanted)]
        most = max((len(tag.attributes) for tag in near), default=0)
        return [tag for tag in near if len(tag.attributes) == most], False

    def _is_followed_by(self, tag: _Tag, words: str) -> bool:
        following = re.sub(r"<[^>]*>|\s", "", self.text.content[tag.end : tag.end + 600])
        return bool(words) and following.startswith("".join(words.split())[:20])


def search(texts: Sequence[Text], trace: Trace) -> Spot | None:
    """Where the rarest of its words and names is written, if any is rare enough to tell."""
    best: list[tuple[Text, int]] = []
    for needle in _needles(trace):
        hits = list(islice(_hits(texts, needle), _MAX_HITS + 1))
        if hits and len(hits) <= _MAX_HITS and (not best or len(hits) < len(best)):
            best = hits
        if len(best) == 1:
            break
    spots = [
        _tag_before(text, at, trace.tag) or Spot(text, at, at, "search", True) for text, at in best
    ]
    return max(spots, key=lambda spot: bool(spot.content), default=None)


def _is_named(tag: _Tag) -> bool:
    return not tag.attributes.keys().isdisjoint(("id", "src", "name"))


def _could_become(written: dict[str, str], now: dict[str, str]) -> bool:
    """Scripts add attributes and classes, and change styles and states."""
    for name, value in written.items():
        if name == "class":
            if not set(value.split()) <= set(now.get(name, "").split()):
                return False
        elif now.get(name) != value and not re.match(r"style|hidden|value|aria-(?!label)", name):
            return False
    return not written.keys().isdisjoint(now)


def _needles(trace: Trace) -> Iterator[str]:
    def quoted(value: str) -> Iterator[str]:
        if len(value) > 2 and not looks_generated(value):
            yield from (f'"{value}"', f"'{value}'")

    for name in _NAMING:
        yield from quoted(trace.attributes.get(name, ""))
    if len(words := " ".join(trace.text.split()[:8])) > 5:
        yield words
    yield from quoted(trace.attributes.get("class", ""))
    if len(file := trace.attributes.get("src", "").partition("?")[0].rpartition("/")[2]) > 5:
        yield file


def _hits(texts: Sequence[Text], needle: str) -> Iterator[tuple[Text, int]]:
    for text in texts:
        at = text.content.find(needle)
        while at >= 0:
            yield text, at
            at = text.content.find(needle, at + 1)


def _tag_before(text: Text, at: int, tag: str) -> Spot | None:
    """The opening tag that holds a position, or that its text follows. It may be JSX."""
    earliest = max(0, at - _LONGEST_TAG)
    openings = re.compile(rf"<{re.escape(tag)}(?=[\s/>])").finditer(text.content, earliest, at)
    if not (starts := [opening.start() for opening in openings]):
        return None
    depth = 0
    for mark in _IN_A_TAG.finditer(text.content, starts[-1], at + _LONGEST_TAG):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] == ">" and not depth:
            is_within = "<" not in text.content[mark.end() : at]
            return Spot(text, starts[-1], mark.end(), "search", True) if is_within else None
    return None
