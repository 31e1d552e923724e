"""Opening a page at each of its viewports, and keeping track of how those loads went."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.browser.cancellation import until
from agentic_evals.browser.probe import Stage
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import (
    BadInput,
    Crashed,
    IsSitemap,
    NoPage,
    NotReviewed,
    SignedOut,
    summarise,
)
from agentic_evals.model.events import PagesVisited, ViewOpened
from agentic_evals.model.flows import Footprint
from agentic_evals.model.plan import Page, Plan
from agentic_evals.model.report import Coverage, PageOutcome
from agentic_evals.model.terms import Viewport
from agentic_evals.model.usage import Usage
from agentic_evals.project import sitemaps
from agentic_evals.review.context import Mode
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.explore.walls import WallReview
from agentic_evals.review.large_pages import LARGE
from agentic_evals.review.page_evals import interactive_evals, run_stage, screenshot_can_wait
from agentic_evals.review.second_tab import SecondTab
from agentic_evals.review.snapshots import take_snapshot
from agentic_evals.review.view import ViewRecord, read_view, take_screenshot

if TYPE_CHECKING:
    from agentic_evals.browser.launch import Browser
    from agentic_evals.browser.tab import Tab

ReviewView = Callable[["Tab", ViewRecord, SecondTab | None], Awaitable[None]]


@dataclass
class Visit:
    """It holds nothing of the browser, so it can come from another machine."""

    page: Page
    views: dict[Viewport, ViewRecord] = field(default_factory=dict)
    rows: tuple[Coverage, ...] = ()
    outcome: PageOutcome | None = None
    trail: list[Footprint] = field(default_factory=list)
    has_crashed: bool = False
    usage: Usage | None = None
    is_outdated: bool = False
    """The dev server replaced its code meanwhile, so what it showed may be no fault of the app."""
    judged_states: list[StateView] = field(default_factory=list)
    """Those that were reached afresh, for the judges."""

    @property
    def why_again(self) -> str:
        """Why another visit may go better, if it may."""
        if self.has_crashed:
            return "its tab crashed"
        return "the dev server rebuilt its code" if self.is_outdated else ""

    @property
    def attempts_worth_making(self) -> int:
        """Each attempt may get further into the app, and so come upon another dependency."""
        return 2 if self.has_crashed else 4 if self.is_outdated else 1

    @property
    def every_view(self) -> list[ViewRecord]:
        explored = (each for view in self.views.values() for each in (view, *view.reviewed_states))
        return [*self.judged_states, *explored]


def refused(page: Page, refusal: NotReviewed) -> PageOutcome:
    return PageOutcome(
        url=page.url,
        status=refusal.status,
        reviewed=False,
        reason=str(refusal),
        needs_login=isinstance(refusal, SignedOut),
        is_missing=isinstance(refusal, NoPage),
    )


class Tabs:
    """A run's browser, and the limit on how many tabs it has open."""

    def __init__(
        self, browser: Browser, url_for: Callable[[Page], str], pages: Collection[Page], limit: int
    ) -> None:
        self.browser = browser
        self.url_for = url_for
        self.slots = asyncio.Semaphore(limit)
        self._unvisited = set(pages)
        self._is_idle = len(pages) == 1 and limit > 1
        """With one page and tabs to spare, more work may be spent to end sooner."""

    async def visit(self, runner: EvalRunner, review_view: ReviewView) -> Visit:
        """Open each view of the runner's page, read it, and call `review_view` while it is open."""
        # A second visit may follow a crash, and so takes no more memory than it must.
        is_alone, self._is_idle = self._is_idle, False
        visit = await _PageVisit(self, runner, review_view, is_alone).run()
        if not visit.why_again:
            self._unvisited.discard(visit.page)
            # A crawl may yet gain pages, and --since loads some again to compare their looks.
            options = runner.context.plan.options
            if not (self._unvisited or options.crawl or options.since):
                runner.context.listener(PagesVisited())
        return visit


def viewports_of(page: Page, plan: Plan) -> list[Viewport]:
    wanted = {viewport for viewports in plan.views_of(page).values() for viewport in viewports}
    return [viewport for viewport in plan.viewports if viewport in wanted]


