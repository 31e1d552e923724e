"""The tags of an HTML file, or of the template of a Vue or Svelte component."""

from __future__ import annotations

import html
import re
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from agentic_evals.project.syntax.parsing import Span, descendants, parse, span_of
from agentic_evals.project.syntax.tags import Attribute, Condition, Dialect, Tag
from agentic_evals.project.texts import Text

if TYPE_CHECKING:
    from tree_sitter import Node

_ELEMENTS = ("element", "script_element", "style_element")
_OPENINGS = ("start_tag", "self_closing_tag")
_VUE_BINDING = re.compile(r"(?:v-bind)?:([\w-]+)[\w.]*")
_VUE_BRANCHES = ("v-if", "v-else-if", "v-else")
_SVELTE_BRANCHES = ("if_statement", "else_if_block", "else_block")


def template_tags(text: Text, dialect: Dialect, part: Span | None = None) -> list[Tag]:
    """Of a whole file, or of a part such as a string in a script."""
    offset, end = part or (0, len(text.content))
    root = parse(
        "svelte" if dialect == "svelte" else "html", _plain(text.content[offset:end], dialect)
    )
    tags: list[Tag] = []
    waiting: list[tuple[Node, Tag | None]] = [(root, None)]
    while waiting:
        node, parent = waiting.pop()
        children = node.named_children
        # In broken markup, an opening may stand with no element around it.
        is_element = node.type in _ELEMENTS and children and children[0].type in _OPENINGS
        if is_element or node.type in _OPENINGS:
            tag = _tag(text, dialect, node, children[0] if is_element else node, offset)
            if parent:
                tag.parent = parent
                parent.children.append(tag)
            tags.append(parent := tag)
            children = children[1:] if is_element else []
        waiting += ((child, parent) for child in reversed(children) if child.named_child_count)
    if dialect != "html":
        _note_component(text, tags)
    return tags


def _plain(content: str, dialect: Dialect) -> str:
    """HTML's grammar knows no {{ a < b }}, and takes the component <Input> for a void element."""
    if dialect == "vue":
        content = re.sub(
            r"\{\{.*?\}\}", lambda m: m[0].replace("<", " ").replace(">", " "), content, flags=re.S
        )
    return content if dialect == "html" else re.sub(r"(</?)[A-Z]", r"\1x", content)


def _tag(text: Text, dialect: Dialect, node: Node, opening: Node, offset: int) -> Tag:
    content = text.content
    name, *attributes = opening.named_children
    written = span_of(name, offset).within(content)
    written = written.lower() if dialect == "html" else written
    tag = Tag(text, dialect, written, *span_of(opening, offset), offset + node.end_byte)
    for part in attributes:
        if part.type == "attribute":
            _add_attribute(tag, part, offset)
    inside = node.named_children[1:] if node is not opening else []
    if inside and inside[-1].type == "end_tag":
        tag.closing = offset + inside[-1].start_byte + len("</")
    words = " ".join(
        span_of(p, offset).within(content) for p in inside if p.type in ("text", "entity")
    )
    fixed = re.sub(r"\{\{.*?\}\}", " ", words, flags=re.S) if dialect == "vue" else words
    tag.words = " ".join(html.unescape(fixed).split())
    tag.phrase = _phrase(content, inside, offset, dialect)
    tag.has_expression = fixed != words or any(
        p.type in ("expression", "render_tag") for p in inside
    )
    if dialect == "vue":
        _note_directives(tag)
    elif dialect == "svelte":
        _note_blocks(tag, node)
    return tag


def _phrase(content: str, inside: list[Node], offset: int, dialect: Dialect) -> str:
    """Its texts come without the spaces around them, so those are taken from the file."""
    said = ""
    for part in (part for part in inside if part.type in ("text", "entity", "expression")):
        span = span_of(part, offset)
        said += " " if content[span.start - 1] == ">" or content[span.start - 1].isspace() else ""
        said += "…" if part.type == "expression" else span.within(content)
    said = re.sub(r"\{\{.*?\}\}", "…", said, flags=re.S) if dialect == "vue" else said
    return " ".join(html.unescape(said).split())


