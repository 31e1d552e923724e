"""What a module does as it loads, apart from what its functions do when they are called."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from agentic_evals.project.syntax.modules import SCRIPT
from agentic_evals.project.syntax.parsing import Grammar, Span, parse, span_of
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.syntax.templates import scripts_in, styles_in, template_tags
from agentic_evals.project.texts import Text

if TYPE_CHECKING:
    from tree_sitter import Node

_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_GIVES_A_NAME = ("variable_declarator", "pair", "export_statement")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_VALUES = (*_VARIABLES, "class_declaration", "abstract_class_declaration", "enum_declaration")
_WITHOUT_CODE = (
    "comment",
    "empty_statement",
    "interface_declaration",
    "type_alias_declaration",
    "ambient_declaration",
    "function_signature",
)
_ONLY_TYPES = re.compile(r"(import|export)\s+type\b")
_ONLY_A_LABEL = re.compile(r"""\w+\.(displayName|propTypes)\s*=|["']use \w+["']""")


@dataclass
class TopLevel:
    """Its statements are given without their named functions."""

    effects: list[str] = field(default_factory=list)
    """What acts on any page that loads the module, such as a call or a global style."""
    values: list[str] = field(default_factory=list)
    """Its imports, and what it declares besides functions."""
    exports: set[str] = field(default_factory=set)
    """Of its functions. Those of other values are in their statements."""
    exports_values: bool = False
    """Another module can get something from it without running any of its functions."""
    has_functions: bool = False

    @property
    def has_code(self) -> bool:
        return bool(self.effects or self.values or self.has_functions)


@lru_cache(maxsize=2048)
def top_level(name: str, content: str) -> TopLevel:
    found = TopLevel()
    if SCRIPT.search(name):
        _read_script(content, "typescript" if name.endswith("ts") else "tsx", found)
        return found
    found.has_functions = True
    tags = template_tags(Text(name, content), "vue" if name.endswith(".vue") else "svelte")
    for tag in tags:
        for span in scripts_in([tag]):
            own = TopLevel() if _runs_with_component(tag) else found
            script = span.within(content)
            _read_script(script, "typescript", own)
            if own is not found:
                found.effects += (line for line in own.effects if line.startswith("import"))
        for span in styles_in([tag]):
            if _is_global(tag, style := span.within(content)):
                found.effects.append(style)
    return found


def _runs_with_component(script: Tag) -> bool:
    if script.dialect == "vue":
        return bool(script.get("setup"))
    return not (script.get("module") or script.value("context") == "module")


def _is_global(tag: Tag, style: str) -> bool:
    is_scoped = tag.get("scoped") if tag.dialect == "vue" else not tag.get("global")
    return not is_scoped or bool(re.search(r":global|-global-|@import|@font-face", style))


def _read_script(content: str, grammar: Grammar, found: TopLevel) -> None:
    statements = parse(grammar, content).named_children
    functions = {
        span_of(name).within(content)
        for statement in statements
        for name in _functions_declared_by(
            statement.child_by_field_name("declaration") or statement
        )
    }
    for statement in statements:
        written = " ".join(_without_functions(statement, content).split())
        is_export = statement.type == "export_statement"
        inner = statement.child_by_field_name("declaration") or statement
        if (
            inner.type in _WITHOUT_CODE
            or _ONLY_TYPES.match(written)
            or _ONLY_A_LABEL.match(written)
        ):
            continue
        if _functions_declared_by(inner) or _exports_only(functions, statement, content):
            found.has_functions = True
            found.exports.update(_exported_by(statement, inner, content) if is_export else ())
        elif statement.type == "import_statement":
            has_names = any(part.type == "import_clause" for part in statement.named_children)
            (found.values if has_names else found.effects).append(written)
        elif is_export or inner.type in _VALUES:
            found.values.append(written)
            found.exports_values |= is_export
        else:
            found.effects.append(written)


def _functions_declared_by(statement: Node) -> list[Node]:
    """Their names. Nothing if it declares anything else too."""
    if statement.type in _DECLARED_FUNCTIONS:
        return list(filter(None, [statement.child_by_field_name("name")]))
    declarators = statement.named_children if statement.type in _VARIABLES else []
    values = (declarator.child_by_field_name("value") for declarator in declarators)
    if not all(value and value.type in _FUNCTIONS for value in values):
        return []
    return list(filter(None, (part.child_by_field_name("name") for part in declarators)))


def _exported_by(statement: Node, declaration: Node, content: str) -> list[str]:
    if any(part.type == "default" for part in statement.children):
        return ["default"]
    clauses = (part for part in statement.named_children if part.type == "export_clause")
    aliases = [
        part.named_children[-1]
        for own in clauses
        for part in own.named_children
        if part.named_children
    ]
    return [
        span_of(name).within(content) for name in aliases or _functions_declared_by(declaration)
    ]


def _exports_only(functions: set[str], statement: Node, content: str) -> bool:
    if statement.type != "export_statement" or statement.child_by_field_name("source"):
        return False
    if value := statement.child_by_field_name("value"):
        return value.type in _FUNCTIONS or span_of(value).within(content) in functions
    clauses = [part for part in statement.named_children if part.type == "export_clause"]
    names = (part.named_children[:1] for clause in clauses for part in clause.named_children)
    return bool(clauses) and all(
        span_of(name).within(content) in functions for own in names for name in own
    )


def _without_functions(statement: Node, content: str) -> str:
    pieces, start = [], statement.start_byte
    for function in _named_functions(statement):
        pieces.append(content[start : function.start])
        start = function.end
    return "ƒ".join([*pieces, content[start : statement.end_byte]])


def _named_functions(statement: Node) -> Iterator[Span]:
    """Those that V8 has a name for, so that their calls can be told from a dev server's own."""
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        is_named = node.type in _FUNCTIONS and node.parent and node.parent.type in _GIVES_A_NAME
        has_name = node.type in ("method_definition", "function_expression", *_DECLARED_FUNCTIONS)
        body = node.child_by_field_name("body") if is_named or has_name else None
        if body and (is_named or node.child_by_field_name("name")):
            yield span_of(body)
        else:
            waiting += reversed(node.named_children)
