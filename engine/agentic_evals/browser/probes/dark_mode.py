"""The page's text contrast when a dark colour scheme is preferred."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.axe import run_axe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.screenshot import whole_page
from agentic_evals.browser.states import among, dom_now
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import AxeRun, State

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab


@dataclass(frozen=True)
class Dark:
    state: State
    axe: AxeRun
    originals: dict[Element, Element]
    """For each element of the state, the same one in the page at rest."""


async def _gather(tab: Tab) -> Dark | None:
    world = tab.top.world
    await world.install("js/dark-mode.js")
    await world.call("keepPalette")
    await tab.page.emulate_media(color_scheme="dark")
    try:
        if not await world.call("goDark"):
            return None
        run = await run_axe(tab, wanted=lambda rule: rule.startswith("color-contrast"))
        dom, copies = await dom_now(tab)
        picture = await (tab.window_in_place() if tab.outer else whole_page(tab, dom))
        state = State("dark mode", dom, picture)
        return Dark(state, among(copies, run), {copy: old for old, copy in copies.items()})
    finally:
        await tab.page.emulate_media(color_scheme="light")
        await world.call("leaveDark")


DARK_MODE = Probe("dark mode", _gather, needs=(DOM,), stage=Stage.DARK, in_frames=True)
