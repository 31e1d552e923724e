"""One parsed file: its tags, its strings, and what its names stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from agentic_evals.project.syntax.jsx import jsx_tags
from agentic_evals.project.syntax.parsing import Span, descendants, parse, span_of
from agentic_evals.project.syntax.tags import Dialect, Tag
from agentic_evals.project.syntax.templates import scripts_in, template_tags
from agentic_evals.project.texts import Text

if TYPE_CHECKING:
    from tree_sitter import Node

SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
COMPONENT = re.compile(r"\.([cm]?[jt]sx?|vue|svelte)$")

_KEYS = ("property_identifier", "shorthand_property_identifier")


class Module:
    def __init__(self, text: Text) -> None:
        self.text = text

    @cached_property
    def tags(self) -> list[Tag]:
        """In the order of the text. A script's include those of the HTML in its strings."""
        if not SCRIPT.search(self.text.name):
            dialects: dict[str, Dialect] = {"vue": "vue", "svelte": "svelte"}
            return template_tags(self.text, dialects.get(self.text.name.rpartition(".")[2], "html"))
        [(root, _)] = self._scripts
        tags = jsx_tags(self.text, root)
        for node in descendants(root):
            if node.type in ("string", "template_string"):
                inner = Span(node.start_byte + 1, node.end_byte - 1)
                if re.search(r"<[a-z]", inner.within(self.text.content)):
                    tags += template_tags(self.text, "html", inner)
        return sorted(tags, key=lambda tag: tag.start)

    @cached_property
    def values(self) -> dict[str, list[Span]]:
        """What each variable is given, in any scope."""
        values: dict[str, list[Span]] = {}
        for node, offset in self._nodes("variable_declarator"):
            name, value = map(node.child_by_field_name, ("name", "value"))
            if name and value:
                written = span_of(name, offset).within(self.text.content)
                values.setdefault(written, []).append(span_of(value, offset))
        return values

    @cached_property
    def imports(self) -> dict[str, tuple[str, str]]:
        """By its name here, the module that something comes from and its name there."""
        imports, content = {}, self.text.content
        for node, offset in self._nodes("import_statement"):
            if source := node.child_by_field_name("source"):
                for part in (p for p in descendants(node) if p.type == "import_specifier"):
                    names = [span_of(name, offset).within(content) for name in part.named_children]
                    imports[names[-1]] = (span_of(source, offset).within(content)[1:-1], names[0])
        return imports

    def strings_and_names(self, expression: Span) -> tuple[list[Span], set[str]]:
        """An object's keys count as strings, since class lists are written that way too."""
        offset, strings, names = expression.start - 1, [], set()
        for node in descendants(parse("typescript", f"({expression.within(self.text.content)})")):
            is_key = node.type in _KEYS and node.parent and node.parent.type != "member_expression"
            if node.type == "string_fragment" or is_key:
                strings.append(span_of(node, offset))
            elif node.type == "identifier":
                names.add(span_of(node, offset).within(self.text.content))
        return strings, names

    def objects(self) -> Iterator[dict[str, Any]]:
        """Its object literals, the outer ones first, with only the values that are written out."""
        return (self._literal(node, offset) for node, offset in self._nodes("object"))

    def _literal(self, node: Node, offset: int) -> Any:
        if node.type == "object":
            pairs = (p.named_children for p in node.named_children if p.type == "pair")
            return {self._written(p[0], offset): self._literal(p[-1], offset) for p in pairs}
        if node.type == "array":
            return [self._literal(item, offset) for item in node.named_children]
        return self._written(node, offset) if node.type == "string" else None

    def _written(self, node: Node, offset: int) -> str:
        return span_of(node, offset).within(self.text.content).strip("\"'")

    def _nodes(self, kind: str) -> Iterator[tuple[Node, int]]:
        for root, offset in self._scripts:
            yield from ((node, offset) for node in descendants(root) if node.type == kind)

    @cached_property
    def _scripts(self) -> list[tuple[Node, int]]:
        name, content = self.text.name, self.text.content
        if SCRIPT.search(name):
            return [(parse("typescript" if name.endswith("ts") else "tsx", content), 0)]
        spans = scripts_in(self.tags)
        return [(parse("typescript", span.within(content)), span.start) for span in spans]


@lru_cache(maxsize=512)
def module_of(text: Text) -> Module:
    return Module(text)
