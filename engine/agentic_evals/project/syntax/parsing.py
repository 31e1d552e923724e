"""Parsing text so that a node's offsets are those of its characters."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

Grammar = Literal["tsx", "typescript", "html", "svelte"]


class Span(NamedTuple):
    start: int
    end: int

    def within(self, content: str) -> str:
        return content[self.start : self.end]


def parse(grammar: Grammar, content: str) -> Node:
    from tree_sitter import Parser

    one_byte_each = re.sub(r"[^\x01-\x7f]", "x", content.replace("\ufeff", " "))
    return Parser(_language(grammar)).parse(one_byte_each.encode()).root_node


def span_of(node: Node, offset: int = 0) -> Span:
    return Span(offset + node.start_byte, offset + node.end_byte)


def descendants(root: Node) -> Iterator[Node]:
    """In the order of the text, with the root first."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


@cache
def _language(grammar: Grammar) -> Language:
    import tree_sitter_html
    import tree_sitter_svelte
    import tree_sitter_typescript
    from tree_sitter import Language

    loaders = {
        "tsx": tree_sitter_typescript.language_tsx,
        "typescript": tree_sitter_typescript.language_typescript,
        "html": tree_sitter_html.language,
        "svelte": tree_sitter_svelte.language,
    }
    return Language(loaders[grammar]())
