"""What a session has come to hold, and the services that work on it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.code import Code
from agentic_evals.model.errors import Problem
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.session import Session, Step
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.services.decisions import Decisions
from agentic_evals.store import trust
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.home import app_folder
from agentic_evals.store.sessions import SessionStore

# What runs or publishes is imported when it is asked for, so that Plan does not wait for it.
if TYPE_CHECKING:
    from agentic_evals.services.caller_judging import CallerJudging
    from agentic_evals.services.delivery import Delivery
    from agentic_evals.services.fixes import Fixes
    from agentic_evals.services.issues import Issues
    from agentic_evals.services.plan_summary import PlanSummary

Part = TypeVar("Part")


class OutOfOrder(Problem):
    pass


class SessionParts:
    """Asking for a part before the step that makes it raises OutOfOrder."""

    def __init__(self, project: Project, pool: BrowserPool | None) -> None:
        self.project = project
        self.step: Step = "plan"
        self._pool = pool
        self._app_folder = app_folder(project.app)
        self._plan: Plan | None = None
        self._store: SessionStore | None = None
        self._report: Report | None = None
        self._decisions: Decisions | None = None
        self._issues: Issues | None = None

    @property
    def plan(self) -> Plan:
        return self._reached(self._plan)

    @property
    def session(self) -> Session:
        return self._reached(self._store).read()

    @property
    def folder(self) -> Path:
        """Where the session's evidence lies."""
        return self._reached(self._store).folder

    @property
    def verification_folder(self) -> Path:
        """Where the evidence of the latest verification lies."""
        return self._reached(self._store).verification_folder

    @property
    def report(self) -> Report:
        return self._reached(self._report)

    @property
    def decisions(self) -> Decisions:
        return self._reached(self._decisions)

    @property
    def issues(self) -> Issues:
        from agentic_evals.services.issues import Issues

        store = self._reached(self._store)
        self._issues = self._issues or Issues(
            self.project, store, self.plan, self.report, self.decisions
        )
        return self._issues

    @property
    def library(self) -> Library:
        """Read afresh each time, since its files may have been edited."""
        return Library(self.project.folder)

    @property
    def summary(self) -> PlanSummary:
        from agentic_evals.services.plan_summary import summary

        return summary(self.plan, self.catalogue, self.library)

    @property
    def catalogue(self) -> Catalogue:
        """Read afresh each time, so that code which has changed is no longer trusted."""
        return Catalogue.for_plan(self.plan, self.project)

    @property
    def untrusted(self) -> list[Code]:
        known = trust.trusted(self.project.folder) | self.plan.options.trusted
        return [each for each in self.plan.code if each.digest not in known]

    @property
    def is_measured(self) -> bool:
        store = self._reached(self._store)
        return all(store.page(number) for number in range(len(self.plan.parts)))

    def results(self) -> list[PageResult]:
        return list(self._reached(self._store).results(self.plan))

    @property
    def caller_judging(self) -> CallerJudging:
        from agentic_evals.services.caller_judging import CallerJudging

        store, history = self._reached(self._store), HistoryStore(self._app_folder)
        return CallerJudging(self.plan, self.catalogue, store, history, self.library)

    @property
    def fixes(self) -> Fixes:
        from agentic_evals.services.fixes import Fixes

        store, plan = self._reached(self._store), self.plan
        return Fixes(self.project, store, plan, self.decisions, plan.model, self._pool)

    @property
    def delivery(self) -> Delivery:
        from agentic_evals.services.delivery import Delivery

        return Delivery(self.fixes)

    def decisions_by(self, name: str) -> Decisions:
        return Decisions(self.project, self._reached(self._store), self.report, name)

    def _open(self, report: Report) -> None:
        self._report = report
        self._decisions = Decisions(self.project, self._reached(self._store), report)
        self._issues = None

    def _reached(self, part: Part | None) -> Part:
        if part is None:
            raise OutOfOrder(f"That comes after {self.step.title()}.")
        return part
