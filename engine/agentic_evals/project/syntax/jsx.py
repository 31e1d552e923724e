"""The tags of a JSX or TSX file."""

from __future__ import annotations

import html
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from agentic_evals.project.syntax.parsing import Span, span_of
from agentic_evals.project.syntax.tags import Attribute, Condition, Tag
from agentic_evals.project.texts import Text

if TYPE_CHECKING:
    from tree_sitter import Node

_IN_THE_DOM = {"classname": "class", "htmlfor": "for"}
_TEXTS = ("jsx_text", "html_character_reference")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_NAMING = (
    "function_declaration",
    "function_expression",
    "class_declaration",
    "variable_declarator",
)


def jsx_tags(text: Text, root: Node) -> list[Tag]:
    tags: list[Tag] = []
    waiting: list[tuple[Node, Tag | None]] = [(root, None)]
    while waiting:
        node, parent = waiting.pop()
        is_element = node.type in ("jsx_element", "jsx_self_closing_element")
        if is_element and (tag := _tag(text, node, parent)):
            tags.append(parent := tag)
        waiting += ((child, parent) for child in reversed(node.named_children))
    return tags


def _tag(text: Text, node: Node, parent: Tag | None) -> Tag | None:
    """None for a fragment."""
    content, opening = text.content, node.child_by_field_name("open_tag") or node
    if not (name := opening.child_by_field_name("name")):
        return None
    tag = Tag(text, "jsx", span_of(name).within(content), *span_of(opening), node.end_byte)
    closing = node.child_by_field_name("close_tag")
    if closing and (closing_name := closing.child_by_field_name("name")):
        tag.closing = closing_name.start_byte
    spreads = []
    for part in opening.children_by_field_name("attribute"):
        if part.type == "jsx_attribute":
            tag.attributes.append(_attribute(content, part))
        else:
            spreads.append(span_of(part).within(content).strip("{}. \t\r\n"))
    inside = node.named_children if closing else []
    texts = (part for part in inside if part.type in _TEXTS)
    tag.words = " ".join(html.unescape(" ".join(span_of(t).within(content) for t in texts)).split())
    tag.phrase = " ".join(html.unescape("".join(_said(content, part) for part in inside)).split())
    tag.has_expression = any(part.type == "jsx_expression" for part in inside)
    tag.component, tag.props = _component(text, node)
    tag.forwards = any(tag.props.get(name) == "" or name.endswith("props") for name in spreads)
    _note_surroundings(tag, node)
    if parent:
        tag.parent = parent
        parent.children.append(tag)
    return tag


def _said(content: str, node: Node) -> str:
    written = span_of(node).within(content)
    if node.type in _TEXTS:
        return written
    return "…" if node.type == "jsx_expression" and written.strip("{}\"' ") else " "


def _attribute(content: str, node: Node) -> Attribute:
    name, *rest = (part for part in node.named_children if part.type != "comment")
    written = span_of(name).within(content).lower()
    own = _IN_THE_DOM.get(written, written)
    if not rest:
        return Attribute(own, span_of(node), "")
    inner = Span(rest[0].start_byte + 1, rest[0].end_byte - 1)
    if rest[0].type == "string":
        return Attribute(own, span_of(node), html.unescape(inner.within(content)), inner)
    return Attribute(own, span_of(node), None, inner, (inner,))


def _lineage(node: Node) -> Iterator[Node]:
    outer = node.parent
    while outer:
        yield outer
        outer = outer.parent


def _component(text: Text, node: Node) -> tuple[str, dict[str, str]]:
    """Its name and its props. The rest of them, or all of them together, have the name ""."""
    function = None
    for outer in _lineage(node):
        function = outer if outer.type in _FUNCTIONS else function
        name = outer.child_by_field_name("name") if outer.type in _NAMING else None
        if name and (function or outer.type == "class_declaration"):
            written = span_of(name).within(text.content)
            if written[0].isupper():
                return written, _props(text.content, function)
    path = PurePosixPath(text.name)
    return (path.parent.name if path.stem == "index" else path.stem), _props(text.content, function)


def _props(content: str, function: Node | None) -> dict[str, str]:
    listed = function.child_by_field_name("parameters") if function else None
    first = (
        listed.named_children[0].child_by_field_name("pattern")
        if listed and listed.named_children
        else None
    )
    first = first or (function.child_by_field_name("parameter") if function else None)
    if not first:
        return {}
    if first.type != "object_pattern":
        return {span_of(first).within(content): ""}
    props = {}
    for part in first.named_children:
        name, _, alias = span_of(part).within(content).partition("=")[0].partition(":")
        if part.type == "rest_pattern":
            props[name.strip(". ")] = ""
        else:
            props[(alias or name).strip()] = name.strip(" \"'")
    return props


def _note_surroundings(tag: Tag, node: Node) -> None:
    content, inner = tag.text.content, node
    for outer in _lineage(node):
        if outer.type == "jsx_element":
            break
        tag.is_repeated |= outer.type == "arguments" and _is_map(content, outer)
        tag.is_conditional |= outer.type in ("binary_expression", "ternary_expression")
    while inner.parent and inner.parent.type == "parenthesized_expression":
        inner = inner.parent
    choice = inner.parent
    if not (choice and choice.parent and choice.parent.type == "jsx_expression"):
        return
    operator, otherwise = map(choice.child_by_field_name, ("operator", "alternative"))
    test = choice.child_by_field_name("left") or choice.child_by_field_name("condition")
    is_plain = operator.type == "&&" if operator else otherwise and otherwise.type == "null"
    if test and is_plain:
        tag.condition = Condition(span_of(test).within(content), span_of(choice.parent))


def _is_map(content: str, arguments: Node) -> bool:
    return content.endswith((".map", ".flatMap"), 0, arguments.start_byte)
