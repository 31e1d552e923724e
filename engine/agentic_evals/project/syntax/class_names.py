"""Where the class names of a tag are written, through `cn()`, `cva` and variables too."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from agentic_evals.project.syntax.modules import COMPONENT, module_of
from agentic_evals.project.syntax.parsing import Span
from agentic_evals.project.syntax.tags import Attribute, Tag
from agentic_evals.project.texts import Text, Texts

_MAX_HOPS = 3
_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", "/index.ts", "/index.tsx", "/index.js")


class ClassList(NamedTuple):
    """A stretch of text that holds class names."""

    text: Text
    span: Span

    @property
    def names(self) -> list[str]:
        return self.span.within(self.text.content).split()

    def each_name(self) -> Iterator[tuple[str, Span]]:
        for found in re.compile(r"\S+").finditer(self.text.content, *self.span):
            yield found[0], Span(*found.span())


def class_lists(tag: Tag, texts: Texts | None = None) -> Iterator[list[ClassList]]:
    """First those in the tag itself, then those one variable away, and so on.

    A prop such as `titleClass` counts, since a component passes it on.
    """
    own = [attribute for attribute in tag.attributes if "class" in attribute.name]
    lists = [ClassList(tag.text, span) for attribute in own for span in _written_out(attribute)]
    waiting = [(tag.text, span) for attribute in own for span in attribute.expressions]
    seen = set(waiting)
    for _ in range(_MAX_HOPS + 1):
        following = []
        for text, expression in waiting:
            strings, names = module_of(text).strings_and_names(expression)
            lists += (ClassList(text, span) for span in strings)
            following += [value for name in sorted(names) for value in _values(text, name, texts)]
        yield lists
        lists, waiting = [], [value for value in dict.fromkeys(following) if value not in seen]
        seen.update(waiting)


def _written_out(attribute: Attribute) -> list[Span]:
    if attribute.name.startswith("class:"):
        start = attribute.span.start
        return [Span(start + len("class:"), start + len(attribute.name))]
    if not attribute.inner or attribute.inner in attribute.expressions:
        return []
    # Svelte mixes text with expressions in braces.
    braces = (edge for start, end in attribute.expressions for edge in (start - 1, end + 1))
    edges = [attribute.inner.start, *braces, attribute.inner.end]
    return [Span(start, end) for start, end in list(pairwise(edges))[::2] if start < end]


def _values(text: Text, name: str, texts: Texts | None) -> list[tuple[Text, Span]]:
    module = module_of(text)
    if name in module.values or not (texts and name in module.imports):
        return [(text, span) for span in module.values.get(name, ())]
    source, name = module.imports[name]
    other = _imported(text, source, texts)
    return [(other, span) for span in module_of(other).values.get(name, ())] if other else []


def _imported(text: Text, source: str, texts: Texts) -> Text | None:
    """An alias such as `@/` or `$lib/` stands for some folder of the project."""
    if source.startswith("."):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(text.name), source))
        found = (texts.get(path + ending) for ending in _ENDINGS)
    elif re.match(r"(@|~|#|\$\w+)/", source):
        found = (texts.named_by(source.partition("/")[2] + ending) for ending in _ENDINGS)
    else:
        return None
    return next((other for other in found if other and COMPONENT.search(other.name)), None)
