"""The colours of words in states that the page at rest does not show."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from agentic_evals.browser import pixels
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.colour import contrast, distance
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_ENOUGH_FOR_ANY_TEXT = 4.5
_SAME_COLOUR = 6


@dataclass(frozen=True)
class Look:
    """Words that may be too faint, whose background a picture has confirmed."""

    element: Element
    state: Literal["hover", "focus", "placeholder"]
    colours: tuple[str, str]
    at_rest: tuple[str, str] | None
    picture: Picture


@dataclass(frozen=True)
class Looks:
    all: tuple[Look, ...]


async def _gather(tab: Tab) -> Looks:
    top, world = tab.top, tab.top.world
    await tab.guard()
    await world.install("js/changes.js", "js/state-contrast.js")
    await world.call("blur")
    await world.call("settled", 0)
    controls = [row for row in await top.ask("controlsByLook") if all(row["colours"])]
    looks: list[Look] = []
    for row in await top.ask("placeholders"):
        if _is_low(row["colours"]):
            tab.made_progress()
            field = top.elements[row["number"]]
            looks.append(
                Look(field, "placeholder", tuple(row["colours"]), None, await tab.close_up(field))
            )
    async for row in tab.one_by_one(controls, (row["number"] for row in controls)):
        if point := await tab.aim_at(row["number"]):
            await tab.page.mouse.move(*point)
            looks += await _look_now(tab, row, "hover")
    await tab.page.mouse.move(-1, -1)
    async for row in tab.one_by_one(controls, (row["number"] for row in controls)):
        if await world.call("focus", row["number"]):
            looks += await _look_now(tab, row, "focus")
    await world.call("blur")
    return Looks(tuple(filter(_is_confirmed, looks)))


def _is_low(colours: list[str]) -> bool:
    return all(colours) and contrast(*colours) < _ENOUGH_FOR_ANY_TEXT


async def _look_now(tab: Tab, row: dict[str, Any], state: Literal["hover", "focus"]) -> list[Look]:
    now = await tab.top.world.call("coloursNow", row["words"])
    if now["colours"] == row["colours"] or not _is_low(now["colours"]):
        return []
    element, picture = tab.top.elements[row["words"]], await tab.picture(now["box"])
    return [Look(element, state, tuple(now["colours"]), tuple(row["colours"]), picture)]


def _is_confirmed(look: Look) -> bool:
    """Styles do not tell of a background that a sibling or a ::before paints."""
    seen = Counter(pixels.within(pixels.decoded(look.picture.screenshot.png), look.picture.box))
    commonest = (pixels.colour(pixel) for pixel, _ in seen.most_common(1))
    return any(distance(colour, look.colours[1]) <= _SAME_COLOUR for colour in commonest)


STATE_CONTRAST = Probe(
    "colours on hover and focus", _gather, needs=(DOM,), stage=Stage.HOVER, in_frames=True
)
