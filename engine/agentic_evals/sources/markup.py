"""Finding an element's tag with no framework's help: in its page's file, or else by a guess."""

import re
from collections import defaultdict
from collections.abc import Iterable

from agentic_evals.model.traces import Trace
from agentic_evals.project.syntax.modules import Module, module_of
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.texts import Text
from agentic_evals.sources.spots import Spot

_LONGEST_VALUE = 500
"""The browser's account of an attribute ends here."""
_CHANGES = re.compile(r"style|hidden|value|aria-(?!label)")
_TEMPLATED = re.compile(r"\$\{|\{[{%]|<[%?]")
_TELLS_LITTLE = ("type", "role", "target", "rel")
_SHORTEST_TELLING_TEXT = 4


class Markup:
    """The opening tags of an HTML file."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self._tags: dict[str, list[tuple[Tag, dict[str, str]]]] = defaultdict(list)
        self._matches: dict[object, tuple[list[Tag], bool]] = {}
        for tag in Module(text).tags:
            if not any(outer.name in ("template", "noscript") for outer in tag.ancestors()):
                values = {a.name: (a.value or "")[:_LONGEST_VALUE] for a in tag.attributes[::-1]}
                self._tags[tag.name].append((tag, values))

    def find(self, trace: Trace) -> Spot | None:
        """It is sure only if the file has as many such tags as the page has elements."""
        key = (trace.tag, *trace.attributes.items())
        if key not in self._matches:
            self._matches[key] = self._matching(trace)
        tags, is_exact = self._matches[key]
        if tags and len(tags) == trace.twins:
            tag, is_sure = tags[trace.rank], is_exact or _is_named(tags[trace.rank])
        else:
            said = [tag for tag in tags if _is_followed_by(tag, trace.text)]
            tags = said or [tag for tag in tags if tag.attributes and not trace.text]
            if not tags:
                return None
            tag, is_sure = tags[0], len(tags) == 1 and _is_named(tags[0])
        return Spot.of(tag, "markup", not is_sure)

    def is_shell_of(self, served: "Markup") -> bool:
        """Whether a server sent this very file, with at most some tags added."""
        return all(
            all(values in [own for _, own in served._tags[name]] for _, values in tags)
            for name, tags in self._tags.items()
            if name not in ("script", "link")
        )

    def _matching(self, trace: Trace) -> tuple[list[Tag], bool]:
        wanted = {name.lower(): value for name, value in trace.attributes.items()}
        tags = self._tags.get(trace.tag.lower(), [])
        if trace.tag in ("html", "body"):
            return [tag for tag, _ in tags[:1]], True
        if same := [tag for tag, values in tags if values == wanted]:
            return same, True
        near = [(tag, values) for tag, values in tags if values and _could_become(values, wanted)]
        most = max((len(values) for _, values in near), default=0)
        return [tag for tag, values in near if len(values) == most], False


def guess(texts: Iterable[Text], trace: Trace) -> Spot | None:
    """The one tag that has the most in common with an element, and differs in nothing."""
    likeness = {
        tag: _likeness(tag, trace)
        for text in texts
        if f"<{trace.tag}" in text.content
        for tag in module_of(text).tags
        if tag.name == trace.tag
    }
    most = max(likeness.values(), default=0)
    best = [tag for tag, shared in likeness.items() if shared == most]
    return Spot.of(best[0], "search", True) if most > 0 and len(best) == 1 else None


def _likeness(tag: Tag, trace: Trace) -> int:
    shared = 0
    for name, _, value, *_ in tag.attributes:
        is_directive = (
            name.startswith(("v-", "@", "#", "on")) or ":" in name or name in ("key", "ref")
        )
        if value is None or is_directive or _CHANGES.match(name) or _TEMPLATED.search(value):
            continue
        now = trace.attributes.get(name)
        if name == "class":
            if not set(value.split()) <= set((now or "").split()):
                return 0
            shared += len(value.split())
        elif now == value[:_LONGEST_VALUE]:
            shared += 3 if value and name not in _TELLS_LITTLE else 0
        elif name in (
            "id",
            "name",
            "type",
            "alt",
            "placeholder",
            "aria-label",
            "data-testid",
            "href",
        ):
            return 0
    if tag.words and not (tag.has_expression or _TEMPLATED.search(tag.words)):
        if not "".join(trace.text.split()).startswith("".join(tag.words.split())[:40]):
            return 0
        shared += 3 if len(tag.words) >= _SHORTEST_TELLING_TEXT else 0
    return shared


def _is_named(tag: Tag) -> bool:
    return any(map(tag.get, ("id", "src", "name")))


def _is_followed_by(tag: Tag, words: str) -> bool:
    following = re.sub(r"<[^>]*>|\s", "", tag.text.content[tag.end : tag.end + 600])
    return bool(words) and following.startswith("".join(words.split())[:20])


def _could_become(written: dict[str, str], now: dict[str, str]) -> bool:
    """Scripts add attributes and classes, and change styles and states."""
    for name, value in written.items():
        if name == "class":
            if not set(value.split()) <= set(now.get(name, "").split()):
                return False
        elif now.get(name) != value and not _CHANGES.match(name):
            return False
    return not written.keys().isdisjoint(now)
