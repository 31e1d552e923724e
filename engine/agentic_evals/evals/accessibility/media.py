"""Sound that starts unasked, and sounds, films and drawings that have no text."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.media import MEDIA, Media, Player
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_decoration
from agentic_evals.model.visibility import is_exposed, is_seen

# It has the id of axe's rule, which leaves this undecided, so that the two make one finding.
AUTOPLAY = Rule(
    id="no-autoplay-audio",
    title="Sound starts by itself, and cannot be stopped",
    why="People who use a screen reader cannot hear it over the sound.",
    severity="serious",
    wcag=("1.4.2",),
    test="Sound of more than 3 s starts with the page, which has no control for it.",
)
NO_TRANSCRIPT = Rule(
    id="media-no-transcript",
    title="Recordings have no text version",
    why="People who cannot hear a recording, or see a silent film, get nothing from it.",
    severity="serious",
    effort="medium",
    wcag=("1.2.1",),
    test="A sound or a silent film has controls, and the page has no transcript, track or "
    "description. With 40 words or more beside it, which may be that text, it is unsure. What "
    "loops or starts by itself is taken to be ambience.",
)
DRAWING = Rule(
    id="canvas-no-alternative",
    title="Drawings have no text alternative",
    why="People who use a screen reader are not told that the chart is there, or what it shows.",
    severity="serious",
    effort="medium",
    wcag=("1.1.1",),
    test="A canvas that has been drawn on, or an SVG with shapes and a scale of figures, has no "
    "name or fallback content, and no table or caption beside it. Backdrops to text are exempt.",
)

_LONGEST_UNASKED_SECONDS = 3
_SHORTEST_TRANSCRIPT = 40
_SHAPES = {"path", "rect", "circle", "line", "polyline", "polygon"}
_FEWEST_TICKS = 3
_NAMING = {"aria-label", "aria-labelledby", "aria-describedby", "aria-details", "title"}


@measured(
    agent="accessibility",
    needs=[MEDIA, DOM],
    rules=[AUTOPLAY, NO_TRANSCRIPT, DRAWING],
    depth=Depth.FULL,
    viewports="widest",
)
def media(view: View) -> Iterator[Observation]:
    """Sound that starts unasked, and recordings and drawings without text."""
    evidence = view[MEDIA]
    for player in evidence.players:
        if "controls" in player.element.attributes:
            yield from _no_transcript(player, evidence)
        elif _is_intrusive(player) and not evidence.can_be_silenced:
            yield _autoplay(player.element)
    if evidence.sound_by_script and not evidence.can_be_silenced:
        yield _autoplay(None)
    dom = view[DOM]
    # The layers of one chart are one drawing.
    canvases = {c.parent: c for c in reversed(evidence.drawings) if not _is_backdrop(c, dom)}
    drawings = [*canvases.values(), *filter(_is_chart, dom.elements)]
    for drawing in filter(_lacks_alternative, drawings):
        yield Observation(
            rule=DRAWING,
            element=drawing,
            detail="It has no name and no fallback content; it needs one of them.",
            fix=f'Give {drawing.label} role="img" and an aria-label that says what it shows.',
        )


def _is_intrusive(player: Player) -> bool:
    is_long = player.seconds > _LONGEST_UNASKED_SECONDS
    return player.starts_aloud and bool(player.has_sound) and is_long


def _autoplay(element: Element | None) -> Observation:
    return Observation(
        rule=AUTOPLAY,
        element=element,
        subject="" if element else "a sound that a script plays",
        steps="Load the page with sound allowed.",
        detail=f"It plays for more than {_LONGEST_UNASKED_SECONDS} s, with no control to stop it.",
        fix=f"Let people start {element.label if element else 'the sound'} themselves.",
    )


def _no_transcript(player: Player, media: Media) -> Iterator[Observation]:
    element = player.element
    is_single_medium = element.tag == "audio" or player.has_sound is False
    is_described = element.attributes.keys() & {"aria-describedby", "aria-details"} or any(
        child.tag == "track" for child in element.children
    )
    is_ambience = "loop" in element.attributes or player.starts_aloud
    if (
        is_single_medium
        and element.visible
        and not (is_described or is_ambience or media.mentions_transcript)
    ):
        yield Observation(
            rule=NO_TRANSCRIPT,
            element=element,
            verdict="violation" if player.words_near < _SHORTEST_TRANSCRIPT else "unsure",
            detail="The page has no transcript or description of it; it needs one.",
            fix=f"Put what {element.label} says or shows beside it as text, or link to that.",
        )


def _is_backdrop(canvas: Element, dom: Dom) -> bool:
    if canvas.style.get("position") not in ("absolute", "fixed"):
        return False
    return canvas.box.width >= dom.width * 0.98 or any(
        len(text.own_text.split()) >= 2 and is_seen(text) and text.box.overlaps(canvas.box)
        for text in dom.elements
    )


def _is_chart(svg: Element) -> bool:
    if svg.tag != "svg" or svg.box.width < 100 or svg.box.height < 60:
        return False
    parts = list(svg.descendants())
    labels = [part.text for part in parts if part.tag in ("text", "foreignObject")]
    ticks = sum(any(map(str.isdigit, label)) for label in labels)
    is_described = any(part.name or _is_description(part) for part in parts)
    is_drawn = any(part.tag in _SHAPES for part in parts)
    is_part = svg.parent and closest(svg.parent, {"svg", "a", "button", "img"})
    return ticks >= _FEWEST_TICKS and is_drawn and not (is_described or is_part)


def _is_description(part: Element) -> bool:
    """Some libraries repeat each tick as its title."""
    is_of_tick = part.parent and part.parent.tag == "text"
    return part.tag in ("title", "desc") and bool(part.text) and not is_of_tick


def _lacks_alternative(drawing: Element) -> bool:
    near = [drawing, *list(drawing.ancestors())[:3]]
    has_fallback = drawing.tag == "canvas" and (drawing.text or drawing.children)
    is_named = any(
        element.attributes.get(name) for element in near[:2] for name in _NAMING
    ) or closest(drawing, {"img", "image"}) not in (None, drawing)
    has_data = any(
        child.tag in ("table", "figcaption") for element in near for child in element.children
    )
    is_told = has_fallback or is_named or has_data
    return is_exposed(drawing) and not (is_told or is_decoration(drawing))
