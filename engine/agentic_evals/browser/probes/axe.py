"""axe-core's results for the page and its frames."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from agentic_evals.browser.frame import Frame
from agentic_evals.browser.probe import Probe
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.scripts import script
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import AxeCheck, AxeResult, AxeRun
from agentic_evals.model.sharing import shared, shared_mapping
from agentic_evals.model.terms import LEVELS, Level

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_SCRIPTS = ("axe-core/axe.min.js", "js/axe.js")
_LEFT_OUT_TAGS = {"experimental", "deprecated", "review-item"}
_OF_THE_WHOLE_PAGE = ("region", "landmark-", "heading-order", "skip-link", "page-has-")
_MAX_PARTS = 100
_LEVEL_TAG = re.compile(r"wcag2\d?(a{1,3})")


def level_of(tags: Iterable[str]) -> Level:
    lengths = [len(found[1]) for tag in tags if (found := _LEVEL_TAG.fullmatch(tag))]
    return LEVELS[min(lengths, default=1) - 1]


@dataclass
class _Run:
    options: dict[str, Any]
    frame_seconds: float
    partials: list[str] = field(default_factory=list)
    """One for each frame, depth first, as axe expects them."""
    unread: list[Element] = field(default_factory=list)

    async def cover(self, frame: Frame, context: Any = None) -> None:
        async with asyncio.timeout(self.frame_seconds if self.partials else None):
            await _install(frame)
            internals = await _element_internals(frame)
            result = await frame.world.call(
                "axeOnFrame", context, self.options, internals, not self.partials
            )
            await frame.catch_up()
        self.partials.append(result["partial"])
        for inner in result["frames"]:
            try:
                await self.cover(frame.children[inner["number"]], inner["context"])
            except Exception:
                self.partials.append("null")
                if inner["number"] in frame.children:
                    self.unread.append(frame.elements[inner["number"]])


async def _install(frame: Frame) -> None:
    await frame.world.install(*_SCRIPTS)


async def _element_internals(frame: Frame) -> Any:
    """The roles that custom elements give themselves, which only the page's own world can see."""
    if not await frame.world.call("hasCustomElements"):
        return None
    try:
        return await frame.world.in_page_world(script("axe-core/gather-internals.js"))
    except Exception:
        return None


def _scope(tab: Tab, adds: set[Element]) -> list[int]:
    """The outermost of what a state adds, or the iframes that hold it."""
    tops = set()
    for element in (element for element in adds if element.parent not in adds):
        while element.frame:
            element = element.frame
        tops.add(element)
    return tab.top.numbers_of(tops) if len(tops) <= _MAX_PARTS else [0]


async def _gather(tab: Tab) -> AxeRun:
    """In a state, only on what that adds."""
    from agentic_evals.browser.axe_refutation import refuted

    inside = None if tab.adds is None else _scope(tab, tab.adds)
    if inside == []:
        return AxeRun(())
    await _install(tab.top)
    rules = [
        rule["id"]
        for rule in await tab.top.world.call("axeRules")
        if not (inside and rule["id"].startswith(_OF_THE_WHOLE_PAGE))
        and _LEFT_OUT_TAGS.isdisjoint(rule["tags"])
        and tab.options.checks(rule["id"], level_of(rule["tags"]))
    ]
    options = {
        "runOnly": {"type": "rule", "values": rules},
        "resultTypes": ["violations", "incomplete"],
        # Left to itself, axe would fetch every stylesheet of another origin again.
        "preload": {"assets": ["media"], "timeout": 3000},
    }
    run = _Run(options, frame_seconds=tab.options.timeout)
    await run.cover(tab.top, inside and {"numbers": inside})
    results: list[AxeResult] = []
    crashed: dict[str, None] = {}
    async for rows in tab.top.world.in_parts("axeVerdicts", run.partials, options):
        results += (_result(row, tab.top) for row in rows if not row["crashed"])
        crashed |= {row["rule"]: None for row in rows if row["crashed"]}
    wrong = {id(result) for result in await refuted(tab, results)}
    results = [result for result in results if id(result) not in wrong]
    return AxeRun(tuple(results), tuple(crashed), tuple(run.unread))


def _result(row: dict[str, Any], top: Frame) -> AxeResult:
    checks = tuple(
        AxeCheck(
            id=shared(check["id"]),
            message=shared(check["message"] or ""),
            data=shared_mapping(check["data"]),
            related=tuple(
                top.resolve(path) for path in check["related"] if isinstance(path[-1], int)
            ),
        )
        for check in row["checks"]
    )
    return AxeResult(
        rule=shared(row["rule"]),
        help=shared(row["help"]),
        tags=shared(tuple(row["tags"])),
        impact=shared(row["impact"]),
        decided=row["decided"],
        element=top.resolve(row["target"]),
        checks=checks,
    )


AXE = Probe("axe-core's results", _gather, needs=(DOM,), scripts=_SCRIPTS)
