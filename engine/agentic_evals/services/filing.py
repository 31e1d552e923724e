"""Previewing what the tracker needs, and then doing exactly that."""

from __future__ import annotations

import asyncio
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.github import access
from agentic_evals.github.fault_status import FaultStatus
from agentic_evals.github.issue import Draft, Filed
from agentic_evals.github.marker import Record
from agentic_evals.github.upkeep import Need, Upkeep, Verb
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.session import Action, Outcome, Result
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count, one_line
from agentic_evals.project import git
from agentic_evals.project.flow_files import variables_of
from agentic_evals.project.root import Project
from agentic_evals.review.second_check import second_check
from agentic_evals.store.database import locked
from agentic_evals.store.home import app_folder, lock_for
from agentic_evals.store.pruning import keep_for_issues
from agentic_evals.store.sessions import SessionStore

if TYPE_CHECKING:
    from agentic_evals.github.tracker import Tracker

AGREE = "Read the preview. If all of it may be public, pass --public."
_LOCK_SECONDS = 300
_RUN_ID = re.compile(r"\b\d{8}-\d{6}-[0-9a-f]+\b")
RESULTS: dict[Verb, Result] = {
    "create": "created",
    "update": "updated",
    "reopen": "reopened",
    "close": "closed",
    "skip": "skipped",
}


@dataclass(frozen=True)
class Item:
    draft: Draft
    """For an issue whose finding has gone, its id is the issue's number."""
    existing: Filed | None = None
    need: Need = field(default_factory=lambda: Need("create"))
    dropped: bool = False

    @property
    def text(self) -> str:
        """What would be written: a comment, or else the issue's own text."""
        return (self.need.change and self.need.change.comment) or self.draft.text

    @property
    def will_be_made(self) -> bool:
        return self.need.verb != "skip" and not self.dropped


@dataclass(frozen=True)
class Preview:
    action: Action
    destination: str
    items: tuple[Item, ...]
    obstacle: Problem | None = None
    """Why it could not be held against the tracker, and so cannot be confirmed."""
    is_public: bool = False
    """The repository is public, and the run saw pages behind a login."""

    @property
    def exposure(self) -> str:
        """What the user must agree to, besides the preview itself."""
        if not (self.is_public and any(each.need.verb != "close" for each in self.to_make)):
            return ""
        return f"{self.destination} is public, and these issues quote pages behind a login."

    @property
    def to_make(self) -> list[Item]:
        return [item for item in self.items if item.will_be_made]

    @property
    def intent(self) -> str:
        """Such as "create 2 issues and close 1"."""
        verbs = Counter(item.need.verb for item in self.to_make).most_common()
        (verb, number), *others = verbs or [("create", 0)]
        parts = [f"{verb} {count(number, 'issue')}", *(f"{verb} {n}" for verb, n in others)]
        return f"{' and '.join(parts)} in {self.destination}"


