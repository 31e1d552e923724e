"""A repository's issues, through PyGithub, such that no retry does anything twice."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import requests
from github import Auth, Github, GithubException, GithubRetry, RateLimitExceededException
from github.Issue import Issue

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.text import one_line, shorten
from agentic_evals.model.urls import host_of
from agentic_evals.publish.issue import Change, Draft, Filed
from agentic_evals.publish.marker import Body, parse

Written = TypeVar("Written")

_SECONDS_BETWEEN_CREATIONS = 0.8
"""GitHub allows 80 a minute."""
_LONGEST_WAIT = 65
_ATTEMPTS = 3
_LOOKS_AFTER_DOUBT = (0.5, 2)
_TRY_AGAIN = "Try again: what was already filed is recognised."


class Rejected(Problem):
    """GitHub refused one issue, which says nothing about the next."""


class Tracker:
    def __init__(self, repository: str, token: str, api_url: str) -> None:
        self._name = repository
        self._host = host_of(api_url)
        self._issues: dict[int, Issue] = {}
        self._by_key: dict[str, Filed] = {}
        self.filed: list[Filed] = []
        if not (token.isascii() and token.isprintable()):
            raise BadInput("The GitHub token has characters that no token has.", "Set it again.")
        client = Github(
            auth=Auth.Token(token),
            base_url=api_url,
            per_page=100,
            # The default policy repeats a POST that may have succeeded.
            retry=GithubRetry(total=3, allowed_methods={"GET"}, max_rate_limit_wait=_LONGEST_WAIT),
            seconds_between_requests=None,
            seconds_between_writes=_SECONDS_BETWEEN_CREATIONS,
        )
        with self._explained():
            self._repository = client.get_repo(repository)
            if self._repository.has_issues is False:
                raise self._disabled()
        self._refresh()

    @property
    def default_branch(self) -> str:
        return self._repository.default_branch

    def find(self, draft: Draft) -> Filed | None:
        """An issue on one of its places, or else an open one on the same finding and page."""
        on_places = [self._by_key[key] for key in draft.places if key in self._by_key]
        on_pages = [self._by_key[key] for key in draft.pages if key in self._by_key]
        found = on_places + [each for each in on_pages if each.is_open]
        return min(found, key=lambda each: not each.is_open, default=None)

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
                _within_limits(lambda: issue.create_comment(change.comment))
            _within_limits(edit)
            if change.comment and not change.news:
                _within_limits(lambda: issue.create_comment(change.comment))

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
        issue = _within_limits(lambda: create(draft.title, draft.body, labels=labels))
        return _filed(issue, Body("", "", "", (), None))

    def _look_again(self, draft: Draft) -> Filed | None:
        for pause in _LOOKS_AFTER_DOUBT:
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
                if body and not issue.html_url.endswith(f"/pull/{issue.number}"):
                    self._issues[issue.number], filed[issue.number] = issue, _filed(issue, body)
        self.filed = [filed[number] for number in sorted(filed)]
        # An open issue wins a key, and the oldest of those, so that a copy never takes its place.
        for each in sorted(self.filed, key=lambda each: (each.is_open, -each.number)):
            self._by_key |= dict.fromkeys(each.body.keys, each)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except GithubException as error:
            raise self._explain(error) from None
        except requests.RequestException as error:
            cause = type(error).__name__
            raise Problem(f"{self._host} gave no usable answer ({cause}).", _TRY_AGAIN) from None

    def _explain(self, error: GithubException) -> Problem:
        data = error.data if isinstance(error.data, dict) else {}
        said = shorten(one_line(str(data.get("message", ""))), 200).rstrip(".")
        if isinstance(error, RateLimitExceededException) or error.status == 429 or _wait_for(error):
            return Problem("GitHub's rate limit is reached.", f"Wait a while. {_TRY_AGAIN}")
        if error.status == 401:
            return BadInput("GitHub does not accept the token.", "Set GITHUB_TOKEN to a valid one.")
        if error.status == 403:
            return BadInput(
                f"The token may not do this in {self._name} ({said}).",
                "Give it the right to read and write issues there.",
            )
        if error.status == 404:
            return BadInput(
                f"{self._name} was not found.", "Check the name, and that the token can see it."
            )
        if error.status == 410:
            return self._disabled()
        if error.status == 422:
            return Rejected(f"GitHub refused this issue: {said}.", "Edit it, and try again.")
        return Problem(f"GitHub answered {error.status} {said}".strip() + ".", _TRY_AGAIN)

    def _disabled(self) -> Problem:
        return BadInput(
            f"Issues are turned off in {self._name}.", "Turn them on, or name another repository."
        )


def _within_limits(write: Callable[[], Written]) -> Written:
    """A write that was refused for its rate did not happen, so it can be sent again."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return write()
        except GithubException as error:
            wait = _wait_for(error)
            if wait is None or wait > _LONGEST_WAIT:
                raise
            time.sleep(wait)
    return write()


def _wait_for(error: GithubException) -> float | None:
    headers = {name.lower(): str(value) for name, value in (error.headers or {}).items()}
    if error.status in (403, 429):
        if headers.get("retry-after", "").isdigit():
            return int(headers["retry-after"])
        if (
            headers.get("x-ratelimit-remaining") == "0"
            and headers.get("x-ratelimit-reset", "").isdigit()
        ):
            return max(0, int(headers["x-ratelimit-reset"]) - time.time()) + 1
    return None


def _filed(issue: Issue, body: Body) -> Filed:
    labels, is_open = tuple(label.name for label in issue.labels), issue.state == "open"
    is_declined = any(re.sub(r"\W", "", label.lower()).endswith("wontfix") for label in labels)
    if not is_open:
        is_declined = is_declined or issue.state_reason in ("not_planned", "duplicate")
    closed_at = None if is_open else issue.closed_at
    return Filed(
        issue.number, issue.html_url, issue.title, body, labels, is_open, closed_at, is_declined
    )
