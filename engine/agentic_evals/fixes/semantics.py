"""The changes to tags that tell a browser what an element is and how it belongs to others."""

import re
from collections.abc import Callable

from agentic_evals.fixes import tag_edits as edits
from agentic_evals.fixes.drafting import CannotFix, Case, Draft
from agentic_evals.fixes.names import id_for
from agentic_evals.model.dom import HEADINGS
from agentic_evals.model.traces import Declaration
from agentic_evals.project.syntax.parsing import Span
from agentic_evals.project.syntax.tags import Tag

_TAKES_TAB = ("a", "button", "input", "select", "textarea", "summary")
_NOT_IN_A_BUTTON = frozenset({*_TAKES_TAB, *HEADINGS, "label", "ul", "ol", "table", "form"})
_AS_A_DIV = {
    "background": ("background", "none"),
    "edge": ("border", "0"),
    "padding": ("padding", "0"),
    "font-family": ("font-family", "inherit"),
    "font-size": ("font-size", "inherit"),
    "line-height": ("line-height", "inherit"),
    "text-align": ("text-align", "inherit"),
}
"""By aspect, what keeps a button from the browser's own looks."""
_BLOCK = {
    "block": re.compile(r"(inline-)?(block|flex|grid)|inline|absolute|fixed"),
    "w-full": re.compile(r"(w|size)-.+|inline.*|absolute|fixed"),
    "text-left": re.compile(r"text-(left|center|right|start|end)"),
}
"""The classes that lay a button out as a div, each with those that make it needless."""


def _tabindex(case: Case, draft: Draft) -> None:
    tag, name = draft.attribute_of(case, "tabindex")
    own = tag.get(name)
    if not (
        own and own.inner and re.fullmatch(r"\+?\d+", own.inner.within(tag.text.content).strip())
    ):
        raise CannotFix(f"The faulty value is not written literally at {tag.where}.")
    written = own.span.within(tag.text.content)
    if case.trace.tag in _TAKES_TAB and (case.trace.tag != "a" or "href" in case.trace.attributes):
        draft.edit([edits.removing(tag.text, own.span)], written, "removed")
    else:
        draft.edit([edits.Edit(tag.text, *own.inner, "0")], written, "0")


def _autocomplete(case: Case, draft: Draft) -> None:
    tag, name = draft.attribute_of(case, "autocomplete")
    token = re.search(r'autocomplete="([\w-]+)"', case.place.fix)
    own = tag.get(name)
    if not token or (own and own.value is None) or case.trace.copies > 1:
        raise CannotFix(f"{tag.where} makes fields that ask for different things.")
    edit = edits.setting(tag, name, token[1])
    draft.edit([edit], own.span.within(tag.text.content) if own else f"no {name}", edit.new.strip())


def _button(case: Case, draft: Draft) -> None:
    tag, styles = draft.tag_of(case), case.trace.styles.get("rest", {})
    if tag.name not in ("div", "span") or tag.get("role"):
        raise CannotFix(f"Only a plain <div> or <span> can be made a button, and not {tag.where}.")
    if any(inner.name in _NOT_IN_A_BUTTON for inner in tag.descendants()):
        raise CannotFix(f"{tag.where} holds what a button may not. Put a button in it.")
    is_block, is_tailwind = tag.name == "div", case.finder.theme.is_tailwind
    changes = [*edits.renaming(tag, "button")]
    added = [edits.attribute(tag, "type", "button")]
    if is_tailwind:
        own_classes = case.trace.lineage[0].classes
        lacking = (
            name for name, like in _BLOCK.items() if not any(map(like.fullmatch, own_classes))
        )
        classes = " ".join(lacking)
        if is_block and classes:
            if not (edit := edits.adding_classes(tag, classes)):
                raise CannotFix(f"The classes of {tag.where} are not written out.")
            changes.append(edit)
    elif tag.get("style") or not case.trace.styles:
        raise CannotFix(f"It is not known how to keep the looks of {tag.where} as a button.")
    else:
        own = {aspect for aspect, winners in styles.items() if _is_own(case, winners[0])}
        style = dict(value for aspect, value in _AS_A_DIV.items() if aspect not in own)
        style |= {} if "text" in own else {"color": "inherit"}
        block = {"display": "block", "width": "100%"} if is_block else {}
        added.append(_style(tag, style | {n: v for n, v in block.items() if n not in own}))
    draft.edit([*changes, edits.adding(tag, *added)], f"<{tag.name}>", '<button type="button">')


