"""The changes to styles and sizes that have one right answer, apart from colours."""

import re
from collections.abc import Callable

from agentic_evals.fixes.drafting import CannotFix, Case, Draft
from agentic_evals.fixes.tag_edits import Edit, removing
from agentic_evals.model.tailwind import Utility
from agentic_evals.model.traces import Declaration
from agentic_evals.project.syntax.parsing import Span
from agentic_evals.sources.spots import Spot
from agentic_evals.sources.styles import value_of

_ZOOM_LOCK = r"(?:user-scalable|maximum-scale)\s*=\s*[\w.]+"
_NO_OUTLINE = re.compile(r"(^|\s)(none|0(px)?|transparent|#0000)(\s|$)", re.IGNORECASE)
_HEIGHTS = {"max-height", "min-height"}
_LENGTH = re.compile(r"[\d.]+(px|r?em|ch|vw)")


def _zoom_lock(case: Case, draft: Draft) -> None:
    pattern = re.compile(rf"\s*[,;]\s*{_ZOOM_LOCK}|{_ZOOM_LOCK}\s*[,;]?\s*", re.IGNORECASE)
    draft.tag(case, lambda spot: pattern.sub("", spot.content))


def _outline(case: Case, draft: Draft) -> None:
    blamed = case.trace.blamed
    if blamed and (spot := case.finder.utility(blamed, case.trace)):
        if blamed.name == "opacity":
            return _beside_class(draft, spot, "focus-visible:opacity-100")
        # Without it the browser's own ring shows, in every theme.
        return draft.edit(
            [removing(spot.text, Span(spot.start, spot.end))], spot.content, "removed"
        )
    winner, *others = case.trace.styles.get("focus", {}).get("outline") or [None]
    if not (winner and _NO_OUTLINE.search(winner.value)):
        raise CannotFix(f"No style removes the outline of {case.place.where}.")
    has_own_ring = bool(others and others[0] and not _NO_OUTLINE.search(others[0].value))

    def restored(spot: Spot) -> str:
        """Without it the page's own ring shows. Failing that, it is the browser's."""
        return "" if has_own_ring and _has_company(spot) else _with_value(spot, "revert")

    return draft.declaration(case, winner, restored)


def _fixed_width(case: Case, draft: Draft) -> None:
    blamed, cascade = case.trace.blamed, case.trace.styles.get("rest", {})
    spot = case.finder.utility(blamed, case.trace) if blamed else None
    utility = Utility.read(spot.content) if spot and "max-width" not in cascade else None
    if spot and utility and utility.kind == "w":
        return _beside_class(draft, spot, "max-w-full")
    if spot and utility and utility.arbitrary:
        new = str(utility.valued(f"[min({utility.value[1:-1]},100%)]"))
        return draft.edit([Edit(spot.text, spot.start, spot.end, new)], spot.content, new)
    if not (blamed and _LENGTH.fullmatch(blamed.value)) or "max-width" in cascade:
        raise CannotFix(f"No fixed width makes {case.place.where} too wide.")

    def fitted(spot: Spot) -> str:
        if spot.content[0] in "$@":
            return spot.content
        return _with_value(spot, f"min({value_of(spot)}, 100%)")

    return draft.declaration(case, blamed, fitted)


def _beside_class(draft: Draft, spot: Spot, added: str) -> None:
    edit = Edit(spot.text, spot.end, spot.end, f" {added}")
    draft.edit([edit], spot.content, spot.content + edit.new)


def _dimensions(case: Case, draft: Draft) -> None:
    trace, cascade = case.trace, case.trace.styles.get("rest", {})
    if not (trace.natural_size and all(trace.natural_size)):
        raise CannotFix(f"The size of {case.place.where} is not known.")
    across, down = trace.natural_size
    given = trace.attributes.get("width", "")
    if "height" in trace.attributes or not (given.isdigit() or not given):
        raise CannotFix(f"{case.place.where} has a size that is not in pixels.")
    if any(cascade[each][0].value not in ("none", "0", "auto") for each in _HEIGHTS & {*cascade}):
        raise CannotFix(f"{case.place.where} is sized by its height, and would be stretched.")
    # A drawing that has no size of its own fills what holds it, and must go on doing so.
    fills = not given and "width" not in cascade and trace.width > across + 1
    width = int(given or (round(trace.width) if fills else across))
    is_scaled = fills or not cascade.keys().isdisjoint(("width", "max-width", "min-width"))
    would_stretch = is_scaled and not _is_auto(cascade.get("height", ()))
    style = dict([("width", "100%")] * fills + [("height", "auto")] * would_stretch)
    size = {} if given else {"width": width}

    def sized(spot: Spot) -> str:
        if re.search(r"""\ssrc\s*=\s*["']?[{$<]|:src""", spot.content):
            raise CannotFix(f"{spot.source().where} shows pictures that may differ in size.")
        sizes = size | {"height": round(width * down / across)}
        return _with_style(
            _with(spot.content, *(f'{n}="{v}"' for n, v in sizes.items())), style, spot
        )

    draft.tag(case, sized)


def _with(tag: str, *attributes: str) -> str:
    return re.sub(r"\s*/?>$", lambda end: f" {' '.join(attributes)}{end[0]}", tag)


def _with_style(tag: str, style: dict[str, str], spot: Spot) -> str:
    if not style:
        return tag
    is_jsx = spot.text.name.endswith(("sx", ".mdx", ".js")) and " class=" not in tag
    if is_jsx:
        own, opening = ", ".join(f'{n}: "{v}"' for n, v in style.items()), r"\sstyle=\{\{\s*"
    else:
        own, opening = "; ".join(f"{n}: {v}" for n, v in style.items()), r"""\sstyle\s*=\s*["']"""
    if re.search(opening, tag):
        return re.sub(opening, rf"\g<0>{own}{',' if is_jsx else ';'} ", tag, count=1)
    if re.search(r"style\s*=|\{\s*\.\.\.", tag):
        raise CannotFix(f"The style of {spot.source().where} is not written out.")
    return _with(tag, f"style={{{{ {own} }}}}" if is_jsx else f'style="{own}"')


def _is_auto(declarations: tuple[Declaration, ...]) -> bool:
    return bool(declarations) and declarations[0].value == "auto"


def _has_company(spot: Spot) -> bool:
    """Whether its block would hold anything without it."""
    content = spot.text.content
    before, after = content[: spot.start].rstrip(), content[spot.end : spot.end + 200]
    return before.endswith(";") or (before.endswith("{") and after.lstrip("; \t\r\n")[:1] != "}")


def _with_value(spot: Spot, value: str) -> str:
    name, colon, rest = spot.content.partition(":")
    return name + colon + rest.replace(value_of(spot), value, 1)


FIXERS: dict[str, Callable[[Case, Draft], None]] = {
    "meta-viewport": _zoom_lock,
    "meta-viewport-large": _zoom_lock,
    "focus-invisible": _outline,
    "horizontal-overflow": _fixed_width,
    "image-unsized": _dimensions,
}
