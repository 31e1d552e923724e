"""The half of a page's review that needs a browser: open each view, and go through its stages."""

from __future__ import annotations

import asyncio
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.browser.cancellation import until
from agentic_evals.browser.probe import Stage
from agentic_evals.model.errors import (
    BadInput,
    Crashed,
    IsSitemap,
    NoPage,
    NotReviewed,
    SignedOut,
    summarise,
)
from agentic_evals.model.events import ViewOpened
from agentic_evals.model.flows import Footprint
from agentic_evals.model.plan import Page
from agentic_evals.model.report import Coverage, PageOutcome
from agentic_evals.model.terms import Viewport
from agentic_evals.project import sitemaps
from agentic_evals.review.capture import portray, read_view
from agentic_evals.review.context import RunContext
from agentic_evals.review.coverage import PageCoverage
from agentic_evals.review.eval_runner import Teamwork
from agentic_evals.review.large_pages import LARGE
from agentic_evals.review.second_tab import SecondTab
from agentic_evals.review.tracing import trace_styles
from agentic_evals.review.view import ViewRecord

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser
    from agentic_evals.browser.tab import Tab


@dataclass
class Visit:
    """It holds nothing of the browser, so it can come from another machine."""

    page: Page
    views: dict[Viewport, ViewRecord] = field(default_factory=dict)
    rows: tuple[Coverage, ...] = ()
    outcome: PageOutcome | None = None
    trail: list[Footprint] = field(default_factory=list)
    has_crashed: bool = False

    @property
    def every_view(self) -> list[ViewRecord]:
        return [each for view in self.views.values() for each in (view, *view.states.values())]


def refused(page: Page, refusal: NotReviewed) -> PageOutcome:
    return PageOutcome(
        url=page.url,
        status=refusal.status,
        reviewed=False,
        reason=str(refusal),
        needs_login=isinstance(refusal, SignedOut),
    )


class PageVisit:
    def __init__(
        self,
        page: Page,
        url: str,
        context: RunContext,
        browser: Browser,
        tabs: asyncio.Semaphore,
        has_judges: bool,
        is_alone: bool = False,
    ) -> None:
        """If no other page is under way, it spends more work to end sooner."""
        self._browser = browser
        self._tabs = tabs
        self._page = page
        self._url = url
        self._context = context
        self._is_alone = is_alone
        self._views: dict[Viewport, ViewRecord] = {}
        self._coverage = PageCoverage(page, context)
        self._outcome: PageOutcome | None = None
        self._refusals: dict[Viewport, NotReviewed] = {}
        self._traced: set[str] = set()
        self._is_loaded = {viewport: asyncio.Event() for viewport in self._coverage.viewports}
        self._trails: dict[Viewport, list[Footprint]] = {}
        self._team = Teamwork(page, context, self._coverage, has_judges)

    async def run(self) -> Visit:
        await until(self._context.controls.cancelled, self._all_views())
        viewports, refusals = self._coverage.viewports, list(self._refusals.values())
        trails = (self._trails.get(viewport) for viewport in (*self._refusals, *viewports))
        return Visit(
            self._page,
            {viewport: self._views[viewport] for viewport in viewports if viewport in self._views},
            self._coverage.rows,
            self._outcome or (refused(self._page, refusals[0]) if refusals else None),
            next(filter(None, trails), []),
            any(isinstance(each, Crashed) for each in refusals),
        )

    async def _all_views(self) -> None:
        """If some views go on to be used, the one with most to do is loaded first, and alone.

        Among other pages, those that are only read come next, and leave their tabs to the rest.
        Otherwise they come last, so as not to slow a load that is timed.
        """
        uses = self._team.uses
        viewports = sorted(uses, key=lambda each: -len(uses[each]))
        used = [each for each in viewports if uses[each]]
        ahead = used if self._is_alone else used[:1]
        async with asyncio.TaskGroup() as group:
            for each in ahead:
                group.create_task(self._view(each, may_split=self._is_alone and each == used[0]))
                await self._is_loaded[each].wait()
            for wave in (viewports[len(used) :], used[len(ahead) :]):
                await asyncio.gather(*(group.create_task(self._view(each)) for each in wave))

    async def _view(self, viewport: Viewport, may_split: bool = False) -> None:
        context, flow = self._context, self._page.flow
        async with self._tabs:
            try:
                # A flow that fails in one layout may work in another.
                if self._refusals and not (self._views or flow):
                    raise next(iter(self._refusals.values()))
                context.listener(ViewOpened(self._page.url, str(viewport)))
                trail = self._trails[viewport] = []
                opening = self._browser.open(self._url, viewport, context.selectors, flow, trail)
                async with opening as tab:
                    await context.room.enter(self._page, tab.loaded.elements, self._tabs)
                    await self._work_on(tab, may_split)
            except BadInput:
                raise
            except Exception as error:
                if isinstance(error, NoPage) and error.may_be_sitemap:
                    await self._raise_if_sitemap()
                refusal = error if isinstance(error, NotReviewed) else NotReviewed(summarise(error))
                self._refusals[viewport] = refusal
                self._coverage.give_up(context.plan.team, viewport, "errored", str(refusal))
            self._is_loaded[viewport].set()

    async def _raise_if_sitemap(self) -> None:
        if self._page.url in self._context.plan.options.shown_targets and not self._page.folder:
            with suppress(NotReviewed):
                if sitemaps.begins_one((await self._browser.fetch(self._url))[1]):
                    raise IsSitemap(self._page.url)

    async def _work_on(self, tab: Tab, may_split: bool) -> None:
        self._is_loaded[tab.viewport].set()
        view = await read_view(self._page, tab)
        if any(each.tag in ("urlset", "sitemapindex") for each in view.dom.body.children):
            await self._raise_if_sitemap()
        if not self._team.may_go_unpictured(tab.viewport):
            is_first = tab.viewport == self._coverage.viewports[0]
            await portray(view, tab, with_tree=is_first and not self._context.sought)
        loaded = tab.loaded
        self._views[tab.viewport] = view
        self._outcome = self._outcome or PageOutcome(
            url=self._page.url,
            final_url=loaded.url,
            status=loaded.status,
            reviewed=True,
            reason=" ".join(loaded.gaps) or None,
        )
        second = self._second_tab(tab, view) if may_split else None
        async with second or nullcontext():
            for stage in Stage:
                # A click may restyle the page for good.
                if stage == Stage.CLICKS and self._context.traces(self._page):
                    if second:
                        await second.finish()
                    await trace_styles(tab, view, self._context.tracing, self._traced)
                if not (stage == Stage.KEYS and second and await second.takes_over()):
                    await self._team.run(stage, tab, view)
            if second:
                await second.finish()

    def _second_tab(self, tab: Tab, view: ViewRecord) -> SecondTab | None:
        """For the keys, which take as long as all that follows them. A flow is not run again."""
        uses = self._team.uses[tab.viewport]
        can_go = {each.basis for each in uses if each.stage == Stage.KEYS} == {"measured"}
        has_more = any(each.stage > Stage.KEYS for each in uses)
        if not (can_go and has_more) or self._page.flow or tab.loaded.elements > LARGE:
            return None
        opening = self._browser.open(self._url, tab.viewport, tab.selectors, installs_ahead=False)
        return SecondTab(opening, view, partial(self._team.run, Stage.KEYS))
