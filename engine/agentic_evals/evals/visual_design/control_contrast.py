"""Fields, choices and icons that do not stand out enough to be found, measured in pixels."""

from collections import Counter
from collections.abc import Iterator

from agentic_evals.browser import pixels
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.screenshot import SCREENSHOT
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.contrast import faint_line
from agentic_evals.model.colour import (
    alpha_of,
    contrast,
    distance,
    from_css,
    nearest_passing,
    shown_ratio,
)
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import Field, fields_of
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_control, is_inactive
from agentic_evals.model.terms import Box
from agentic_evals.model.visibility import is_in_picture, is_seen

FIELD = Rule(
    id="field-contrast",
    title="Fields are hard to make out",
    why="People with low vision cannot see where to type, or that there is a choice to make.",
    severity="moderate",
    wcag=("1.4.11",),
    level="AA",
    test="No edge or fill of an empty field or a hand-drawn choice reaches 3:1 against what is "
    "around it. Disabled fields are exempt. One whose placeholder shows where it is, is advice.",
)
ICON = Rule(
    id="icon-contrast",
    title="Icons that stand for controls are too faint",
    why="People with low vision cannot see the control, or tell what it does.",
    severity="moderate",
    wcag=("1.4.11",),
    level="AA",
    test="Nothing in a small control that has no words reaches 3:1. Disabled controls and "
    "photographs are exempt.",
)

_BARELY_SEEN = 1.5
_REQUIRED = 3
_UNSEEN = 1.02
_LARGEST_ICON = 64
_TYPED = ("text", "email", "tel", "password", "number", "url", "search", "textarea")
_SHAPES = ("path", "circle", "rect", "line", "polyline", "polygon", "use")
_LARGEST_POPOVER = 500 * 400
_OTHER_COLOUR = 64
_SMOOTHING = 48
_CHOICES = ("checkbox", "radio", "switch")


@measured(
    agent="visual-design",
    needs=[DOM, SCREENSHOT],
    rules=[FIELD, ICON],
    depth=Depth.FULL,
    viewports="widest",
)
def control_contrast(view: View) -> Iterator[Observation]:
    """The contrast of fields' edges and of icons, from pixels."""
    dom, screenshot = view[DOM], view[SCREENSHOT]
    page = _Page(pixels.croppable(screenshot.png), screenshot.area)
    for field in fields_of(dom):
        if page.shows(field.element):
            yield from _faint_field(field, page)
    for element in dom.elements:
        is_choice = element.role in _CHOICES and element.tag != "input"
        if (is_choice or is_control(element)) and _is_wordless(element) and page.shows(element):
            yield from _faint_icon(element, page, is_choice)


class _Page:
    def __init__(self, image: pixels.Croppable, area: Box) -> None:
        self._image = image
        self._area = area

    def shows(self, element: Element) -> bool:
        """Whether it is in use, and wholly in the picture."""
        is_off = is_inactive(element) or "readonly" in element.attributes
        area = self._area._replace(width=self._image.width, height=self._image.height)
        return is_seen(element) and is_in_picture(element, area, wholly=True) and not is_off

    def colours(self, box: Box) -> list[str]:
        """Commonest first."""
        seen = Counter(pixels.within(self._image, box.moved(-self._area.x, -self._area.y)))
        return [pixels.colour(pixel) for pixel, _ in seen.most_common()]

    def lacks_ground_of(self, element: Element) -> bool:
        """Whether the picture lacks the small box that it stands in, as when a popover closed."""
        painted = (e for e in element.ancestors() if alpha_of(_background(e)) == 1)
        if not ((outer := next(painted, None)) and (ground := from_css(_background(outer)))):
            return False
        is_small = outer.box.width * outer.box.height <= _LARGEST_POPOVER
        is_plain = outer.style.get("background-image", "none") == "none"
        if not (is_small and is_plain and self.shows(outer)):
            return False
        seen = [*self.colours(outer.box)[:3], *self.colours(element.box)[:1]]
        return all(distance(ground, colour) > _OTHER_COLOUR for colour in seen)

    def strongest_edge(self, box: Box) -> tuple[str, str] | None:
        """The pair with most contrast across the middle of the top and the bottom edge."""
        middle, top, bottom = round(box.x + box.width / 2), round(box.y), round(box.bottom)
        strips = (self.colours(Box(middle, y - 3, 1, 6)) for y in (top, bottom))
        outsides = (self.colours(Box(middle, y, 1, 1)) for y in (top - 3, bottom + 2))
        pairs = [
            (edge, ground)
            for strip, outside in zip(strips, outsides, strict=True)
            for edge in strip
            for ground in outside
        ]
        return max(pairs, key=lambda pair: contrast(*pair), default=None)


