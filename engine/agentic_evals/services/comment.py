"""Keeping a run's comment on its pull request: preview first, then send."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from agentic_evals.github import access, actions
from agentic_evals.github.permalinks import Permalinks
from agentic_evals.github.pictures import Upload, upload, upload_of
from agentic_evals.github.writing import app_id, turn_to_write
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.session import Outcome
from agentic_evals.project import git
from agentic_evals.reports.comment import Comment
from agentic_evals.services.exposure import AGREE, branch_for_pictures, saw_behind_login
from agentic_evals.services.gate import gate
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.home import app_folder
from agentic_evals.store.sessions import SessionStore

if TYPE_CHECKING:
    from agentic_evals.github.connection import Connection


class PullRequestComment:
    def __init__(self, wizard: Wizard, repository: str | None, number: int | None) -> None:
        self._wizard = wizard
        self._project = project = wizard.project
        self._session = wizard.session
        self._event = actions.event()
        self._number = number or self._event.pull_request
        named = repository or actions.repository() or access.repository_of(project.remote)
        self._repository = named and access.repository_named(named)
        self._uploads: dict[str, Upload] = {}
        if wizard.plan.options.demo:
            raise BadInput("The latest run was of the demo shop.", "Review your own app first.")
        if self._session.commit != (now := git.commit(project.folder)):
            raise BadInput(
                f"The latest run was of {self._session.commit or 'no commit'}, and this is {now}.",
                "Run agentic-evals review --since with the base branch first.",
            )

    @property
    def destination(self) -> str:
        pull = f"pull request {self._number}" if self._number else "this branch's pull request"
        return f"{pull} in {self._repository}" if self._repository else pull

    def text(self, with_pictures: bool = True) -> str:
        wizard, report = self._wizard, self._wizard.report
        branch = branch_for_pictures(self._project, self._is_private) if with_pictures else None
        self._uploads = {}

        def picture(name: str) -> str | None:
            if found := upload_of(wizard.folder / name, branch):
                self._uploads[name] = found
            return found.link if found else None

        findings = wizard.decisions.triage.undismissed(report)
        result = gate(report, findings, wizard.plan.options.fail_on)
        return Comment(
            report,
            findings,
            (result.outcome, result.headline),
            self._event.head or self._session.commit or "",
            bool(self._session.commit) and not self._session.stands_for,
            actions.run_url(),
            Permalinks(self._project.folder, self._session.commit),
            picture,
        ).text()

    def send(self, may_be_public: bool) -> Outcome:
        """In Actions, what cannot be a comment becomes the job's summary."""
        # PyGithub takes long to import, and a preview does not need it.
        from agentic_evals.github.connection import Connection, ReadOnly

        is_public = not self._event.is_private
        try:
            if not self._repository:
                raise ReadOnly("No GitHub repository is known.", "Pass --repo OWNER/NAME.")
            if not (token := access.token()):
                raise ReadOnly(
                    "There is no GitHub token.", "Set GITHUB_TOKEN, or run gh auth login."
                )
            connection = Connection(self._repository, token, access.api_url(), "pull request")
            is_public = connection.repository.private is False
            self._check_exposure(is_public, may_be_public)
            return self._comment(connection)
        except ReadOnly as obstacle:
            if not actions.has_summary():
                raise
            self._check_exposure(is_public, may_be_public)
            actions.write_summary(self.text(with_pictures=False))
            return Outcome(title="The job summary", result="created", note=obstacle.message)

    def _comment(self, connection: Connection) -> Outcome:
        from agentic_evals.github.comment import Thread, pull_request_of
        from agentic_evals.github.connection import ReadOnly

        branch, own = self._session.branch, access.repository_of(self._project.remote)
        owner = (own or self._repository or "").partition("/")[0]
        self._number = self._number or (
            pull_request_of(connection, owner, branch) if branch else None
        )
        if not self._number:
            raise ReadOnly(f"{branch} has no open pull request.", "Open one, or pass --pr N.")
        folder = self._project.folder
        is_of_checkout = self._session.commit and not self._event.head
        # The apps of a monorepo keep a comment each.
        app = app_id(self._project)
        title = f"The comment on {self.destination}"
        with turn_to_write(self._repository or ""):
            thread = Thread(connection, self._number, f"<!-- agentic-evals:comment {app} -->")
            if self._event.head and thread.head and thread.head != self._event.head:
                return Outcome(title=title, result="skipped", note="a later push has its own run")
            if is_of_checkout and git.merge_base(folder, thread.head) != thread.head:
                behind = f"this checkout lacks {thread.head[:7]}, its head. Pull, and review again"
                return Outcome(title=title, result="skipped", note=behind)
            text, note = self.text(), ""
            try:
                upload(connection, self._uploads.values())
            except Problem as problem:
                text, note = self.text(with_pictures=False), f"It has no pictures. {problem}"
            result, link = thread.put(text)
        if not (self._event.head or thread.head.startswith(self._session.commit or "")):
            note = f"It is of {self._session.commit}, and not of the pull request's head. {note}"
        note = note.strip() or ("it says this already" if result == "skipped" else "")
        return Outcome(title=title, result=result, link=link, note=note)

    def _check_exposure(self, is_public: bool, may_be_public: bool) -> None:
        if is_public and self._is_private and not may_be_public:
            raise BadInput(
                f"{self._repository or 'The repository'} may be public, and the comment quotes "
                "pages behind a login.",
                AGREE,
            )

    @cached_property
    def _is_private(self) -> bool:
        store = SessionStore(app_folder(self._project.app), self._session.id)
        return saw_behind_login(self._wizard.plan, store)
