"""Motion that cannot be stopped, and flashing."""

from collections.abc import Iterator

from agentic_evals.browser.probes.motion import LASTING_SECONDS, MOTION, Moving
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.messages import VANISHES, vanishing
from agentic_evals.model.colour import luminance
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_control
from agentic_evals.model.words import has_words_for, phrases

UNSTOPPABLE = Rule(
    id="motion-unstoppable",
    title="Content moves or changes, and cannot be paused",
    why="People who read slowly lose it, and people who are easily distracted lose the rest.",
    severity="serious",
    effort="medium",
    wcag=("2.2.2",),
    test="Text, a film or a large picture moves, blinks or changes for more than 5 s, and no "
    "control is named pause, stop or the like. Signs of loading are exempt. Clocks, and pictures "
    "that stop when less motion is preferred, are advice. A close button beside it leaves "
    "it unsure.",
)
IGNORES_PREFERENCE = Rule(
    id="reduced-motion-ignored",
    title="Animations ignore the wish for less motion",
    why="Motion makes some people dizzy or sick, and they have asked their browser for less.",
    severity="moderate",
    wcag=("2.3.3",),
    test="An animation that moves for more than 5 s still runs under prefers-reduced-motion. "
    "Always advice.",
)
FLASHES = Rule(
    id="flashing",
    title="Content flashes",
    why="Flashing can cause a seizure.",
    severity="critical",
    wcag=("2.3.1",),
    test="A background of more than 21,824 square pixels goes light and dark more than three "
    "times in a second, by a tenth of full luminance. Films and pictures are not measured.",
)

_FLASH_AREA = 341 * 256 / 4
_MAX_FLASHES = 3
_NOTICEABLE_AREA = 64 * 64
_LARGE_AREA = 200 * 150


@measured(
    agent="accessibility",
    needs=[MOTION],
    rules=[UNSTOPPABLE, IGNORES_PREFERENCE, FLASHES, VANISHES],
    depth=Depth.FULL,
    viewports="widest",
)
def motion(view: View) -> Iterator[Observation]:
    """Motion, flashing and messages that vanish, by leaving the page alone."""
    evidence = view[MOTION]
    for moving in {each.element: each for each in reversed(evidence.moving)}.values():
        yield from _faults(moving, evidence.can_be_paused)
    rotating = {each.element for each in evidence.moving}
    for message in evidence.vanished:
        if rotating.isdisjoint([message, *message.ancestors()]):
            yield vanishing(message, None, "Load the page, and wait.")


def _faults(moving: Moving, can_be_paused: bool) -> Iterator[Observation]:
    element = moving.element
    flashes = _flashes(moving.colours)
    is_content = moving.has_words or (
        moving.area >= _LARGE_AREA and (moving.how != "blinks" or flashes > 0)
    )
    is_noticeable = is_content or moving.area >= _NOTICEABLE_AREA
    if flashes > _MAX_FLASHES and moving.area > _FLASH_AREA:
        yield Observation(
            rule=FLASHES,
            element=element,
            detail=f"It flashes more than {_MAX_FLASHES} times a second, which is the limit.",
            fix=f"Remove the flashing of {element.label}, or slow it down.",
        )
    elif not moving.lasts:
        return
    elif is_content and not can_be_paused:
        is_clock = (
            moving.how == "changes"
            and len(element.text) < 80
            and phrases("clock", element).search(element.text)
        )
        is_optional = moving.heeds_preference and not moving.has_words
        yield Observation(
            rule=UNSTOPPABLE,
            element=element,
            verdict="advice"
            if is_clock or is_optional
            else "unsure"
            if _may_be_stoppable(element)
            else "violation",
            steps="Load the page, and wait.",
            detail=f"It {moving.how} by itself for more than {LASTING_SECONDS} s, and the page has "
            "no control to pause it.",
            fix=f"Add a button that pauses {element.label}, or end it within {LASTING_SECONDS} s.",
        )
    elif moving.how == "moves" and moving.heeds_preference is False and is_noticeable:
        yield Observation(
            rule=IGNORES_PREFERENCE,
            element=element,
            verdict="advice",
            steps="Ask for reduced motion in the system's settings, and load the page.",
            detail="It still moves when less motion is preferred.",
            fix=f"Animate {element.label} only in @media (prefers-reduced-motion: no-preference).",
        )


def _may_be_stoppable(element: Element) -> bool:
    """Whether a control beside it may pause or hide it, though its name does not say so."""
    box = element.parent or element
    controls = [part for part in box.descendants() if is_control(part)]
    if not has_words_for("pauses_motion", element):
        return any(control.role == "button" for control in controls)
    closes = phrases("closes_message", element)
    return box.tag not in ("body", "main") and any(closes.search(each.name) for each in controls)


def _flashes(colours: tuple[str, ...]) -> float:
    """Pairs of opposite changes, as WCAG defines them."""
    changes, direction = 0, 0
    levels = [luminance(colour) for colour in colours]
    extreme = levels[0] if levels else 0
    for level in levels:
        step = level - extreme
        if step * direction > 0:
            extreme = level
        elif abs(step) >= 0.1 and min(level, extreme) < 0.8:
            changes, direction, extreme = changes + 1, 1 if step > 0 else -1, level
    return changes / 2
