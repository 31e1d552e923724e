"""What the browser recorded of the page's loading: paints, shifts, tasks and files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class Paint:
    seconds: float
    element: Element | None


@dataclass(frozen=True)
class Shift:
    score: float
    element: Element | None


@dataclass(frozen=True)
class Task:
    source: str
    name: str
    seconds: float


@dataclass(frozen=True)
class File:
    url: str
    bytes: int
    """As sent, or 0 if another origin does not tell."""
    blocks: bool
    kind: str


@dataclass(frozen=True)
class Image:
    element: Element
    url: str
    width: int
    bytes: int
    has_room_kept: bool


@dataclass(frozen=True)
class Loading:
    largest_paint: Paint | None
    shift: Shift
    tasks: tuple[Task, ...]
    files: tuple[File, ...]
    images: tuple[Image, ...]


async def _gather(tab: Tab) -> Loading:
    await tab.top.world.install("js/loading.js")
    found = await tab.top.ask("loading")

    def resolved(row: dict[str, Any]) -> dict[str, Any]:
        return row | {
            "element": None if row["element"] is None else tab.top.elements[row["element"]]
        }

    return Loading(
        largest_paint=Paint(**resolved(found["paint"])) if found["paint"] else None,
        shift=Shift(**resolved(found["shift"])),
        tasks=tuple(Task(**row) for row in found["tasks"]),
        files=tuple(File(**row) for row in found["files"]),
        images=tuple(Image(**resolved(row)) for row in found["images"]),
    )


LOADING = Probe("how the page loaded", _gather, needs=(DOM,))
