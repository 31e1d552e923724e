"""Turning a session's findings into GitHub issues or a plan of work: preview first, then send."""

from __future__ import annotations

import asyncio
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from agentic_evals.github import access
from agentic_evals.github.access import repository_named
from agentic_evals.github.fault_status import FaultStatus
from agentic_evals.github.issue import Draft, Filed, draft
from agentic_evals.github.marker import Record
from agentic_evals.github.permalinks import Permalinks
from agentic_evals.github.pictures import upload, upload_of
from agentic_evals.github.upkeep import Need, Upkeep, Verb
from agentic_evals.github.writing import app_id, turn_to_write
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import PageResult, Report
from agentic_evals.model.session import Action, Outcome, Result, Rewrite, Session
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count, one_line
from agentic_evals.project import git
from agentic_evals.project.files import unused_file, write_atomically
from agentic_evals.project.root import Project
from agentic_evals.reports.brief import brief
from agentic_evals.reports.markdown_report import plan_of_work
from agentic_evals.review.verify import verify_entries
from agentic_evals.services.decisions import Decisions
from agentic_evals.services.exposure import AGREE, branch_for_pictures, saw_behind_login
from agentic_evals.store.home import app_folder
from agentic_evals.store.pruning import keep_for_issues
from agentic_evals.store.sessions import SessionStore

if TYPE_CHECKING:
    from agentic_evals.github.tracker import Tracker

__all__ = [
    "MAX_ISSUES",
    "Draft",
    "Issues",
    "Item",
    "Preview",
    "connect",
    "repository_named",
]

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
        if not (self.is_public and any(item.need.verb != "close" for item in self.to_make)):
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


MAX_ISSUES = 20


