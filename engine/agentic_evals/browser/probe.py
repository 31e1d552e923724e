"""What a probe is. Importing this module does not import Playwright."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

Evidence = TypeVar("Evidence")


class Stage(IntEnum):
    """How much a probe disturbs the page. All of one stage ends before the next begins."""

    AT_REST = 0
    WAITING = 1
    """Before any input, which would pause a carousel or put off a time limit."""
    KEYS = 2
    HOVER = 3
    RECOLOURED = 4
    RESTYLED = 5
    """After the keys, since a page that folds its sidebar when narrowed may not unfold it."""
    CLICKS = 6
    SHORTCUTS = 7
    SKIPPING_AHEAD = 8
    EXPLORING = 9
    """Its evidence comes from the explorer, which goes into the page's states."""
    LEAVING = 10


@dataclass(frozen=True)
class Probe(Generic[Evidence]):
    name: str
    gather: Callable[[Tab], Coroutine[Any, Any, Evidence]]
    needs: tuple[Probe[Any], ...] = ()
    """Probes that run first. Only their evidence may be asked for while gathering."""
    stage: Stage = Stage.AT_REST
    in_frames: bool = False
    """It sees one document, so it is run again in each of the app's own frames."""
    scripts: tuple[str, ...] = ()
    """Large ones that it installs, which may as well be installed while the page is awaited."""


def from_explorer(name: str) -> Probe[Any]:
    """Evidence that the explorer supplies. Where it supplies none, that is an empty tuple."""

    async def nothing(_: Tab) -> tuple[()]:
        return ()

    return Probe(name, nothing, stage=Stage.EXPLORING)
