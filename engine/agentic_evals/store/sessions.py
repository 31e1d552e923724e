"""A session on disk: a small database, with results and evidence beside it as plain files."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tinydb import TinyDB
from tinydb.table import Table

from agentic_evals.model.errors import Problem
from agentic_evals.model.patches import Proposal
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.session import Decision, Session
from agentic_evals.model.spending import Spend
from agentic_evals.model.stored_views import StoredViews
from agentic_evals.project.files import write_atomically
from agentic_evals.store.database import (
    Damaged,
    locked,
    transaction,
    understood,
)
from agentic_evals.store.documents import read, write
from agentic_evals.store.home import home

_WRITERS = 4
_Proposal = Literal["latest", "confirmed"]


@dataclass(frozen=True)
class Log:
    decisions: list[Decision]
    _table: Table

    def append(self, decision: Decision) -> None:
        self._table.insert(decision.model_dump(mode="json", exclude_none=True))


class SessionStore:
    def __init__(self, app_folder: Path, session_id: str) -> None:
        self.folder = app_folder / "sessions" / session_id
        self.verification_folder = self.folder / "verify"
        self._path = self.folder / "session.json"

    def create(self, session: Session) -> None:
        with transaction(self._path) as database:
            database.table("session").insert(session.model_dump(mode="json"))

    def read(self) -> Session:
        with transaction(self._path) as database:
            return self._session(database)

    def update(self, **fields: Any) -> Session:
        """Change some fields, and keep whatever another process wrote to the others."""
        with transaction(self._path) as database:
            session = self._session(database).model_copy(update=fields)
            database.table("session").update(session.model_dump(mode="json"))
        return session

    def decisions(self) -> list[Decision]:
        with self.log() as log:
            return log.decisions

    @contextmanager
    def log(self) -> Iterator[Log]:
        """The decisions so far, to which nobody else can add until the block ends."""
        with transaction(self._path) as database:
            table = database.table("decisions")
            with understood(self._path):
                decisions = [Decision.model_validate(row) for row in table]
            yield Log(decisions, table)

    def running(self) -> AbstractContextManager[None]:
        """Held for the length of a run, so that no second process resumes it meanwhile."""
        return locked(self.folder / "run", seconds=0)

    def save_page(
        self,
        number: int,
        result: PageResult,
        files: Mapping[str, bytes],
        views: StoredViews | None = None,
    ) -> None:
        # Each waits for the disk.
        with ThreadPoolExecutor(_WRITERS) as threads:
            list(threads.map(write_atomically, map(self.folder.joinpath, files), files.values()))
        if views:
            write(self._views(number), views)
        write(self._page(number), result)

    def add_pages(self, plan: Plan) -> None:
        """Go on with a plan that has more pages at its end. The files' result moves after them."""
        known = len(self.read().plan.pages)
        for number in range(known + 1, len(plan.pages)):
            self._page(number).unlink(missing_ok=True)
        if len(plan.pages) > known and self._page(known).exists():
            self._page(known).replace(self._page(len(plan.pages)))
        self.update(plan=plan)

    def forget_pages(self) -> None:
        for number in range(len(self.read().plan.parts)):
            self._page(number).unlink(missing_ok=True)
            self._views(number).unlink(missing_ok=True)

    def take_over(self, earlier: "SessionStore", but_for: Collection[str] = ()) -> None:
        """Another session's results that have no gap, with its evidence and its spending."""
        plan, then = self.read().plan, earlier.read()
        numbers = {page: number for number, page in enumerate(then.plan.pages)}
        with earlier.running():
            self.save_spend(earlier.spend())
            if plan.sees_as(then.plan):
                self._link_evidence(earlier)
                for number, page in enumerate(plan.pages):
                    result = earlier.page(numbers[page]) if page in numbers else None
                    if result and result.is_whole and page.url not in but_for:
                        self.save_page(number, result, {})
            if not then.has_run:
                earlier.update(closed=True)

    def inherit(self, earlier: "SessionStore", decisions: Sequence[Decision]) -> None:
        """What a person decided and wrote in another session, unless this one has its own."""
        then = earlier.read()
        self.update(words=then.words, rewrites=then.rewrites)
        with self.log() as log:
            for decision in () if log.decisions else decisions:
                log.append(decision)

    def _link_evidence(self, earlier: "SessionStore") -> None:
        """A file is only ever replaced, so two sessions can share it."""
        for path in (earlier.folder / "evidence").glob("*"):
            copy = self.folder / "evidence" / path.name
            try:
                copy.parent.mkdir(exist_ok=True)
                copy.hardlink_to(path)
            except OSError:
                write_atomically(copy, path.read_bytes())

    def has_pages(self) -> bool:
        return any(self.folder.glob("pages/*.json"))

    def has_views(self, number: int) -> bool:
        return self._views(number).exists()

    def views(self, number: int) -> StoredViews | None:
        return read(self._views(number), StoredViews)

    def page(self, number: int) -> PageResult | None:
        with suppress(Damaged):
            return read(self._page(number), PageResult)
        return None

    def results(self, plan: Plan, by_key: bool = False) -> Iterator[PageResult]:
        """Of every part of a plan, one at a time."""
        parts = list(enumerate(plan.parts))
        for number, _ in sorted(parts, key=lambda part: part[1].key) if by_key else parts:
            if not (result := self.page(number)):
                raise Problem(f"A page's result in {self.folder} is gone.", "Go on with --resume.")
            yield result

    def save_spend(self, spend: Spend) -> None:
        write(self.folder / "spend.json", spend)

    def spend(self) -> Spend:
        """What the run has spent, so that resuming it does not start its caps afresh."""
        return read(self.folder / "spend.json", Spend) or Spend()

    def save_proposal(self, proposal: Proposal, which: _Proposal = "latest") -> None:
        write(self.folder / "fixes" / f"{which}.json", proposal)

    def proposal(self, which: _Proposal = "latest") -> Proposal | None:
        with suppress(Damaged):
            return read(self.folder / "fixes" / f"{which}.json", Proposal)
        return None

    def save_report(self, report: Report) -> None:
        write(self.folder / "report.json", report)

    def report(self) -> Report | None:
        return read(self.folder / "report.json", Report)

    def _page(self, number: int) -> Path:
        return self.folder / "pages" / f"{number}.json"

    def _views(self, number: int) -> Path:
        return self.folder / "pages" / f"{number}.views.json"

    def _session(self, database: TinyDB) -> Session:
        rows = database.table("session").all()
        if not rows:
            raise Problem(f"The session in {self.folder} is gone.", "Start a new review.")
        with understood(self._path):
            return Session.model_validate(rows[0])


def newest_first(app_folder: Path) -> Iterator[Session]:
    for path in sorted(app_folder.glob("sessions/*/session.json"), reverse=True):
        with suppress(Damaged):
            yield SessionStore(app_folder, path.parent.name).read()


def find_session(session_id: str) -> Session | None:
    """Among those of every app."""
    if re.fullmatch(r"[\w-]{1,40}", session_id):
        for path in home().glob(f"apps/*/sessions/{session_id}/session.json"):
            return SessionStore(path.parents[2], session_id).read()
    return None
