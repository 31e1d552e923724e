"""Where the page's links lead, and how the page's own origin answers them."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.harm import sounds_harmful
from agentic_evals.model.observations import Note
from agentic_evals.model.text import count

if TYPE_CHECKING:
    from agentic_evals.browser.fetching import Answer
    from agentic_evals.browser.tab import Tab

MOST_ADDRESSES = 5000
_ASKED_FOR_FORMAT_1 = 100
_AT_ONCE = 4


@dataclass(frozen=True)
class Link:
    element: Element
    url: str
    misses_fragment: bool
    """It leads to a part of this page that does not exist, and no script of its own handles it."""
    answer: Answer | None


@dataclass(frozen=True)
class Links:
    all: tuple[Link, ...]
    own: Answer
    """How the page's own address answers, before any script has run."""


async def _gather(tab: Tab) -> Links:
    await tab.top.world.install("js/links.js")
    rows = await tab.top.ask("links")
    here = urldefrag(tab.loaded.url).url
    addresses = dict.fromkeys(
        urldefrag(row["url"]).url
        for row in rows
        if tab.fetcher.may_ask(row["url"]) and not sounds_harmful(row["markup"])
    )
    waiting = [address for address in addresses if address != here]
    answers: dict[str, Answer] = {}
    queue = iter(waiting[:MOST_ADDRESSES])

    async def work() -> None:
        for address in queue:
            answers[address] = await tab.fetcher.answer(address)
            tab.made_progress()

    tasks = [asyncio.create_task(work()) for _ in range(_AT_ONCE)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    if len(waiting) > _ASKED_FOR_FORMAT_1:
        tab.sees_more.add(LINKS.name)
    if left := waiting[MOST_ADDRESSES:]:
        tab.note(
            Note(f"{count(len(left), 'more link')} went unchecked. Split the page.", partial=True)
        )
    links = (
        Link(
            tab.top.elements[row["number"]],
            row["url"],
            row["misses_fragment"],
            answers.get(urldefrag(row["url"]).url),
        )
        for row in rows
    )
    return Links(tuple(links), await tab.fetcher.answer(here))


# Not at rest, so that the page's own requests are long over.
LINKS = Probe("where links lead", _gather, needs=(DOM,), stage=Stage.KEYS, in_frames=True)
