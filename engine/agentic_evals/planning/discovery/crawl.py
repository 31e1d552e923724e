"""A bounded crawl, breadth first. The same site gives the same pages in the same order."""

from __future__ import annotations

import asyncio
import re
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit, urlunsplit

from agentic_evals.model.errors import BadInput, Crashed, NoPage, NotReviewed, SignedOut, summarise
from agentic_evals.model.harm import FORBID
from agentic_evals.model.plan import Options, Page
from agentic_evals.model.remedies import ALLOW_LINKS, RAISE_MAX_PAGES
from agentic_evals.model.routes import is_among, is_download, is_for_signing_in, pattern_of
from agentic_evals.model.secrets import HIDDEN
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import origin_of, route_of
from agentic_evals.planning.discovery.robots import Robots
from agentic_evals.project.root import Project
from agentic_evals.project.targets import APP_SITE, beside, page_online
from agentic_evals.review.scheduler import TABS

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser, Links

STOPPED = "The crawl stopped at"
_MAX_QUERIES = 20
"""Of one path, since filters that combine never end."""
_MAX_REPEATS = 2
_LEFT_ALONE = "The crawl left alone, as"
_MAX_LISTED = 30
_SECRET = "The crawl left out addresses that hold a secret"
_EXCLUDED = "crawl.exclude left out"
_FORBIDDEN = "robots.txt forbids"
_SAMPLED = "Only samples were taken of"
_ENDLESS = "The crawl left out links that seem endless, or lie deeper than crawl.depth"
_NOTHING = "The crawl found no page at"


