"""Changes to a tag, written as its dialect and its neighbours are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentic_evals.project.syntax.modules import SCRIPT
from agentic_evals.project.syntax.parsing import Span
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.project.texts import Text

_IN_JSX = {
    "class": "className",
    "for": "htmlFor",
    "tabindex": "tabIndex",
    "autocomplete": "autoComplete",
}
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


class Edit(NamedTuple):
    text: Text
    start: int
    end: int
    new: str


def escaped(tag: Tag, words: str) -> str:
    """So that they stay words in any template, and in a string of a script."""
    is_in_string = tag.dialect == "html" and SCRIPT.search(tag.text.name)
    special = r"""[<>"{}'`\\]""" if is_in_string else r'[<>"{}]'
    return re.sub(
        rf"&(?! )|{special}", lambda found: _ENTITIES.get(found[0], f"&#{ord(found[0])};"), words
    )


def attribute(tag: Tag, name: str, value: str) -> str:
    is_single = tag.dialect != "vue" and "='" in tag.opening and '="' not in tag.opening
    quoted = escaped(tag, value)
    quoted = f"'{quoted}'" if is_single and "'" not in quoted else f'"{quoted}"'
    return f"{_name(tag, name)}={quoted}"


def bound(tag: Tag, name: str, expression: str) -> str:
    """An attribute whose value is worked out as the page runs."""
    if tag.dialect == "vue":
        return f':{name}="{expression.replace(chr(34), chr(39))}"'
    return f"{_name(tag, name)}={{{expression}}}"


def setting(tag: Tag, name: str, value: str) -> Edit:
    own = tag.get(name)
    written = attribute(tag, name, value)
    return Edit(tag.text, *own.span, written) if own else adding(tag, written)


def adding(tag: Tag, *attributes: str) -> Edit:
    """After its last, and on lines of their own if that is how it has them."""
    content = tag.text.content
    end = tag.start + len(re.sub(r"\s*/?>$", "", tag.opening))
    last = tag.attributes[-1].span.start if tag.attributes else end
    gap = re.search(r"\r?\n[ \t]*$", content[tag.start : last])
    return Edit(tag.text, end, end, "".join((gap[0] if gap else " ") + each for each in attributes))


def removing(text: Text, span: Span) -> Edit:
    """With the space before it, or else that after it."""
    content = text.content
    start = len(content[: span.start].rstrip())
    end = span.end if start < span.start else len(content) - len(content[span.end :].lstrip(" "))
    return Edit(text, start, end, "")


def adding_classes(tag: Tag, classes: str) -> Edit | None:
    """None if it has no class that is written out."""
    own = [each for each in tag.attributes if each.name == "class"]
    if written := next(
        (each.inner for each in own if each.inner and each.inner not in each.expressions), None
    ):
        return Edit(tag.text, written.end, written.end, f" {classes}")
    if not own or tag.dialect == "vue":
        return adding(tag, attribute(tag, "class", classes))
    # The first string of cn("…", …) holds the classes that always apply.
    first = own[0].inner and re.compile(r"""\s*\w+\(\s*(["'])(?:(?!\1).)*""").match(
        tag.text.content, own[0].inner.start
    )
    return Edit(tag.text, first.end(), first.end(), f" {classes}") if first else None


def renaming(tag: Tag, name: str) -> list[Edit]:
    starts = [tag.start + len("<"), *([tag.closing] if tag.closing else [])]
    return [Edit(tag.text, start, start + len(tag.name), name) for start in starts]


def putting_before(tag: Tag, markup: str) -> Edit:
    return Edit(tag.text, tag.start, tag.start, markup + _break_before(tag.text, tag.start))


def wrapping(text: Text, span: Span, opening: str, closing: str) -> Iterator[Edit]:
    """It only inserts, so that another patch may change what lies inside."""
    gap = _break_before(text, span.start)
    step = "" if not gap else "\t" if "\t" in gap else "  "
    yield Edit(text, span.start, span.start, opening + gap + step)
    for line in re.compile(r"\n(?=[^\r\n])").finditer(text.content, *span) if step else ():
        yield Edit(text, line.end(), line.end(), step)
    yield Edit(text, span.end, span.end, gap + closing)


def _break_before(text: Text, at: int) -> str:
    """A new line with the indent of a position that begins its line, or else nothing."""
    start = text.offset(text.position(at)[0])
    ending = "\r\n" if "\r\n" in text.content else "\n"
    return "" if text.content[start:at].strip() else ending + text.content[start:at]


def _name(tag: Tag, name: str) -> str:
    return _IN_JSX.get(name, name) if tag.dialect == "jsx" else name
