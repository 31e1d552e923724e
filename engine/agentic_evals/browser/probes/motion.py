"""What the page does when it is left alone for some seconds."""

from __future__ import annotations

import asyncio
import base64
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from PIL import Image, ImageSequence

from agentic_evals.browser import timers
from agentic_evals.browser.dialogs import shut
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.words import phrases

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

LASTING_SECONDS = 5
_LONGEST_TURN_SECONDS = 15
_TURNS = 3
_MESSAGE = re.compile(r"toast|snack|alert|notif|notice|flash|status|message|msg|banner", re.I)


@dataclass(frozen=True)
class Moving:
    element: Element
    how: Literal["moves", "blinks", "plays", "changes"]
    has_words: bool
    area: float
    colours: tuple[str, ...]
    """Its background through one second, if that is known."""
    lasts: bool
    heeds_preference: bool | None = None
    """Whether it stops when less motion is preferred. Known only of style sheets' animations."""


@dataclass(frozen=True)
class Motion:
    moving: tuple[Moving, ...]
    can_be_paused: bool
    vanished: tuple[Element, ...]
    """Messages of the page at rest that went by themselves."""
    limit: str | None
    """How time ran out, if it did."""
    offers_time: bool


async def _gather(tab: Tab) -> Motion:
    top, world = tab.top, tab.top.world
    guard = await tab.guard()
    await world.install("js/changes.js", "js/motion.js", "js/dialogs.js", "js/time-limits.js")

    def moving(row: dict[str, Any], heeds: bool | None = None) -> Moving:
        element = top.elements[row["number"]]
        return Moving(
            element,
            row["how"],
            row["has_words"],
            row["area"],
            tuple(row["colours"]),
            row["lasts"],
            heeds,
        )

    found = []
    if animations := await top.ask("animations"):
        await tab.page.emulate_media(reduced_motion="reduce")
        unmoved = await top.ask("stillAnimated")
        await tab.page.emulate_media(reduced_motion="no-preference")
        await world.call("settled", 0)
        found += [moving(row, heeds=row["number"] not in unmoved) for row in animations]
    found += map(moving, await top.ask("restyledByScript"))
    for row in await top.ask("filmsAndPictures"):
        tab.made_progress()
        if not row["picture"] or await _is_lasting_picture(tab, row["picture"]):
            found.append(moving(row))

    can_be_paused = await world.call("canBePaused")
    offers_time, ran_out = await _leave_alone(tab)
    found += map(moving, await top.ask("selfUpdating"))
    messages = [n for n, part in enumerate(top.elements) if part.visible and _is_message(part)]
    vanished = [top.elements[number] for number in await world.call("goneAmong", messages)]
    effects = await guard.effects()
    departures = [*effects.departures, *await world.call("triesToLeave")]
    limit = next(iter(departures), None if effects.stopped else ran_out)
    return Motion(tuple(found), can_be_paused, tuple(vanished), limit, offers_time)


async def _leave_alone(tab: Tab) -> tuple[bool, str | None]:
    """Run the short timers. Gives whether the page offers more time, and what ran out."""
    world = tab.top.world
    soon = [timer for timer in await timers.pending(world) if timer.delay <= _LONGEST_TURN_SECONDS]
    if not soon:
        return False, None
    turn = max(soon, key=lambda timer: (timer.repeats and timer.delay > 1, timer.delay)).delay
    await world.call("noteDialogs")
    await world.call("startClock")
    # What ends within the first seconds is allowed, so they are not watched.
    await timers.skip(world, LASTING_SECONDS)
    await world.call("mark")
    offers_time = False
    for seconds in [*[max(turn, 1)] * _TURNS, _LONGEST_TURN_SECONDS]:
        offers_time = offers_time or await world.call("offersTime")
        await timers.skip(world, seconds)
        await world.call("noteTurn")
    ran_out = await world.call("whatRanOut")
    # An offer that a timer opens would keep every later check from the page.
    if opened := await tab.top.ask("newDialog"):
        offers_time = offers_time or await world.call("offersTime")
        await shut(tab, opened["number"])
    return offers_time, ran_out


def _is_message(element: Element) -> bool:
    names = " ".join(element.attributes.get(name, "") for name in ("role", "class", "id"))
    is_on_page = element.box.height > 2 and element.box.y >= 0
    is_sentence = len(element.text.split()) > 2 and not phrases("work_under_way", element).search(
        element.text
    )
    return is_on_page and is_sentence and bool(_MESSAGE.search(names))


async def _is_lasting_picture(tab: Tab, url: str) -> bool:
    with suppress(OSError, ValueError):
        is_inline = url.startswith("data:")
        data = base64.b64decode(url.partition(",")[2]) if is_inline else await tab.fetcher.body(url)
        return await asyncio.to_thread(_seconds_of, data) > LASTING_SECONDS
    return False


def _seconds_of(gif: bytes) -> float:
    picture = Image.open(io.BytesIO(gif))
    if not getattr(picture, "is_animated", False):
        return 0
    repeats = picture.info.get("loop")
    if repeats == 0:
        return float("inf")
    once = sum(frame.info.get("duration") or 100 for frame in ImageSequence.Iterator(picture))
    return float(once * ((repeats or 0) + 1) / 1000)


MOTION = Probe("what moves", _gather, needs=(DOM,), stage=Stage.WAITING, in_frames=True)