def _add_attribute(tag: Tag, node: Node, offset: int) -> None:
    content, span = tag.text.content, span_of(node, offset)
    key, *rest = node.named_children
    name = span_of(key, offset).within(content)
    inner = span_of(rest[0], offset) if rest else None
    if inner and rest[0].type != "attribute_value":
        inner = Span(inner.start + 1, inner.end - 1)
    value = html.unescape(inner.within(content)).replace("\r\n", "\n") if inner else ""
    expressions: tuple[Span, ...] = ()
    if tag.dialect == "svelte":
        expressions = tuple(span_of(p) for p in descendants(node) if p.type == "svelte_raw_text")
        if name.startswith("{..."):
            tag.forwards = True
            return
        name = name.strip("{}")
    elif tag.dialect == "vue":
        if name == "v-bind":
            tag.forwards |= "attrs" in value or "props" in value.lower()
            return
        if bound := _VUE_BINDING.fullmatch(name):
            name, expressions = bound[1], (inner or Span(span.end - len(bound[1]), span.end),)
    tag.attributes.append(
        Attribute(name.lower(), span, None if expressions else value, inner, expressions)
    )


def _note_directives(tag: Tag) -> None:
    tag.is_repeated = bool(tag.get("v-for"))
    tag.is_conditional = any(map(tag.get, _VUE_BRANCHES))
    following = tag.text.content[tag.outer_end : tag.outer_end + 500].lstrip().partition(">")[0]
    if (test := tag.value("v-if")) and "v-else" not in following:
        tag.condition = Condition(test, Span(tag.start, tag.outer_end))


def _note_blocks(tag: Tag, node: Node) -> None:
    block = node.parent
    if block and block.type == "if_statement" and block.named_child_count == 3:
        test = block.named_children[0].child_by_field_name("condition")
        if test:
            tag.condition = Condition(
                span_of(test).within(tag.text.content).strip(), span_of(block)
            )
    while block and block.type not in _ELEMENTS:
        tag.is_conditional |= block.type in _SVELTE_BRANCHES
        tag.is_repeated |= block.type == "each_statement"
        block = block.parent


def _note_component(text: Text, tags: list[Tag]) -> None:
    path, scripts = (
        PurePosixPath(text.name),
        "\n".join(s.within(text.content) for s in scripts_in(tags)),
    )
    name = (
        path.stem
        if path.stem[0].isalpha() and path.stem != "index"
        else f"{path.parent.name}/{path.name}"
    )
    props = dict.fromkeys(("props", "$props"), "") | {prop: prop for prop in _props(scripts)}
    for tag in tags:
        tag.component, tag.props = name, props
    # Vue gives a component's attributes to its root, if it has only one.
    if tags and tags[0].dialect == "vue" and not re.search(r"inheritAttrs\s*:\s*false", scripts):
        for template in (tag for tag in tags if tag.name == "template" and not tag.parent):
            branches = (
                tag for tag in template.children if tag.get("v-else") or tag.get("v-else-if")
            )
            if len(template.children) - len(list(branches)) == 1:
                for root in template.children:
                    root.forwards = True


def _props(script: str) -> set[str]:
    """The names in the statements that declare props, and in the script's own types."""
    names = set()
    for statement in parse("typescript", script).named_children:
        written = span_of(statement).within(script)
        is_type = statement.type in ("interface_declaration", "type_alias_declaration")
        if "defineProps" in written or "$props(" in written or (is_type and "Props" in written):
            parts = (part for part in descendants(statement) if not part.named_child_count)
            names |= {span_of(part).within(script) for part in parts}
    return names - {"props", "$props"}


def scripts_in(tags: list[Tag]) -> list[Span]:
    return _insides(tags, "script")


def styles_in(tags: list[Tag]) -> list[Span]:
    return _insides(tags, "style")


def _insides(tags: list[Tag], name: str) -> list[Span]:
    return [
        Span(tag.end, tag.closing - len("</")) for tag in tags if tag.name == name and tag.closing
    ]