class Issues:
    def __init__(
        self,
        project: Project,
        store: SessionStore,
        plan: Plan,
        report: Report,
        decisions: Decisions,
    ) -> None:
        self._project = project
        self._store = store
        self._plan = plan
        self._report = report
        self._decisions = decisions

    def kept(self) -> list[Finding]:
        return self._decisions.triage.with_status("kept")

    def urgent(self) -> list[Finding]:
        """The P0 and P1 violations on which nobody has decided."""
        undecided = self._decisions.triage.with_status("undecided")
        return [finding for finding in undecided if finding.reaches("P1")]

    def suggested(self) -> list[Finding]:
        return self.kept() or self.urgent()

    def usual_destination(self, action: Action) -> str:
        session = self._store.read()
        if action == "actionize":
            return unused_file(self._project.folder, "agentic-evals-plan", ".md").name
        if session.action in ("issues", "fix") and session.destination:
            return session.destination
        # The demo's faults do not belong in the tracker of whatever project it is run from.
        return "" if self._plan.options.demo else access.repository_of(self._project.remote) or ""

    def lack(self) -> str:
        """What keeps issues from being filed without more ado, if anything does."""
        if not self.usual_destination("issues"):
            return "a repository"
        try:
            return "" if access.token() else "a token"
        except Problem:
            return "a token"

    def choose(self, action: Action, destination: str, ids: Sequence[str]) -> None:
        chosen = tuple(finding.id for finding in self._decisions.triage.findings(ids))
        # With none, the issues that were filed before are still kept true.
        if not chosen and action != "issues":
            raise BadInput("No finding is chosen.", "Choose at least one.")
        if action == "actionize":
            destination = str(self._new_file(destination))
        elif action == "issues" or (destination := destination.strip()):
            destination = access.repository_named(destination)
        self._store.update(
            action=action, destination=destination, chosen=chosen, dropped=(), taken=()
        )

    def preview(self, known: Preview | None = None) -> Preview:
        """What is chosen to be sent. Pass an earlier preview to reuse what the tracker told it."""
        session = self._store.read()
        action, findings = session.action or "issues", self._findings(session.chosen)
        drafts = {}
        if action == "issues" and not known:
            known = self.preview_issues(findings, session.destination, keeps_others=True)
        else:
            drafts = {finding.id: self._draft(finding, action, session) for finding in findings}
            known = known or Preview(action, session.destination, tuple(map(Item, drafts.values())))
        items = (
            replace(
                item,
                draft=drafts.get(item.draft.finding_id, item.draft),
                dropped=item.draft.finding_id in session.dropped,
            )
            for item in known.items
        )
        return replace(known, items=tuple(items))

    def preview_issues(
        self, findings: Sequence[Finding], repository: str, keeps_others: bool = False
    ) -> Preview:
        """A preview that leaves the session at its step. It may keep other issues true too."""
        session, name = self._store.read(), access.repository_named(repository)
        chosen = {finding.id: self._draft(finding, "issues", session) for finding in findings}
        standing = self._decisions.triage.with_status("kept", "undecided", "later")
        others = (
            self._draft(finding, "issues", session)
            for finding in standing
            if finding.id not in chosen
        )
        preview = self._preview_on_tracker(
            name, list(chosen.values()), others if keeps_others else None
        )
        verbs = {item.draft.finding_id: item.need.verb for item in preview.items}
        self._store.update(previewed=session.previewed | {name: verbs})
        return preview

    def as_agreed(self, look: Callable[[], Preview]) -> Preview:
        """A new look at the tracker, without anything that the last preview did not show."""
        agreed, preview = self._store.read().previewed, look()
        if preview.action != "issues" or (verbs := agreed.get(preview.destination)) is None:
            return preview
        self._store.update(previewed=agreed)
        unseen = Need("skip", "it was not in the preview; look again")
        items = (
            replace(item, need=unseen)
            if item.will_be_made and verbs.get(item.draft.finding_id) != item.need.verb
            else item
            for item in preview.items
        )
        return replace(preview, items=tuple(items))

    def last_preview(self) -> Preview | None:
        """As it was shown, with no new look at the tracker."""
        session = self._store.read()
        if session.action == "actionize":
            return self.preview()
        if (verbs := session.previewed.get(session.destination)) is None:
            return None
        drafts = {
            finding.id: self._draft(finding, "issues", session)
            for finding in self._findings([*verbs])
        }
        items = (
            Item(
                drafts.get(name) or Draft(name, "", name, ""),
                None,
                Need(cast(Verb, verb)),
                name in session.dropped,
            )
            for name, verb in verbs.items()
        )
        return Preview("issues", session.destination, tuple(items))

    def toggle_dropped(self, finding_id: str) -> None:
        self._store.update(dropped=tuple(set(self._store.read().dropped) ^ {finding_id}))

    def rewrite(self, finding_id: str, rewrite: Rewrite) -> None:
        rewrites = self._store.read().rewrites
        earlier = rewrites.get(finding_id, Rewrite())
        merged = earlier.model_copy(update=rewrite.model_dump(exclude_none=True))
        self._store.update(rewrites=rewrites | {finding_id: merged})

    def send(self, preview: Preview, progress: Callable[[Outcome], None]) -> list[Outcome]:
        if preview.action == "actionize":
            findings = self._findings([item.draft.finding_id for item in preview.to_make])
            path = self._new_file(preview.destination)
            write_atomically(path, plan_of_work(findings, self._report, self._plan).encode())
            return [Outcome(title="Plan of work", result="created", link=str(path))]
        outcomes = []
        for outcome in self._send_to_tracker(preview, self._store.read().public):
            outcomes.append(outcome)
            progress(outcome)
        return outcomes

    def send_again(self) -> tuple[Outcome, ...]:
        """The session's outcomes, after another try at those that failed."""
        earlier = self._store.read().outcomes
        failed = {outcome.finding_id for outcome in earlier if outcome.result == "failed"}
        preview = self.as_agreed(self.preview)
        items = tuple(item for item in preview.items if item.draft.finding_id in failed)
        sent = self.send(replace(preview, items=items), lambda _: None)
        needless = {"result": "skipped", "note": "nothing is left to do"}
        lost = (
            outcome for outcome in earlier if outcome.result == "failed" and not preview.obstacle
        )
        again = {outcome.finding_id: outcome.model_copy(update=needless) for outcome in lost}
        again |= {outcome.finding_id: outcome for outcome in sent}
        return tuple(again.get(outcome.finding_id, outcome) for outcome in earlier)

    def _draft(self, finding: Finding, action: Action, session: Session) -> Draft:
        if action == "actionize":
            return Draft(
                finding.id, f"{finding.priority}:", finding.title, brief(finding, self._plan)
            )
        template, place, picture = self._project.issue_template, finding.places[0], None
        if self._project.config.pictures.branch and place.outline:
            branch = branch_for_pictures(self._project, self._is_private)
            picture = upload_of(self._store.folder / place.evidence[0], branch)
        issue = draft(finding, self._plan, self._report.run_id, template, self._permalinks, picture)
        rewrite = session.rewrites.get(finding.id, Rewrite())
        text = issue.text if rewrite.body is None else rewrite.body
        subject = rewrite.title or issue.subject
        rewritten = {"title": subject != issue.subject, "text": text != issue.text}
        own = frozenset(name for name, is_so in rewritten.items() if is_so)
        return self._with_record(replace(issue, subject=subject, text=text, rewritten=own), finding)

    @cached_property
    def _permalinks(self) -> Permalinks:
        """The demo's files are not in the repository that it is run from."""
        commit = None if self._plan.options.demo else self._session.commit
        return Permalinks(self._project.folder, commit)

    def _findings(self, ids: Sequence[str]) -> list[Finding]:
        entries = self._decisions.triage.entries
        return [entry.finding for name, entry in entries.items() if name in ids]

    def _new_file(self, name: str) -> Path:
        if not name.strip():
            raise BadInput("Which file?", "Type a name such as plan.md.")
        path = self._project.folder / os.path.expanduser(name.strip())  # noqa: PTH111
        if os.path.lexists(path):
            raise BadInput(f"{path} exists already.", "Choose another name.")
        return path

    def _with_record(self, draft: Draft, finding: Finding) -> Draft:
        record = Record(
            app=self._app,
            at=self._session.started,
            findings=(finding.id, *finding.aliases),
            places=digest(*sorted(draft.places)),
            priority=finding.priority,
            checks=self._standing.checks_for(finding),
        )
        return replace(draft, record=record)

    def _preview_on_tracker(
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
        for number, (issue, filed) in enumerate(found):
            need = upkeep.for_finding(issue, filed)
            # An issue that is several findings now takes one change at a time.
            if filed and need.change and filed.number in changed:
                need = Need("skip", f"already filed as #{filed.number}, with other findings")
            elif filed and need.change:
                changed.add(filed.number)
            if number < len(chosen) or need.change:
                items.append(Item(issue, filed, need))
        if others is not None:
            items += self._closings([f for f in tracker.filed if f.number not in standing], upkeep)
        self._keep_evidence(repository, tracker)
        is_public = tracker.is_public and self._is_private
        return Preview("issues", repository, tuple(items), is_public=is_public)

    def _keep_evidence(self, repository: str, tracker: Tracker, *more: str) -> None:
        texts = (filed.body.text for filed in tracker.filed if filed.is_open)
        named = {run_id for text in texts for run_id in _RUN_ID.findall(text)}
        keep_for_issues(app_folder(self._project.app), repository, {*named, *more})

    def _send_to_tracker(self, preview: Preview, agreed: Collection[str] = ()) -> Iterator[Outcome]:
        """`agreed` has the public repositories that may be told what lies behind the login."""
        from agentic_evals.github.connection import Rejected

        # The tracker is listed again under the lock, since the preview may be old by now.
        with turn_to_write(preview.destination):
            stopped: Problem | None = None
            try:
                tracker = connect(preview.destination)
                upkeep = self._upkeep(tracker)
                self._keep_evidence(preview.destination, tracker, self._session.id)
                seen = replace(preview, is_public=tracker.is_public and self._is_private)
                if seen.exposure and preview.destination not in agreed:
                    raise BadInput(seen.exposure, AGREE)
                drafts = (item.draft for item in preview.to_make)
                shown = (d.picture for d in drafts if d.picture and d.picture.link in d.text)
                upload(tracker.connection, shown)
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
            (branch for branch in branches if branch not in (None, tracker.default_branch)), None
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
                asyncio.run(verify_entries(entries, self._plan, self._project)) if entries else []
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

    @cached_property
    def _session(self) -> Session:
        """For what never changes in it: its id, its start, its commit and its branch."""
        return self._store.read()

    @cached_property
    def _results(self) -> list[PageResult]:
        return list(filter(None, map(self._store.page, range(len(self._plan.parts)))))

    @cached_property
    def _standing(self) -> FaultStatus:
        return FaultStatus(self._results, self._plan.options)

    @cached_property
    def _is_private(self) -> bool:
        return saw_behind_login(self._plan, self._store)

    @cached_property
    def _app(self) -> str:
        return app_id(self._project)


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
