"""Finding the rest of a plan's pages: reading its sitemaps and Storybooks, and crawling."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit

from agentic_evals.app.access import Reach
from agentic_evals.browser.folder_server import serving
from agentic_evals.model.errors import BadInput, NotReviewed, Problem, first_of
from agentic_evals.model.harm import Caution
from agentic_evals.model.plan import Listing, Page, Plan
from agentic_evals.model.remedies import ALLOW_LINKS
from agentic_evals.model.routes import is_among, is_download
from agentic_evals.model.stories import INDEXES
from agentic_evals.model.text import some_of
from agentic_evals.model.urls import host_of, origin_of
from agentic_evals.planning.discovery.crawl import STOPPED, Crawler
from agentic_evals.planning.discovery.targets import distinct
from agentic_evals.project import sitemaps, storybook
from agentic_evals.project.root import Project
from agentic_evals.project.targets import APP_SITE, beside, story_pages

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser

_MAX_SITEMAPS = 1000


async def find_pages(
    plan: Plan, project: Project, reach: Reach, tell: Callable[[int, str], None]
) -> Listing:
    """`tell` is given how many pages are known, and the address that is being read."""
    from agentic_evals.browser.launch import Browser

    settings = project.config.crawl
    pages: list[Page] = []
    notes: list[str] = []
    gaps: list[str] = []
    try:
        with serving() as url_for:
            async with Browser(plan.options, reach.pool, reach.access) as browser:
                for page in plan.pages:
                    if page.is_list and (stories := await _stories(page, browser)):
                        pages += (s for s in stories if not is_among(s.route, settings.exclude))
                    elif page.is_sitemap:
                        tell(len(pages), page.url)
                        mapped = await _mapped(page, browser, settings.exclude, notes)
                        pages += _harmless(mapped, browser.caution(page.address), notes)
                    else:
                        pages.append(page)
                pages = distinct(pages)
                if plan.options.crawl:
                    crawler = Crawler(browser, project, plan.options, url_for, tell)
                    others = [page for page in pages if page.flow or page.story]
                    found = await crawler.crawl([page for page in pages if page not in others])
                    pages = [*found, *others]
                    notes, gaps = notes + crawler.notes, crawler.gaps
    except* Problem as problems:
        raise first_of(problems) from None
    return Listing(pages=tuple(pages), notes=tuple(notes), gaps=tuple(gaps))


async def find_pages_again(plan: Plan, project: Project, reach: Reach) -> Listing:
    """The pages of an earlier crawl, with those that the changed ones among them now link to."""
    from agentic_evals.browser.launch import Browser

    known, again = (
        [p for p in pages if not (p.flow or p.story)] for pages in (plan.every_page, plan.pages)
    )
    try:
        with serving() as url_for:
            async with Browser(plan.options, reach.pool, reach.access) as browser:
                crawler = Crawler(browser, project, plan.options, url_for, lambda *_: None)
                found = await crawler.crawl_again(known, again)
    except* Problem as problems:
        raise first_of(problems) from None
    notes = tuple(dict.fromkeys((*plan.page_notes, *crawler.notes)))
    pages = tuple(distinct([*plan.every_page, *found]))
    return Listing(pages=pages, notes=notes, gaps=tuple(crawler.gaps))


async def find_more_pages(
    plan: Plan, project: Project, reach: Reach, leads: list[tuple[Page, str]]
) -> Listing:
    """Crawl on from the addresses that presses led to, each with the page that it was found on."""
    from agentic_evals.browser.launch import Browser

    if any(note.startswith(STOPPED) for note in plan.page_notes):
        return Listing(pages=())
    try:
        with serving() as url_for:
            async with Browser(plan.options, reach.pool, reach.access) as browser:
                crawler = Crawler(browser, project, plan.options, url_for, lambda *_: None)
                pages = await crawler.crawl_on([p for p in plan.every_page if not p.flow], leads)
    except* Problem as problems:
        raise first_of(problems) from None
    return Listing(pages=tuple(pages), notes=tuple(crawler.notes), gaps=tuple(crawler.gaps))


async def _stories(page: Page, browser: Browser) -> list[Page]:
    """Nothing unless it is a Storybook."""
    parts = urlsplit(page.address)
    if parts.path.lower().endswith((".xml", ".gz")):
        return []
    root = parts.path.removesuffix("index.html").rstrip("/") + "/"
    address = parts._replace(path=root, query="", fragment="").geturl()
    for name in INDEXES:
        status, data = await browser.fetch(address + name)
        if status == 200 and (stories := storybook.stories_in(data, page.url)):
            return story_pages(page.model_copy(update={"address": address}), stories)
    return []


async def _mapped(
    first: Page, browser: Browser, exclude: tuple[str, ...], notes: list[str]
) -> list[Page]:
    """A sitemap that cannot be read ends the run, since nobody can say which pages it would add."""
    waiting, pages, left_out = [first.address], [], []
    for address in waiting:
        sitemap = sitemaps.parse(await _content(address, first, browser), address)
        for url in sitemap.urls:
            page = _on_own_origin(url, first)
            if not page or (not sitemap.is_index and is_download(page.address)):
                left_out.append(url)
            elif sitemap.is_index:
                waiting += [] if page.address in waiting else [page.address]
            elif not is_among(page.route, exclude):
                pages.append(page)
        if len(waiting) > _MAX_SITEMAPS:
            raise BadInput(f"{first.url} leads to over {_MAX_SITEMAPS} sitemaps.", "Name fewer.")
    if left_out:
        notes.append(
            f"Left out of the sitemap, as on another host or no page: {some_of(left_out)}."
        )
    if not pages:
        raise BadInput(f"{first.url} lists no page of its own host.", "Check it in a browser.")
    return pages


async def _content(address: str, first: Page, browser: Browser) -> bytes:
    """The sitemaps of an index on disk are read from beside it, if they are there."""
    name = PurePosixPath(unquote(urlsplit(address).path)).name
    if first.file and (path := Path(first.file).parent / name).is_file():
        return sitemaps.content_of(path)
    status, data = await browser.fetch(address)
    if status != 200:
        raise NotReviewed(f"{address} answered {status}.", "Check the address, and the login.")
    return data


def _harmless(pages: list[Page], caution: Caution, notes: list[str]) -> list[Page]:
    """A sitemap is meant for crawlers, but those have no login."""
    left = {
        page.route: None for page in pages if caution.has_login and caution.against(page.address)
    }
    if left:
        notes.append(
            "Left out of the sitemap, since they might change data"
            + ALLOW_LINKS % some_of(left, 30)
        )
    return [page for page in pages if page.route not in left]


def _on_own_origin(url: str, sitemap: Page) -> Page | None:
    """A sitemap that is built for production names that host, wherever it is served."""
    try:
        parts = urlsplit(url := urljoin(sitemap.address, url))
    except ValueError:
        return None
    hosts = {host_of(each).removeprefix("www.") for each in (url, sitemap.address)}
    if not origin_of(url) or (len(hosts) > 1 and sitemap.site != APP_SITE):
        return None
    own = urlsplit(sitemap.address)
    return beside(sitemap, parts._replace(scheme=own.scheme, netloc=own.netloc).geturl())