def _is_own(case: Case, declaration: Declaration) -> bool:
    """Whether a declaration is of the element itself, rather than handed down."""
    selector = (declaration.use or declaration).selector
    return any(name in selector for name in case.trace.lineage[0].classes)


def _style(tag: Tag, style: dict[str, str]) -> str:
    if tag.dialect != "jsx":
        return edits.attribute(tag, "style", "; ".join(f"{n}: {v}" for n, v in style.items()))
    names = (re.sub(r"-(\w)", lambda found: found[1].upper(), name) for name in style)
    pairs = ", ".join(
        f'{name}: "{value}"' for name, value in zip(names, style.values(), strict=True)
    )
    return edits.bound(tag, "style", f"{{ {pairs} }}")


def _tie_message(case: Case, draft: Draft) -> None:
    if not (related := case.trace.related):
        raise CannotFix(f"The field of {case.place.where} is not known.")
    message, field = draft.tag_of(case), draft.tag_of(case, related)
    if (
        field.text is not message.text
        or field.component != message.component
        or field.get("aria-describedby")
    ):
        raise CannotFix(
            f"{message.where} and its field are written apart, or it has a description."
        )
    is_error = case.place.detail.startswith("This error")
    named = field.value("name") or field.value("id") or field.line
    stem = f"{named} {'error' if is_error else 'hint'}"
    name, naming = id_for(case, message, case.trace.copies, stem)
    if message.condition:
        # An id that is not there is a fault too.
        test = message.condition.test
        test = test if re.fullmatch(r"[\w$.?!\[\]]+", test) else f"({test})"
        added = [edits.bound(field, "aria-describedby", f'{test} ? "{name}" : undefined')]
        if is_error and not field.get("aria-invalid"):
            added.append(edits.bound(field, "aria-invalid", f"!!{test}"))
    elif message.is_conditional:
        raise CannotFix(f"{message.where} is one of several branches.")
    else:
        added = [edits.attribute(field, "aria-describedby", name)]
    draft.edit([edits.adding(field, *added), *naming], "no description", added[0])


def _live_region(case: Case, draft: Draft) -> None:
    """An alert is announced as it comes. Any other region must be there before its words are."""
    tag = draft.tag_of(case)
    if tag.get("role") or tag.get("aria-live") or tag.name in (*_TAKES_TAB, *HEADINGS, "li", "td"):
        raise CannotFix(f"{tag.where} has a role already.")
    siblings = tag.parent.children if tag.parent else []
    before = siblings[: siblings.index(tag)][-1:] if siblings else []
    follows_field = any(
        re.search(r"input|select|textarea|field", other.name, re.I) for other in before
    )
    is_error = follows_field or re.search(
        "err|invalid", tag.condition.test if tag.condition else "", re.I
    )
    if is_error or not (
        tag.is_conditional or tag.parent is None or tag.get("v-show") or tag.get("hidden")
    ):
        role = edits.attribute(tag, "role", "alert" if is_error else "status")
        return draft.edit([edits.adding(tag, role)], "no role", role)
    if not tag.parent or (tag.is_conditional and not tag.condition):
        raise CannotFix(f"No one place around {tag.where} is there before the message is.")
    span = tag.condition.span if tag.condition else Span(tag.start, tag.outer_end)
    name = "span" if tag.parent.name in ("p", "span", "label") else "div"
    opening = f"<{name} {edits.attribute(tag, 'role', 'status')}>"
    return draft.edit(
        edits.wrapping(tag.text, span, opening, f"</{name}>"), "no live region", opening
    )


FIXERS: dict[str, Callable[[Case, Draft], None]] = {
    "autocomplete-missing": _autocomplete,
    "autocomplete-wrong": _autocomplete,
    "message-not-tied": _tie_message,
    "pointer-only": _button,
    "status-not-announced": _live_region,
    "tabindex": _tabindex,
}