class _PageVisit:
    def __init__(
        self, tabs: Tabs, runner: EvalRunner, review_view: ReviewView, is_alone: bool
    ) -> None:
        self._tabs = tabs
        self._runner = runner
        self._review_view = review_view
        self._is_alone = is_alone
        self._page = runner.page
        self._context = runner.context
        self._url = tabs.url_for(runner.page)
        self._viewports = viewports_of(runner.page, runner.context.plan)
        self._views: dict[Viewport, ViewRecord] = {}
        self._outcome: PageOutcome | None = None
        self._refusals: dict[Viewport, NotReviewed] = {}
        self._is_loaded = {viewport: asyncio.Event() for viewport in self._viewports}
        self._trails: dict[Viewport, list[Footprint]] = {}
        self._usage: Usage | None = None
        self._outdated = asyncio.Event()
        self._used = self._add_usage if runner.context.records_usage(runner.page) else None

    async def run(self) -> Visit:
        await until(self._context.controls.cancelled, self._open_all())
        viewports, refusals = self._viewports, list(self._refusals.values())
        trails = (self._trails.get(viewport) for viewport in (*self._refusals, *viewports))
        return Visit(
            self._page,
            {viewport: self._views[viewport] for viewport in viewports if viewport in self._views},
            self._runner.coverage.rows,
            self._outcome or (refused(self._page, refusals[0]) if refusals else None),
            next(filter(None, trails), []),
            any(isinstance(refusal, Crashed) for refusal in refusals),
            self._usage,
            self._outdated.is_set(),
        )

    def _add_usage(self, usage: Usage) -> None:
        self._usage = self._usage | usage if self._usage else usage

    async def _open_all(self) -> None:
        """The view with the most interactive evals loads first, and alone.

        Among other pages, views that are only read come next, so that their tabs are soon free.
        On a lone page they come last, so as not to slow a load that is timed.
        """
        work = {v: interactive_evals(self._page, v, self._context) for v in self._viewports}
        viewports = sorted(work, key=lambda viewport: -len(work[viewport]))
        interactive = [viewport for viewport in viewports if work[viewport]]
        first = interactive if self._is_alone else interactive[:1]
        async with asyncio.TaskGroup() as group:
            for viewport in first:
                group.create_task(self._open(viewport, self._is_alone and viewport == first[0]))
                await self._is_loaded[viewport].wait()
            for wave in (viewports[len(interactive) :], interactive[len(first) :]):
                await asyncio.gather(*(group.create_task(self._open(v)) for v in wave))

    async def _open(self, viewport: Viewport, may_use_second_tab: bool = False) -> None:
        context, page, tabs = self._context, self._page, self._tabs
        async with tabs.slots:
            try:
                # A flow that fails in one layout may work in another.
                if self._refusals and not (self._views or page.flow):
                    raise next(iter(self._refusals.values()))
                context.listener(ViewOpened(page.url, str(viewport)))
                trail = self._trails[viewport] = []
                walls = WallReview(page, context)
                opening = tabs.browser.open(
                    self._url,
                    viewport,
                    context.selectors,
                    page.flow,
                    trail,
                    at_wall=walls.review,
                    used=self._used,
                    outdated=self._outdated.set,
                )
                async with opening as tab:
                    await context.large_pages.enter(page, tab.loaded.elements, tabs.slots)
                    self._is_loaded[viewport].set()
                    view = await self._read(tab)
                    walls.add_to(view, tab)
                    second = self._second_tab(tab, view) if may_use_second_tab else None
                    await self._review_view(tab, view, second)
            except BadInput:
                raise
            except Exception as error:
                if isinstance(error, NoPage) and error.may_be_sitemap:
                    await self._raise_if_sitemap()
                refusal = error if isinstance(error, NotReviewed) else NotReviewed(summarise(error))
                self._refusals[viewport] = refusal
                self._runner.fail_view(str(viewport), str(refusal))
            self._is_loaded[viewport].set()

    async def _read(self, tab: Tab) -> ViewRecord:
        page, context, loaded = self._page, self._context, tab.loaded
        view = await read_view(page, tab)
        if any(child.tag in ("urlset", "sitemapindex") for child in view.dom.body.children):
            await self._raise_if_sitemap()
        if self._is_named and any(map(_is_of_storybook, view.dom.elements)):
            raise IsSitemap(page.url)
        if not screenshot_can_wait(page, tab.viewport, context):
            with_tree = tab.viewport == self._viewports[0] and context.mode is Mode.REVIEW
            await take_screenshot(view, tab, with_tree)
        if context.keeps_snapshots:
            await take_snapshot(view, tab)
        self._views[tab.viewport] = view
        self._outcome = self._outcome or PageOutcome(
            url=page.url,
            final_url=loaded.url,
            status=loaded.status,
            reviewed=True,
            reason=" ".join(loaded.gaps) or None,
        )
        return view

    @property
    def _is_named(self) -> bool:
        return self._page.url in self._context.plan.options.shown_targets and not self._page.folder

    async def _raise_if_sitemap(self) -> None:
        if self._is_named:
            with suppress(NotReviewed):
                if sitemaps.begins_one((await self._tabs.browser.fetch(self._url))[1]):
                    raise IsSitemap(self._page.url)

    def _second_tab(self, tab: Tab, view: ViewRecord) -> SecondTab | None:
        """For the keyboard's stage, which takes as long as all later ones. Never for a flow."""
        evals = interactive_evals(self._page, tab.viewport, self._context)
        can_move = {chosen.basis for chosen in evals if chosen.stage == Stage.KEYS} == {"measured"}
        has_more = any(chosen.stage > Stage.KEYS for chosen in evals)
        if not (can_move and has_more) or self._page.flow or tab.loaded.elements > LARGE:
            return None
        browser = self._tabs.browser
        opening = browser.open(
            self._url, tab.viewport, tab.selectors, installs_ahead=False, used=self._used
        )
        return SecondTab(opening, view, partial(run_stage, Stage.KEYS, self._runner))


def _is_of_storybook(element: Element) -> bool:
    """Its interface shows each story in this frame."""
    return element.tag == "iframe" and element.attributes.get("id") == "storybook-preview-iframe"
