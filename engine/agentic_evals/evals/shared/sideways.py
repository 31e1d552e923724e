"""Finding the elements that make a page scroll sideways, and how to fix each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from agentic_evals.browser.probes.widths import TooWide
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.visibility import clips

RULE = Rule(
    id="horizontal-overflow",
    title="The page scrolls sideways",
    why="People on a small screen, or zoomed in, must scroll in two directions to read, and miss "
    "what lies beyond the edge.",
    severity="serious",
    effort="medium",
    wcag=("1.4.10",),
    level="AA",
    test="The page is wider than its window, its main pane or a frame scrolls sideways, or prose "
    "is wider than its pane. The outermost elements that stick out are blamed, or "
    "what stretches them. A data table, vertical text, and a picture that may be a map or a "
    "diagram are advice, since WCAG exempts them. It is cited only up to 480 px.",
)

_TOLERANCE = 1
_SLIGHT = 4
_WIDEST_PHONE = 480
_MEDIA = ("img", "video", "canvas", "svg", "iframe", "embed", "object")
_UNBREAKABLE = ("table", "pre", *_MEDIA)


@dataclass(frozen=True)
class _Window:
    """The page's window, or a pane or frame that scrolls within it."""

    dom: Dom
    scrolls_by: float
    pane: Element | None = None

    @property
    def width(self) -> float:
        return self.pane.box.width if self.pane else self.dom.width

    def excess(self, element: Element) -> float:
        """How far its box reaches past the edge towards which it can scroll."""
        left = self.pane.box.x if self.pane else 0
        if (self.pane or self.dom.body).style.get("direction") == "rtl":
            return left - element.box.x
        return element.box.right - left - self.width

    def content_excess(self, element: Element) -> float:
        """The same for what it holds, such as a long word that spills out of its box."""
        spill = 0 if clips(element, "x") else max(0, element.scroll_width - element.box.width)
        return self.excess(element) + spill

    def is_widened_by(self, element: Element) -> bool:
        return self.content_excess(element) > _TOLERANCE and self._moves_with_page(element)

    def _moves_with_page(self, element: Element) -> bool:
        position = element.style.get("position")
        for container in element.containers():
            if container is (self.pane or self.dom.root.parent) and position != "fixed":
                return True
            if position == "fixed" or container.tag in ("iframe", "frame", "svg"):
                return False
            outer = container.style.get("position", "static")
            # An absolute element escapes the clipping of every container that is not positioned.
            if position == "absolute" and outer == "static":
                continue
            if clips(container, "x") and container.tag not in ("html", "body"):
                return False
            position = outer
        return True


def when_resized(ranges: list[TooWide]) -> Iterator[Observation]:
    """What sticks out at other widths, as places of the page at rest."""
    seen = set()
    for wide in ranges:
        span = f"The page scrolls sideways from {wide.first} to {wide.last} px."
        for observation in sticking_out(wide.dom):
            element = observation.element
            if element and wide.originals[element] not in seen:
                seen.add(wide.originals[element])
                yield replace(
                    observation,
                    element=wide.originals[element],
                    picture=Picture(wide.screenshot, element.box)
                    if element.box.y < wide.screenshot.area.height
                    else None,
                    steps=f"Resize the window to {wide.worst} px.",
                    extent=span if wide.first != wide.last else "",
                )


def sticking_out(dom: Dom) -> Iterator[Observation]:
    scroller = dom.root if clips(dom.root, "x") else dom.body
    if scroller.style.get("overflow-x") not in ("hidden", "clip"):
        yield from _past_edge(_Window(dom, dom.scroll_width - dom.width), [dom.body])
    for pane, scrolls_by in dom.wide_panes.items():
        bodies = [child for root in pane.children for child in root.children if child.tag == "body"]
        if not any(body.style.get("overflow-x") in ("hidden", "clip") for body in bodies):
            yield from _past_edge(_Window(dom, scrolls_by, pane), bodies or pane.children)