def _background(element: Element) -> str:
    return element.style.get("background-color", "")


def _faint_field(field: Field, page: _Page) -> Iterator[Observation]:
    element = field.element
    is_drawn = field.is_choice and element.style.get("appearance") == "none"
    is_filled = element.attributes.get("value") or "checked" in element.attributes
    if not (is_drawn or (field.kind in _TYPED and not is_filled)):
        return
    # The frame may be drawn by a wrapper that also holds an icon.
    wrappers = [e.box for e in element.ancestors() if e.box.height <= element.box.height + 24][:3]
    edges = [pair for box in (element.box, *wrappers) if (pair := page.strongest_edge(box))]
    if is_drawn:
        edges += [(colour, edges[0][1]) for colour in page.colours(element.box) if edges]
    edge, ground = max(edges, key=lambda pair: contrast(*pair), default=("#000000", "#ffffff"))
    ratio = contrast(edge, ground)
    if ratio < _REQUIRED and (ratio > _UNSEEN or field.caption):
        has_words = element.attributes.get("placeholder", "").strip()
        yield Observation(
            rule=FIELD,
            element=element,
            verdict="advice" if has_words else "violation",
            swatch=faint_line("edge", edge, ground, _REQUIRED),
            detail=f"Its edge has a contrast of {shown_ratio(edge, ground)} ({edge} on {ground}); "
            f"it needs {_REQUIRED}:1.",
            fix=f"Give {element.label} a border of {nearest_passing(edge, ground, _REQUIRED)}, the "
            f"nearest shade that reaches {_REQUIRED}:1.",
        )


def _is_wordless(control: Element) -> bool:
    parts = [control, *control.descendants()]
    is_small = max(control.box.width, control.box.height) <= _LARGEST_ICON
    has_words = any(is_seen(part) and any(map(str.isalnum, part.own_text)) for part in parts)
    if any(part.tag == "slot" for part in parts):
        host = next((e.parent for e in (control, *control.ancestors()) if e.boundary), None)
        has_words = has_words or bool(host and any(map(str.isalnum, host.text)))
    is_picture = any(part.tag in ("img", "input", "select", "textarea") for part in parts)
    return is_small and not has_words and not is_picture


def _faint_icon(control: Element, page: _Page, is_choice: bool) -> Iterator[Observation]:
    colours = page.colours(control.box)
    if len(colours) < 2:
        return
    ground = colours[0]
    ink = max(colours, key=lambda colour: contrast(colour, ground))
    # Smoothing thins fine lines, so the colour that was asked for counts where it is stronger.
    asked = (
        from_css(element.style.get(name, ""))
        for element in (control, *control.descendants())
        for name in (("fill", "stroke") if element.tag in _SHAPES else ("color",))
    )
    near = [colour for colour in asked if colour and distance(colour, ink) <= _SMOOTHING]
    ink = max([ink, *near], key=lambda colour: contrast(colour, ground))
    edge = page.strongest_edge(control.box) if is_choice else None
    if _UNSEEN < contrast(ink, ground) < _REQUIRED and not (edge and contrast(*edge) >= _REQUIRED):
        rule = FIELD if is_choice else ICON
        yield Observation(
            rule=rule.with_severity("serious") if contrast(ink, ground) < _BARELY_SEEN else rule,
            element=control,
            verdict="unsure" if page.lacks_ground_of(control) else "violation",
            detail=f"Its contrast is {shown_ratio(ink, ground)} ({ink} on {ground}); it needs "
            f"{_REQUIRED}:1.",
            fix=f"Draw {control.label} in {nearest_passing(ink, ground, _REQUIRED)}, the nearest "
            f"shade that reaches {_REQUIRED}:1.",
        )
