"""Checking again what a saved file touches: first at rest, for a quick verdict, then in full."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from agentic_evals.app.access import Reach
from agentic_evals.changes.changed_files import ChangedFile
from agentic_evals.changes.reach import pages_reached
from agentic_evals.changes.saves import Saves
from agentic_evals.evals.api import Depth
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.findings.standing import News, Standing
from agentic_evals.model.errors import Problem, first_of
from agentic_evals.model.findings import Dismissal
from agentic_evals.model.plan import FILES, Page, Plan
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.text import count, some_of
from agentic_evals.project.files import write_atomically
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.explore.sharing import SharedStates
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.scheduler import review_parts

_TIMED = ("vitals", "lighthouse")
_EVIDENCE = "verify"


@dataclass(frozen=True)
class Checking:
    files: tuple[str, ...]
    pages: int

    @property
    def summary(self) -> str:
        what = f"checking {count(self.pages, 'page')}" if self.pages else "no page uses it"
        return f"{some_of(self.files)}: {what}."


@dataclass(frozen=True)
class Checked:
    """One round of checks has ended. A later save ends those that are still to come."""

    scope: str
    news: News
    gaps: tuple[str, ...]
    seconds: float
    """Since the save."""
    is_first: bool
    is_last: bool

    @property
    def summary(self) -> str:
        fixed, new, passing = self.news
        counts = [f"{len(fixed)} fixed"] if fixed else []
        counts += [f"{len(passing)} now passing there"] if passing else []
        counts += [f"{len(new)} new"] if new else []
        counts += ["not all could be checked"] if self.gaps else []
        said = ", ".join(counts) or ("no change" if self.is_first else "no further change")
        more = "" if self.is_last else " More checks follow."
        return f"{self.scope}: {said}, after {self.seconds:.1f} s.{more}"


Tell = Callable[[Checking | Checked], None]


class Watch:
    def __init__(
        self,
        plan: Plan,
        evals: Catalogue,
        report: Report,
        results: Sequence[PageResult],
        dismissals: Sequence[Dismissal],
        session_folder: Path,
        source_folder: Path,
    ) -> None:
        # Timings move with the machine's load, a judge costs money, and a flow's steps write.
        kept = (name for name in plan.evals if name not in (*_TIMED, *plan.judged))
        views = {name: plan.views[name] for name in kept if not evals[name].is_command}
        self._plan = plan.only(views).of_pages([page for page in plan.pages if not page.flow])
        self._evals = evals
        self._report = report
        self._earlier = {result.page.url: result for result in results}
        self._dismissals = dismissals
        self._session_folder = session_folder
        self._folder = source_folder
        self._usages = {page: self._earlier[page.url].whole_usage for page in self._plan.pages}
        served = {Path(page.folder).resolve() for page in plan.pages if page.folder}
        self._saves = Saves(source_folder, served)
        self._pending: set[Page] = set()
        self._saved: set[str] = set()
        self.standing = Standing(report.findings, self._earlier, dismissals)

    async def follow(self, since: datetime, reach: Reach, tell: Tell) -> None:
        """Until it is cancelled. What was saved after `since` is checked at once."""
        checking: asyncio.Task[None] | None = None
        try:
            async with asyncio.TaskGroup() as group:
                async for files in self._saves.each(since):
                    if checking:
                        checking.cancel()
                    checking = group.create_task(self._check(files, reach, tell))
        except* Problem as problems:
            raise first_of(problems) from None

    async def _check(self, files: list[ChangedFile], reach: Reach, tell: Tell) -> None:
        began = time.monotonic()
        self._saved |= {file.name for file in files}
        # Not in a thread, since the next save must not cancel this half way.
        self._pending |= pages_reached(files, self._usages, self._folder).pages
        pages = [page for page in self._plan.pages if page in self._pending]
        tell(Checking(tuple(file.name for file in files), len(pages)))
        rounds = list(self._rounds(self._plan.of_pages(pages)))
        for scope, plan in rounds:
            ends = plan is rounds[0][1], plan is rounds[-1][1]
            news, gaps = await self._run(plan, reach)
            tell(Checked(scope, news, gaps, time.monotonic() - began, *ends))
        self._saved.clear()

    def _rounds(self, plan: Plan) -> Iterator[tuple[str, Plan]]:
        quick = {n for n in plan.evals if self._evals[n].depth == Depth.QUICK} - plan.on_files
        if plan.pages and quick:
            at_rest = plan.only({name: plan.views[name] for name in quick}).seeking([])
            yield from self._at_rest(at_rest)
        urls = {page.url for page in plan.pages}
        places = [
            place
            for finding in self.standing.findings
            for place in finding.places
            if place.url in urls and place.source and place.source.file in self._saved
            if place.eval in plan.views and (place.state or place.eval not in quick)
        ]
        if places:
            # Without an eval to report it, a request that fails would be a gap.
            names = {name for name in quick if self._evals[name].failed_data_rule}
            names |= {place.eval for place in places}
            own = plan.only({name: views for name, views in plan.views.items() if name in names})
            pages = [page for page in plan.pages if any(p.url == page.url for p in places)]
            yield "This file's findings", own.seeking(places).of_pages(pages)
        if plan.parts:
            yield "All checks", plan

    def _at_rest(self, plan: Plan) -> Iterator[tuple[str, Plan]]:
        """One view comes first and alone, since loads that share the processor all end late."""
        places = (place for finding in self.standing.findings for place in finding.places)
        stakes = Counter(p.url for p in places if p.source and p.source.file in self._saved)
        first, widest = max(plan.pages, key=lambda page: stakes[page.url]), max(plan.viewports)
        for scope, is_wanted in (
            (f"at {widest}", widest.__eq__),
            ("at other sizes", widest.__ne__),
        ):
            views = {name: tuple(filter(is_wanted, own)) for name, own in plan.views.items()}
            if any(views.values()):
                yield f"{first.route} {scope}", plan.only(views).of_pages([first])
        if others := [page for page in plan.pages if page != first]:
            yield f"{count(len(others), 'more page')} at rest", plan.of_pages(others)

    async def _run(self, plan: Plan, reach: Reach) -> tuple[News, tuple[str, ...]]:
        sightings = [sighting for result in self._earlier.values() for sighting in result.sightings]
        is_everything = plan.sought is None
        context = RunContext(
            plan,
            self._evals,
            Mode.WATCH,
            self._dismissals,
            pool=reach.pool,
            access=reach.access,
            earlier_in_files=tuple(seen.place for seen in sightings if seen.place.file),
            earlier_ids=frozenset(seen.place.id for seen in sightings),
            known_states=frozenset(
                (seen.place.route, seen.place.state) for seen in sightings if seen.place.state
            ),
            shared_states=SharedStates(plan.pages),
        )
        results = []

        async def keep(_: int, reviewed: Reviewed) -> None:
            for name, data in reviewed.files.items():
                await asyncio.to_thread(
                    write_atomically, self._session_folder / _EVIDENCE / name, data
                )
            results.append(_with_evidence_moved(reviewed.result))

        await review_parts(dict(enumerate(plan.parts)), context, keep)
        news = self.standing.update(results, is_everything)
        for result in (result for result in results if is_everything and result.page != FILES):
            self._usages[result.page] = result.whole_usage
            self._pending.discard(result.page)
        outcomes = tuple(result.outcome for result in results if result.page != FILES)
        rows = tuple(row for result in results for row in result.coverage)
        checked = Report(run_id="", at=self._report.at, pages=outcomes, coverage=rows)
        return news, tuple(checked.gaps()) if outcomes else ()


def _with_evidence_moved(result: PageResult) -> PageResult:
    sightings = (
        seen.with_place(evidence=tuple(f"{_EVIDENCE}/{name}" for name in seen.place.evidence))
        for seen in result.sightings
    )
    return result.model_copy(update={"sightings": tuple(sightings)})