class Filing:
    """One run, and a tracker."""

    def __init__(self, project: Project, store: SessionStore, plan: Plan) -> None:
        self._project = project
        self._plan = plan
        self._session = store.read()
        stored = list(filter(None, map(store.page, range(len(plan.parts)))))
        self._standing = FaultStatus(stored, plan.options)
        self._is_private = (
            any(view.signed_in for result in stored for view in result.views.values())
            or any(page.flow and variables_of(page.flow) for page in plan.pages)
            or any(each.kind == "login" for each in plan.code)
            or bool(plan.credentials)
        )
        # The same on every machine, which the project's folder is not.
        self._app = digest(project.config.name or git.path_in_repository(project.folder))

    def recorded(self, draft: Draft, finding: Finding) -> Draft:
        record = Record(
            app=self._app,
            at=self._session.started,
            findings=(finding.id, *finding.aliases),
            places=digest(*sorted(draft.places)),
            priority=finding.priority,
            checks=self._standing.checks_for(finding),
        )
        return replace(draft, record=record)

    def preview(
        self, repository: str, chosen: Sequence[Draft], others: Iterator[Draft] | None
    ) -> Preview:
        """With the run's other findings, it also keeps every issue true that was filed before."""
        try:
            tracker = connect(repository)
        except Problem as problem:
            return Preview("issues", repository, tuple(map(Item, chosen)), problem)
        upkeep = self._upkeep(tracker)
        found = [(draft, tracker.find(draft)) for draft in (*chosen, *(others or ()))]
        standing, changed = {filed.number for _, filed in found if filed}, set()
        items = []
        for number, (draft, filed) in enumerate(found):
            need = upkeep.for_finding(draft, filed)
            # An issue that is several findings now takes one change at a time.
            if filed and need.change and filed.number in changed:
                need = Need("skip", f"already filed as #{filed.number}, with other findings")
            elif filed and need.change:
                changed.add(filed.number)
            if number < len(chosen) or need.change:
                items.append(Item(draft, filed, need))
        if others is not None:
            items += self._closings([f for f in tracker.filed if f.number not in standing], upkeep)
        self._keep_evidence(repository, tracker)
        is_public = tracker.is_public and self._is_private
        return Preview("issues", repository, tuple(items), is_public=is_public)

    def _keep_evidence(self, repository: str, tracker: Tracker, *more: str) -> None:
        texts = (each.body.text for each in tracker.filed if each.is_open)
        named = {run_id for text in texts for run_id in _RUN_ID.findall(text)}
        keep_for_issues(app_folder(self._project.app), repository, {*named, *more})

    def send(self, preview: Preview, agreed: Collection[str] = ()) -> Iterator[Outcome]:
        """`agreed` has the public repositories that may be told what lies behind the login."""
        from agentic_evals.github.connection import Rejected

        # The tracker is listed again under the lock, since the preview may be old by now.
        with locked(lock_for(f"{access.api_url()}/{preview.destination.lower()}"), _LOCK_SECONDS):
            stopped: Problem | None = None
            try:
                tracker = connect(preview.destination)
                upkeep = self._upkeep(tracker)
                self._keep_evidence(preview.destination, tracker, self._session.id)
                seen = replace(preview, is_public=tracker.is_public and self._is_private)
                if seen.exposure and preview.destination not in agreed:
                    raise BadInput(seen.exposure, AGREE)
            except Problem as problem:
                stopped = problem
            for item in (item for item in preview.items if not item.dropped):
                outcome = partial(Outcome, finding_id=item.draft.finding_id, title=item.draft.title)
                if item.need.verb == "skip":
                    link = item.existing.url if item.existing else None
                    yield outcome(result="skipped", link=link, note=item.need.note)
                elif stopped:
                    yield outcome(result="failed", note=str(stopped))
                else:
                    try:
                        need, filed = _do(item, tracker, upkeep)
                        link = filed.url if filed else None
                        yield outcome(result=RESULTS[need.verb], link=link, note=need.note)
                    except Problem as problem:
                        stopped = None if isinstance(problem, Rejected) else problem
                        yield outcome(result="failed", note=str(problem))

    def _upkeep(self, tracker: Tracker) -> Upkeep:
        session = self._session
        branches = (session.branch, git.branch(self._project.folder))
        other = next(
            (each for each in branches if each not in (None, tracker.default_branch)), None
        )
        # A fork's branch may well have the default branch's name.
        if proposed := os.environ.get("GITHUB_HEAD_REF"):
            other = other or f"a pull request of {proposed}"
        return Upkeep(self._standing, self._app, session.id, session.started, session.commit, other)

    def _closings(self, issues: list[Filed], upkeep: Upkeep) -> list[Item]:
        """Only what a second, fresh check also finds gone is closed."""
        needs = [(filed, need) for filed in issues if (need := upkeep.for_absent(filed))]
        records = (filed.body.record for filed, need in needs if need.change)
        entries = [check.entry for record in records if record for check in record.checks]
        doubt = "a second check did not find it gone"
        try:
            results = (
                asyncio.run(second_check(entries, self._plan, self._project)) if entries else []
            )
        except Problem as problem:
            results, doubt = [], f"it could not be checked a second time. {problem}"
        again, items = FaultStatus(results, self._plan.options), []
        for filed, need in needs:
            if need.change and not again.shows_gone(filed):
                need = Need("skip", f"#{filed.number} stays open: {doubt}")
            items.append(
                Item(Draft(f"#{filed.number}", "", one_line(filed.title), ""), filed, need)
            )
        return items


def _do(item: Item, tracker: Tracker, upkeep: Upkeep) -> tuple[Need, Filed | None]:
    """What was previewed, to the issue as it is now, if that still needs the same."""
    if item.need.verb == "close":
        number = item.existing.number if item.existing else 0
        filed = next((each for each in tracker.filed if each.number == number), None)
        need = filed and upkeep.for_absent(filed)
    else:
        filed = tracker.find(item.draft)
        need = upkeep.for_finding(item.draft, filed)
    if not need or need.verb not in (item.need.verb, "skip"):
        return Need("skip", "the tracker has changed since the preview"), filed
    if need.verb == "create":
        return need, tracker.create(item.draft)
    if filed and need.change:
        tracker.change(filed, need.change)
    return need, filed


def connect(repository: str) -> Tracker:
    token = access.token()
    if not token:
        raise BadInput(
            "There is no GitHub token, so nothing can be checked or created.",
            "Set GITHUB_TOKEN, or run gh auth login.",
        )
    # PyGithub takes long to import, and most runs never need it.
    from agentic_evals.github.tracker import Tracker

    return Tracker(repository, token, access.api_url())
