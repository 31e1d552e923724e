"""Capturing the page in a passing state, so that the evals of the page at rest can read it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from agentic_evals.browser.probes.axe import run_axe
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import AxeRun, State

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_OF_THE_WHOLE_PAGE = ("region", "landmark-", "heading-order", "skip-link")


@dataclass(frozen=True)
class Revealed:
    state: State
    parts: tuple[Element, ...]
    """What the state shows that the page at rest does not, as elements of the state's DOM."""
    axe: AxeRun
    steps: str


async def dom_now(tab: Tab) -> tuple[Dom, dict[Element, Element]]:
    """The top document as it is now, and for each element of the page its copy in that."""
    copies = await tab.top.laid_out_again()
    extent = await tab.top.world.call("extent")
    dom = Dom(
        list(copies.values()), extent["width"], extent["scroll_width"], extent["scroll_height"]
    )
    return dom, copies


def among(copies: dict[Element, Element], run: AxeRun) -> AxeRun:
    results = (replace(r, element=copies[r.element]) for r in run.results if r.element in copies)
    return replace(run, results=tuple(results))


async def state_now(tab: Tab, name: str) -> tuple[State, dict[Element, Element]]:
    """With a picture of the window only, since one of the whole page may close what is open."""
    dom, copies = await dom_now(tab)
    return State(name, dom, await tab.window_in_place()), copies


async def capture_revealed(tab: Tab, name: str, steps: str, numbers: list[int]) -> Revealed:
    await tab.top.ask("numberWithin", numbers)
    run = await run_axe(tab, numbers, lambda rule: not rule.startswith(_OF_THE_WHOLE_PAGE))
    state, copies = await state_now(tab, name)
    parts = (copies.get(tab.top.elements[number]) for number in numbers)
    return Revealed(state, tuple(filter(None, parts)), among(copies, run), steps)
