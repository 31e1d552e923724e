"""A repository's issues, through PyGithub, such that no retry does anything twice."""

import re
import time

import requests
from github import GithubException
from github.Issue import Issue

from agentic_evals.github.connection import LOOKS_AFTER_DOUBT, Connection, Rejected, within_limits
from agentic_evals.github.issue import Change, Draft, Filed
from agentic_evals.github.marker import Body, parse


class Tracker:
    def __init__(self, repository: str, token: str, api_url: str) -> None:
        self._issues: dict[int, Issue] = {}
        self._by_key: dict[str, Filed] = {}
        self.filed: list[Filed] = []
        connection = Connection(repository, token, api_url, "issue")
        self.connection = connection
        self._repository, self._explained = connection.repository, connection.explained
        if self._repository.has_issues is False:
            raise connection.has_no_issues()
        self._refresh()

    @property
    def default_branch(self) -> str:
        return self._repository.default_branch

    @property
    def is_public(self) -> bool:
        return self._repository.private is False

    def find(self, draft: Draft) -> Filed | None:
        """An issue on one of its places, or else an open one on the same finding and page."""
        on_places = [self._by_key[key] for key in draft.places if key in self._by_key]
        pages = (*draft.pages, *draft.cause_pages)
        on_pages = [self._by_key[key] for key in pages if key in self._by_key]
        found = on_places + [filed for filed in on_pages if filed.is_open]
        return min(found, key=lambda filed: not filed.is_open, default=None)

    def change(self, filed: Filed, change: Change) -> None:
        """Trying again repeats no comment, and loses none that holds news."""
        issue = self._issues[filed.number]

        def edit() -> None:
            issue.update()
            if _filed(issue, parse(issue.body or "") or filed.body) != filed:
                raise Rejected(f"#{filed.number} has just been changed.", "Try again.")
            issue.edit(**change.fields)

        with self._explained():
            if change.news and not any(
                c.body.startswith(change.news) for c in issue.get_comments()
            ):
                within_limits(lambda: issue.create_comment(change.comment))
            within_limits(edit)
            if change.comment and not change.news:
                within_limits(lambda: issue.create_comment(change.comment))

    def create(self, draft: Draft) -> Filed:
        with self._explained():
            try:
                return self._post(draft)
            except (GithubException, requests.RequestException) as error:
                is_server_error = isinstance(error, GithubException) and error.status >= 500
                if isinstance(error, GithubException) and not is_server_error:
                    raise
                if filed := self._look_again(draft):
                    return filed
                # With no answer at all, the first request may still be on its way.
                if not is_server_error:
                    raise
            try:
                return self._post(draft)
            except (GithubException, requests.RequestException):
                if filed := self._look_again(draft):
                    return filed
                raise

    def _post(self, draft: Draft) -> Filed:
        create, labels = self._repository.create_issue, list(draft.labels)
        issue = within_limits(lambda: create(draft.title, draft.body, labels=labels))
        return _filed(issue, Body("", "", "", (), None))

    def _look_again(self, draft: Draft) -> Filed | None:
        for pause in LOOKS_AFTER_DOUBT:
            time.sleep(pause)
            self._refresh()
            if filed := self.find(draft):
                return filed
        return None

    def _refresh(self) -> None:
        """Search lags and labels can be dropped, so only listing every issue is reliable."""
        filed = {}
        with self._explained():
            for issue in self._repository.get_issues(state="all"):
                body = parse(issue.body or "")
                is_issue = body and not issue.html_url.endswith(f"/pull/{issue.number}")
                if body and is_issue and self.connection.is_ours(issue):
                    self._issues[issue.number], filed[issue.number] = issue, _filed(issue, body)
        self.filed = [filed[number] for number in sorted(filed)]
        # An open issue wins a key, and the oldest of those, so that a copy never takes its place.
        for each in sorted(self.filed, key=lambda each: (each.is_open, -each.number)):
            self._by_key |= dict.fromkeys(each.body.keys, each)


def _filed(issue: Issue, body: Body) -> Filed:
    labels, is_open = tuple(label.name for label in issue.labels), issue.state == "open"
    is_declined = any(re.sub(r"\W", "", label.lower()).endswith("wontfix") for label in labels)
    if not is_open:
        is_declined = is_declined or issue.state_reason in ("not_planned", "duplicate")
    closed_at = None if is_open else issue.closed_at
    return Filed(
        issue.number, issue.html_url, issue.title, body, labels, is_open, closed_at, is_declined
    )