@dataclass
class Crawler:
    browser: Browser
    project: Project
    options: Options
    url_for: Callable[[Page], str]
    tell: Callable[[int, str], None]
    _waiting: deque[tuple[Page, int]] = field(default_factory=deque)
    _seen: set[tuple[str, str]] = field(default_factory=set)
    _shown: set[tuple[str, str]] = field(default_factory=set)
    """Where the pages that are listed ended up, after any redirect."""
    _taken: Counter[tuple[str, str]] = field(default_factory=Counter)
    _left: dict[str, list[str]] = field(default_factory=dict)
    _entrance: Page | None = None
    """The first page that a login got into."""
    _lost: list[str] = field(default_factory=list)
    _unfollowed: dict[str, NotReviewed] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._settings = self.project.config.crawl
        self._most = self.options.max_pages or self._settings.max_pages
        self._robots = Robots(self.browser, self._settings.robots)

    @property
    def notes(self) -> list[str]:
        notes = [
            why + ALLOW_LINKS % some_of(routes, _MAX_LISTED)
            if why.startswith(_LEFT_ALONE)
            else f"{why}: {some_of(routes)}."
            for why, routes in self._left.items()
        ]
        if self._waiting:
            notes.append(
                f"{STOPPED} {count(self._most, 'page')}, with "
                f"{count(len(self._waiting), 'link')} left. {RAISE_MAX_PAGES}"
            )
        return notes

    @property
    def gaps(self) -> list[str]:
        failed = f"The crawl could not load {some_of(self._unfollowed)}, so pages may be missing."
        first = [f"{failed} {reviewed.message}" for reviewed in self._unfollowed.values()][:1]
        return (self._lost or first) + self._robots.gaps

    async def crawl_on(self, known: list[Page], leads: list[tuple[Page, str]]) -> list[Page]:
        """The pages beyond those of an earlier crawl, from addresses that no link gave."""
        self._take_as_known(known)
        for source, lead in leads:
            if _key(url := urljoin(self.url_for(source), lead)) not in self._seen:
                self._seen.add(_key(url))
                await self._admit(url, source, depth=1)
        return await self.crawl([], len(known))

    async def crawl_again(self, known: list[Page], changed: list[Page]) -> list[Page]:
        """Some pages of an earlier crawl, and those beyond it that they now lead to."""
        self._take_as_known(known)
        return await self.crawl(changed, len(known) - len(changed))

    def _take_as_known(self, known: list[Page]) -> None:
        for page in known:
            origin, route = _key(self.url_for(page))
            self._taken[origin, pattern_of(route, self._settings.routes)] += 1
            self._seen.add((origin, route))
        self._shown |= self._seen

    async def crawl(self, named: list[Page], known: int = 0) -> list[Page]:
        """`known` pages count towards its limit."""
        self._waiting += ((page, 0) for page in named)
        self._seen |= {_key(self.url_for(page)) for page in named}
        pages: list[Page] = []
        earlier: list[tuple[Page, int]] = []
        while self._waiting and known + len(pages) < self._most:
            size = min(TABS * 2, self._most - known - len(pages), len(self._waiting))
            batch = [self._waiting.popleft() for _ in range(size)]
            self.tell(len(pages), batch[0][0].url)
            tabs = asyncio.Semaphore(TABS)
            async with asyncio.TaskGroup() as group:
                visits = [group.create_task(self._visit(page, tabs)) for page, _ in batch]
            for (page, depth), visit in zip(batch, visits, strict=True):
                pages += await self._take(page, depth, visit.result())
            if await self._has_lost_login([visit.result() for visit in visits]):
                asked = some_of((route_of(page.address) for page, _ in (*batch, *earlier)), 12)
                self._lost = [f"The login ended during the crawl, at one of {asked}. {FORBID}"]
                self._waiting.clear()
            earlier = batch
        return pages

    async def _has_lost_login(self, answers: list[Links | NotReviewed]) -> bool:
        """One page may be forbidden, so a page that let us in before is asked again."""
        if not self._entrance:
            return False
        is_refused = any(
            isinstance(answer, SignedOut)
            or (isinstance(answer, tuple) and is_for_signing_in(answer.url))
            for answer in answers
        )
        return is_refused and isinstance(
            await self._visit(self._entrance, asyncio.Semaphore()), SignedOut
        )

    async def _visit(self, page: Page, tabs: asyncio.Semaphore) -> Links | NotReviewed:
        url = self.url_for(page)
        async with tabs:
            await self._robots.wait_turn(url)
            try:
                try:
                    return await self.browser.links(url)
                except Crashed:
                    return await self.browser.links(url)
            except BadInput:
                raise
            except Exception as error:
                return error if isinstance(error, NotReviewed) else NotReviewed(summarise(error))

    async def _take(self, page: Page, depth: int, links: Links | NotReviewed) -> list[Page]:
        """A page that fails stays on the list, so that the review says that it was not reviewed."""
        if isinstance(links, NotReviewed):
            if depth and isinstance(links, NoPage):
                self._leave(_NOTHING, route_of(page.address))
                return []
            if not isinstance(links, NoPage):
                self._unfollowed[route_of(page.address)] = links
            return [page]
        final, start = _key(links.url), page
        has_left = final[0] != origin_of(self.url_for(page))
        if depth and (has_left or final in self._shown):
            return []
        if has_left:
            # The target itself moved, as to https or to www.
            start = page_online(links.url, links.url, self.project)
        self._shown.add(final)
        self._seen.add(final)
        own = [(url, link) for url, link in links.found if origin_of(url) == final[0]]
        caution = self.browser.caution(links.url)
        self._entrance = self._entrance or (page if caution.has_login else None)
        for url, link in own:
            if _key(url) not in self._seen and (why := caution.against(url, link)):
                self._leave(f"{_LEFT_ALONE} {why}", route_of(url))
                self._seen.add(_key(url))
        for url, _ in own:
            if _key(url) not in self._seen:
                self._seen.add(_key(url))
                await self._admit(url, start, depth + 1)
        return [page]

    async def _admit(self, url: str, source: Page, depth: int) -> None:
        parts, (origin, route), settings = urlsplit(url), _key(url), self._settings
        if is_download(url) or parts.username is not None:
            return
        if HIDDEN in url:
            self._leave(_SECRET, parts.path)
            return
        pattern, path = pattern_of(route, settings.routes), re.sub(r"\?[^#]*", "?", route)
        repeats = max(Counter(filter(None, path.split("/"))).values(), default=0)
        if is_among(route, settings.exclude):
            self._leave(_EXCLUDED, route)
        elif source.site != APP_SITE and not await self._robots.allows(url):
            self._leave(_FORBIDDEN, route)
        elif self._taken[origin, pattern] >= settings.samples:
            self._leave(_SAMPLED, pattern)
        elif (
            depth > settings.depth
            or repeats > _MAX_REPEATS
            or self._taken[origin, f"any {path}"] >= _MAX_QUERIES
        ):
            self._leave(_ENDLESS, path)
        else:
            self._taken.update([(origin, pattern), (origin, f"any {path}")])
            fragment = parts.fragment if "#" in route else ""
            host = ("", "") if source.folder else parts[:2]
            page = beside(source, urlunsplit((*host, parts.path, parts.query, fragment)))
            self._waiting.append((page.model_copy(update={"route": pattern}), depth))

    def _leave(self, why: str, route: str) -> None:
        self._left.setdefault(why, []).append(route)


def _key(url: str) -> tuple[str, str]:
    return origin_of(url), route_of(url)
