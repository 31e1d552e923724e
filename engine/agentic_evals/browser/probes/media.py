"""The page's sounds, films and drawings."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class Player:
    element: Element
    has_sound: bool | None
    """None if its file did not load."""
    starts_aloud: bool
    seconds: float
    words_near: float


@dataclass(frozen=True)
class Media:
    players: tuple[Player, ...]
    drawings: tuple[Element, ...]
    sound_by_script: str | None
    """The address of a lasting sound that plays from no element."""
    can_be_silenced: bool
    mentions_transcript: bool


async def _gather(tab: Tab) -> Media:
    await tab.top.world.install("js/media.js")
    found, elements = await tab.top.ask("media"), tab.top.elements
    players = tuple(Player(elements[row.pop("number")], **row) for row in found.pop("players"))
    return Media(players, tuple(elements[number] for number in found.pop("drawings")), **found)


MEDIA = Probe("sounds and films", _gather, needs=(DOM,), stage=Stage.WAITING, in_frames=True)
