"""The commit that --since compares with: its stored results, and the pages that they spare."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from agentic_evals.app.dev_server import is_served_here
from agentic_evals.changes.changed_files import branch_point, changed_since, stamp_of
from agentic_evals.changes.reach import pages_reached
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import FILES, Listing, Page, Plan, Since
from agentic_evals.model.report import PageResult
from agentic_evals.model.session import Session
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import origin_of
from agentic_evals.model.usage import Usage
from agentic_evals.project import git
from agentic_evals.project.root import Project
from agentic_evals.store.home import app_folder, references_folder
from agentic_evals.store.sessions import SessionStore, newest_first

_SESSIONS_SEARCHED = 200


class Stored(NamedTuple):
    result: PageResult
    folder: Path
    """Its session's."""

    @property
    def is_final(self) -> bool:
        """Another review of the same commit would tell no more."""
        return self.result.is_whole or self.result.outcome.is_missing


class Reference:
    def __init__(self, plan: Plan, project: Project) -> None:
        self.name = plan.options.since or ""
        self.project = project
        self.commit = branch_point(project, self.name)
        self.stamp = stamp_of(project, self.commit)
        self._plan = plan
        self._files_in = cache(git.files)

    def suits(self, plan: Plan) -> bool:
        is_same = (plan.options.since, plan.manner) == (self.name, self._plan.manner)
        return is_same and self.stamp == stamp_of(self.project, self.commit)

    def of(self, page: Page) -> Stored | None:
        return self._stored.get(page.identity)

    def result_like(self, page: Page) -> PageResult | None:
        """Of the page, or else of another sample of its route. None unless that was reviewed."""
        alike = (stored for stored in self._stored.values() if stored.result.page.key == page.key)
        stored = self.of(page) or next(alike, None)
        return stored.result if stored and stored.result.outcome.reviewed else None

    def add(self, page: Page, stored: Stored) -> None:
        self._stored[page.identity] = stored

    @property
    def results(self) -> list[PageResult]:
        return [stored.result for stored in self._stored.values()]

    @cached_property
    def crawl(self) -> Listing | None:
        """What a crawl of the same targets found at that commit, if one is stored."""

        def scope(plan: Plan) -> tuple[object, ...]:
            return plan.options.targets, plan.options.crawl, plan.options.max_pages

        plans = (session.plan for session in self._sessions(app_folder(self.project.app)))
        alike = (plan for plan in plans if scope(plan) == scope(self._plan) and not plan.page_gaps)
        return next((plan.listing for plan in alike if plan.options.crawl), None)

    def lacking(self, plan: Plan) -> list[Page]:
        """The parts of a plan that must still be reviewed at that commit, and can be."""
        crawled = {page.identity for page in self.crawl.pages} if self.crawl else None
        return [
            page
            for page in plan.parts
            if not ((stored := self.of(page)) and stored.is_final) and self.can_serve(page)
            if crawled is None or page.identity in crawled or page == FILES
        ]

    def can_serve(self, page: Page) -> bool:
        if page == FILES:
            return True
        if not page.folder:
            return is_served_here(self.project.server, origin_of(page.address))
        folder = Path(page.folder)
        return self.project.holds(folder) and bool(self._files_in(folder))

    def narrowed(self, plan: Plan) -> Plan:
        """With only the pages that the changed files reach, as far as is known so far."""
        files, pages = changed_since(self.project, self.commit), plan.every_page
        usages = {page: self._usage_of(page) for page in pages}
        if pages and not any(self.of(page) or self.can_serve(page) for page in pages):
            raise BadInput(
                f"No review of {self.name} with these settings is stored, and nothing here can "
                f"serve {some_of(page.url for page in pages)} from it.",
                'Set "server" in .evals/config.json to the dev command, or check out '
                f"{self.commit[:7]} and run the same review there once.",
            )
        reached, why_all = pages_reached(files, usages, self.project.folder)
        left_out = tuple(page for page in pages if page not in reached)
        names = tuple(file.name for file in files)
        note = f"Since {self.name} ({self.commit[:7]}), {count(len(files), 'file')} changed"
        note += f": {some_of(names)}. " if files else ". "
        note += (
            f"Every page is reviewed, since {why_all}." if why_all else self._why(plan, left_out)
        )
        others = (old for old in plan.notes if not plan.since or old != plan.since.note)
        since = Since(commit=self.commit, changed=names, left_out=left_out, note=note)
        kept = tuple(page for page in pages if page in reached)
        return plan.model_copy(
            update={"pages": kept, "since": since, "notes": (since.note, *others)}
        )

    def _usage_of(self, page: Page) -> Usage | None:
        stored = self.of(page)
        return stored.result.whole_usage if stored else None

    def _why(self, plan: Plan, left_out: tuple[Page, ...]) -> str:
        if left_out:
            return f"Left out, as no changed file reaches them: {some_of(p.url for p in left_out)}."
        if any(map(self._usage_of, plan.every_page)):
            return "They reach every page."
        if any(page != FILES and not self.of(page) for page in self.lacking(plan)):
            return f"{self.name} is reviewed first, which shows what they reach."
        return (
            "It is not known which files the pages use, so all are reviewed." if plan.pages else ""
        )

    @cached_property
    def _stored(self) -> dict[tuple[str, str], Stored]:
        found: dict[tuple[str, str], Stored] = {}
        for home in (app_folder(self.project.app), references_folder(self.project.app)):
            for session in self._sessions(home):
                store = SessionStore(home, session.id)
                for number, page in enumerate(session.plan.parts):
                    known = found.get(page.identity)
                    if not (known and known.is_final) and (result := store.page(number)):
                        stored = Stored(result, store.folder)
                        found[page.identity] = stored if stored.is_final else known or stored
        return found

    def _sessions(self, home: Path) -> Iterator[Session]:
        plan = self._plan
        with suppress(OSError):
            for session in islice(newest_first(home), _SESSIONS_SEARCHED):
                is_alike = session.plan.manner == plan.manner
                is_alike &= session.plan.credentials == plan.credentials
                # Only at its end does a run of the user's own files know that none was edited.
                is_sure = session.has_run or home == references_folder(self.project.app)
                if session.stands_for == self.stamp and is_alike and is_sure:
                    yield session
