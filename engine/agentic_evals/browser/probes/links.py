"""Where the page's links lead, and how the page's own origin answers them."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from agentic_evals.browser.link_response import Answer, wants_login
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.probe import Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import Problem
from agentic_evals.model.harm import FORBID
from agentic_evals.model.harm import Link as Facts
from agentic_evals.model.observations import Note
from agentic_evals.model.remedies import ALLOW_LINKS
from agentic_evals.model.secrets import HIDDEN
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import is_same_origin, route_of

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

MAX_ADDRESSES = 5000
_ASKED_FOR_FORMAT_1 = 100
_AT_ONCE = 4


@dataclass(frozen=True)
class Link:
    element: Element
    url: str
    misses_fragment: bool
    """It leads to a part of this page that does not exist, and no script of its own handles it."""
    answer: Answer | None
    may_be_completed: bool = False
    """It is hidden and has a script of its own, which may send a click elsewhere."""


@dataclass(frozen=True)
class Links:
    all: tuple[Link, ...]
    own: Answer
    """How the page's own address answers, before any script has run."""


async def _gather(tab: Tab) -> Links:
    await tab.top.world.install("js/links.js")
    rows = await tab.top.ask("links")
    here = urldefrag(tab.loaded.url).url
    fetcher = tab.fetcher
    own = [row for row in rows if is_same_origin(row["url"], here) and HIDDEN not in row["url"]]
    doubted = [row for row in own if fetcher.caution.against(row["url"], Facts(**row["facts"]))]
    left = dict.fromkeys(urldefrag(row["url"]).url for row in doubted)
    left.pop(here, None)
    routes = some_of(map(route_of, left), 10)
    text = "These links were not requested, since they might change data" + ALLOW_LINKS % routes
    tab.note(*(Note(text, untried=tab.top.elements[row["number"]]) for row in doubted if left))
    addresses = dict.fromkeys(urldefrag(row["url"]).url for row in own)
    waiting = [address for address in addresses if address != here and address not in left]
    answers: dict[str, Answer] = {}
    queue = iter(waiting[:MAX_ADDRESSES])

    async def work() -> None:
        for address in queue:
            answers[address] = await tab.fetcher.answer(address)
            tab.made_progress()
            is_refused = fetcher.caution.has_login and wants_login(answers[address])
            if is_refused and await fetcher.is_signed_out():
                asked = some_of(map(route_of, reversed(answers)), _AT_ONCE + 1)
                raise Problem(f"The login ended while links were checked, as at {asked}.", FORBID)

    tasks = [asyncio.create_task(work()) for _ in range(_AT_ONCE)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    if len(waiting) > _ASKED_FOR_FORMAT_1:
        tab.sees_more.add(LINKS.name)
    if beyond := waiting[MAX_ADDRESSES:]:
        tab.note(
            Note(f"{count(len(beyond), 'more link')} went unchecked. Split the page.", partial=True)
        )
    failing = {url for url, answer in answers.items() if (answer.status or 0) >= 400}
    hidden = [row["number"] for row in own if urldefrag(row["url"]).url in failing]
    hidden = [number for number in hidden if not tab.top.elements[number].visible]
    if hidden:
        await learn_listeners(tab.top.world)
    scripted = set(await tab.top.world.call("withClickHandlers", hidden)) if hidden else set()
    links = (
        Link(
            tab.top.elements[row["number"]],
            row["url"],
            row["misses_fragment"],
            answers.get(urldefrag(row["url"]).url),
            row["number"] in scripted,
        )
        for row in rows
    )
    return Links(tuple(links), await tab.fetcher.answer(here))


# Not at rest, so that the page's own requests are long over.
LINKS = Probe("where links lead", _gather, needs=(DOM,), stage=Stage.KEYS, in_frames=True)
