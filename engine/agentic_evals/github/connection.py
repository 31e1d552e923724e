"""A repository on GitHub, through PyGithub: within its limits, and with its errors explained."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from typing import Literal, TypeVar

import requests
from github import Auth, Github, GithubException, GithubRetry, RateLimitExceededException
from github.Issue import Issue
from github.IssueComment import IssueComment

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.text import one_line, shorten
from agentic_evals.model.urls import host_of

Written = TypeVar("Written")
Kind = Literal["issue", "pull request"]

LOOKS_AFTER_DOUBT = (0.5, 2)
"""The seconds to wait before each look for what an unclear answer may have created."""

_SECONDS_BETWEEN_CREATIONS = 1
SECONDARY_WAIT = 60
"""As GitHub asks, after a secondary rate limit that names no wait."""
_LONGEST_WAIT = 65
_ATTEMPTS = 3
_TEAM = ("OWNER", "MEMBER", "COLLABORATOR")
_TRY_AGAIN = "Try again: what was already filed is recognised."


class Rejected(Problem):
    """GitHub refused one thing, which says nothing about the next."""


class ReadOnly(BadInput):
    """There is no way to write there, as with a fork's token."""


class Connection:
    def __init__(self, repository: str, token: str, api_url: str, kind: Kind) -> None:
        self._name = repository
        self._host = host_of(api_url)
        self._kind = kind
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
        with self.explained():
            self.repository = client.get_repo(repository)
        self._client = client
        self._may_write = cache(self._is_of_team)
        if self.repository.archived:
            raise self._archived()

    @cached_property
    def login(self) -> str | None:
        """Whose the token is. An app's has no user."""
        with suppress(GithubException):
            return self._client.get_user().login
        return None

    def is_ours(self, written: Issue | IssueComment) -> bool:
        """Anyone can copy a marker, so only one that the team or its apps wrote counts."""
        if written.author_association in _TEAM or not (author := written.user):
            return True
        return author.login.endswith("[bot]") or self._may_write(author.login)

    def _is_of_team(self, login: str) -> bool:
        """A member whose membership is private is listed as a stranger."""
        with suppress(GithubException):
            return login == self.login or self.repository.has_in_collaborators(login)
        return False

    @contextmanager
    def explained(self) -> Iterator[None]:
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
        if error.status == 403 and "archived" in said:
            return self._archived()
        if error.status == 403 and "by integration" in said:
            return ReadOnly(
                f"The workflow's token may not write {self._kind}s in {self._name}.",
                f"Grant it `{self._kind.replace(' ', '-')}s: write`. On a pull request from a fork "
                "it only ever reads, so do this in a run on push.",
            )
        if error.status == 403:
            return ReadOnly(
                f"The token may not do this in {self._name} ({said}).",
                f"Give it the right to read and write {self._kind}s there.",
            )
        if error.status == 404:
            return BadInput(
                f"{self._name} was not found.", "Check the name, and that the token can see it."
            )
        if error.status == 410:
            return self.has_no_issues()
        if error.status == 422:
            details = (each.get("message") for each in data.get("errors", ()) if type(each) is dict)
            said = shorten(one_line(". ".join([said, *filter(None, details)])), 300).rstrip(".")
            return Rejected(
                f"GitHub refused this {self._kind}: {said}.", "Fix that, and try again."
            )
        return Problem(f"GitHub answered {error.status} {said}".strip() + ".", _TRY_AGAIN)

    def _archived(self) -> Problem:
        return BadInput(
            f"{self._name} is archived, and so takes no {self._kind}.",
            "Unarchive it in its settings, or name another repository.",
        )

    def has_no_issues(self) -> Problem:
        return BadInput(
            f"Issues are turned off in {self._name}.", "Turn them on, or name another repository."
        )


def within_limits(write: Callable[[], Written]) -> Written:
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
        if error.status == 429 or "secondary rate limit" in str(error.data).lower():
            return SECONDARY_WAIT
    return None
