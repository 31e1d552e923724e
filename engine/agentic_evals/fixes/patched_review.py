"""Serving the copy of a project with some patches in it, and reviewing that."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from agentic_evals.app.access import reaching
from agentic_evals.app.dev_server import is_served_here, moved, started
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.fixes.project_copy import Tree
from agentic_evals.model.appearance import Appearances
from agentic_evals.model.errors import NotReviewed
from agentic_evals.model.findings import Dismissal, Place
from agentic_evals.model.patches import Patch
from agentic_evals.model.plan import FILES, Page, Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.traces import Trace
from agentic_evals.model.urls import origin_of
from agentic_evals.project.app_code import server_code
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.judged.judges import Judge
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.scheduler import review_in_memory

_NO_SERVER = (
    "No command is known that would serve a patched copy of {0}. In .evals/config.json, set "
    '"server": {{"command": "npm run dev", "url": "{0}"}}.'
)
_NOT_TRUSTED = "The app's server is not trusted. Run agentic-evals trust, or pass --trust."


@dataclass
class PatchedReview:
    results: dict[str, PageResult] = field(default_factory=dict)
    traces: dict[tuple[str, str], Sequence[Trace]] = field(default_factory=dict)
    """By page and place."""
    appearances: dict[str, Appearances] = field(default_factory=dict)
    formatted: dict[str, str] = field(default_factory=dict)
    failure: str = ""
    """Why the app's server did not start."""


class PatchedReviewer:
    def __init__(
        self, tree: Tree, plan: Plan, dismissals: Sequence[Dismissal], pool: BrowserPool
    ) -> None:
        self._tree = tree
        self.texts = tree.texts
        self._dismissals = dismissals
        self._pool = pool
        self.plan = plan.model_copy(update={"pages": tuple(map(self._in_tree, plan.pages))})
        self.unserved = {p.url: why for p in plan.pages if (why := self._why_unserved(p))}
        """The pages that cannot be served from the tree, each with the reason."""

    async def baseline(self) -> PatchedReview:
        """With no patch. A page that cannot be served is looked at where it was reviewed."""
        trial = await self._review(self.plan, PatchedReview(), (), None, is_baseline=True)
        if trial.failure:
            self.unserved |= {p.url: trial.failure for p in self._on_server(self.plan)}
        return trial

    async def of(
        self,
        patches: Sequence[Patch],
        sought: Sequence[Place],
        judge: Judge | None = None,
        urls: Collection[str] | None = None,
        evals: Collection[str] | None = None,
    ) -> PatchedReview:
        trial = PatchedReview(formatted=await asyncio.to_thread(self._tree.lay, patches))
        wanted = {part.url for part in self.plan.parts if urls is None or part.url in urls}
        plan = self.plan.of_pages(
            [p for p in self.plan.pages if p.url in wanted - {*self.unserved}]
        )
        names = set(evals or plan.evals) - (set() if FILES.url in wanted else plan.on_files)
        plan = plan.only({name: views for name, views in plan.views.items() if name in names})
        changed = {name for patch in patches for name in patch.files}
        plan = await asyncio.to_thread(self._trusting, plan, changed)
        return await self._review(plan, trial, sought, judge)

    def _trusting(self, plan: Plan, changed: set[str]) -> Plan:
        """Only a linter changes a config, and one that was trusted stays so when it is tidied."""
        trusted = plan.options.trusted
        names = {c.shown for c in plan.code if c.kind == "config" and c.digest in trusted} & changed
        if not names:
            return plan
        code = Catalogue.for_plan(plan, self._tree.project).code(plan.on_files)
        return plan.with_options(trusted=trusted | {c.digest for c in code if c.shown in names})

    async def _review(
        self,
        plan: Plan,
        trial: PatchedReview,
        sought: Sequence[Place],
        judge: Judge | None,
        is_baseline: bool = False,
    ) -> PatchedReview:
        project = self._tree.project

        async def keep(_: int, reviewed: Reviewed) -> None:
            url = reviewed.result.page.url
            trial.results[url] = reviewed.result
            trial.appearances[url] = reviewed.appearances or {}
            trial.traces |= {(url, name): each for name, each in reviewed.traces.items()}

        async with AsyncExitStack() as stack:
            # It is started for each trial, so that none sees what another has left in its memory.
            if (served := self._on_server(plan)) and project.server:
                try:
                    port = await stack.enter_async_context(started(project.server, project))
                    plan = moved(plan, served, port)
                except NotReviewed as failure:
                    trial.failure = str(failure)
                    plan = plan.of_pages([p for p in plan.pages if is_baseline or p not in served])
            evals = await asyncio.to_thread(Catalogue.for_plan, plan, project)
            access, pool = await stack.enter_async_context(reaching(plan, project, self._pool))
            context = RunContext(
                plan,
                evals,
                Mode.BEFORE_PATCH if is_baseline else Mode.AFTER_PATCH,
                self._dismissals,
                judge=judge,
                pool=pool,
                access=access.model_copy(update={"scheduler": None}),
                earlier_in_files=tuple(sought),
            )
            await review_in_memory(dict(enumerate(plan.parts)), context, keep)
        return trial

    def _on_server(self, plan: Plan) -> list[Page]:
        return [page for page in plan.pages if not page.folder and page.url not in self.unserved]

    def _in_tree(self, page: Page) -> Page:
        folder = page.folder and self._tree.path_of(page.folder)
        return page.model_copy(update={"folder": str(folder)}) if folder else page

    def _why_unserved(self, page: Page) -> str | None:
        project = self._tree.project
        if page.folder:
            return (
                None if self._tree.path_of(page.folder) else f"{page.url} is outside the project."
            )
        origin = origin_of(page.address)
        if not is_served_here(project.server, origin):
            return _NO_SERVER.format(origin)
        is_trusted = all(code.digest in self.plan.options.trusted for code in server_code(project))
        return None if is_trusted else _NOT_TRUSTED