def _past_edge(window: _Window, tops: list[Element]) -> Iterator[Observation]:
    if window.scrolls_by <= _TOLERANCE:
        return
    culprits = (_row_of(part, window) for top in tops for part in _culprits(top, window))
    whole, room = (
        (f"what {window.pane.label} holds", "pane") if window.pane else ("the page", "window")
    )
    for element in dict.fromkeys(culprits) or [window.pane or window.dom.body]:
        excess = min(max(window.content_excess(element), 1), window.scrolls_by)
        exempt = _exemption(element)
        # WCAG asks this only of a window as narrow as a phone's.
        rule = RULE if window.dom.width <= _WIDEST_PHONE else RULE.model_copy(update={"wcag": ()})
        yield Observation(
            rule=rule.with_severity("minor") if window.scrolls_by <= _SLIGHT else rule,
            element=element,
            verdict="advice" if exempt else "violation",
            cause=exempt if exempt != "A table" else "",
            title=f"{exempt} makes the page scroll sideways" if exempt else "",
            detail=f"It reaches {excess:.0f} px past the edge: {whole} is "
            f"{window.width + window.scrolls_by:.0f} px wide in a {room} of {window.width:.0f} px.",
            fix=_fix(element, window),
        )


def _culprits(element: Element, window: _Window) -> Iterator[Element]:
    """The elements to change: the outermost that stick out, or what stretches them."""
    if element.tag == "br":
        return
    if window.excess(element) > _TOLERANCE and window.is_widened_by(element):
        yield _stretched_by(element, window) or element
        return
    found_inside = False
    for child in element.children:
        for culprit in _culprits(child, window):
            found_inside = True
            yield culprit
    if not found_inside and element.visible and window.is_widened_by(element):
        yield element


def _row_of(element: Element, window: _Window) -> Element:
    """Items that would each fit are not at fault, but the row that does not wrap them."""
    row = element.parent
    fits = element.box.width <= window.width and element.scroll_width <= element.box.width + 1
    return row if row and fits and _is_rigid_row(row) and window.is_widened_by(row) else element


def _is_rigid_row(element: Element) -> bool:
    style = element.style
    return "flex" in style.get("display", "") and style.get("flex-wrap") == "nowrap"


def _stretched_by(element: Element, window: _Window) -> Element | None:
    for child in element.children:
        if window.excess(child) > _TOLERANCE and window.is_widened_by(child):
            if child.tag in _UNBREAKABLE and child.box.width > window.width:
                return child
            if element.tag not in _UNBREAKABLE and (deeper := _stretched_by(child, window)):
                return deeper
    return None


def _exemption(element: Element) -> str:
    """What it is, if WCAG may let it scroll both ways, though better in a box of its own."""
    role = element.attributes.get("role", "")
    has_headers = element.tag == "table" and any(
        inner.tag == "th" for inner in element.descendants()
    )
    if has_headers or role in ("table", "grid", "treegrid"):
        return "A table"
    if element.style.get("writing-mode", "").startswith(("vertical", "sideways")):
        return "Vertical text"
    # Nothing that we can measure tells a map or a diagram from another picture.
    is_decoration = element.attributes.get("alt") == "" or role in ("none", "presentation")
    is_picture = element.tag in ("img", "svg", "canvas", "video") or role in ("img", "application")
    return "A picture" if is_picture and not is_decoration else ""


def _fix(element: Element, window: _Window) -> str:
    label, style = element.label, element.style
    minimum = style.get("min-width", "")
    if element.tag == "table":
        return f'Wrap {label} in a box with overflow-x: auto and tabindex="0".'
    if element.tag == "pre":
        return f"Give {label} overflow-x: auto, or white-space: pre-wrap."
    if element.tag in _MEDIA:
        return f"Give {label} max-width: 100% and height: auto."
    if minimum.endswith("px") and float(minimum[:-2]) >= element.box.width / 2 > 0:
        return f"Change min-width: {minimum} on {label} to min({minimum}, 100%)."
    if style.get("white-space") in ("nowrap", "pre") and element.own_text:
        return f"Let {label} wrap: remove its white-space: {style['white-space']}."
    if element.own_text and (window.excess(element) <= _TOLERANCE or style["display"] == "inline"):
        return f"Give {label} overflow-wrap: anywhere, so that long words break."
    if element.box.width > window.width:
        return f"Give {label} max-width: 100%; it is {element.box.width:.0f} px wide."
    if _is_rigid_row(element):
        return f"Give {label} flex-wrap: wrap, so that its items can move to a new line."
    return f"Reduce the margin, padding or offset that pushes {label} past the edge."
