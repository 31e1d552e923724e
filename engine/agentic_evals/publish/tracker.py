"""A repository's issues, through PyGithub, such that no retry files one twice."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import requests
from github import Auth, Github, GithubException, GithubRetry, RateLimitExceededException
from github.Issue import Issue

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.text import one_line, shorten
from agentic_evals.model.urls import host_of
from agentic_evals.publish.issue import Draft, keys_in

_SECONDS_BETWEEN_CREATIONS = 0.8
"""GitHub allows 80 a minute."""
_LOOKS_AFTER_DOUBT = (0.5, 2)
_TRY_AGAIN = "Try again: what was already filed is recognised."


class Rejected(Problem):
    """GitHub refused one issue, which says nothing about the next."""


@dataclass(frozen=True)
class Filed:
    number: int
    url: str
    is_open: bool
    unlisted: int = 0
    """How many of a draft's places it does not have."""


class Tracker:
    def __init__(self, repository: str, token: str, api_url: str) -> None:
        self._name = repository
        self._host = host_of(api_url)
        self._filed: dict[str, Filed] = {}
        if not (token.isascii() and token.isprintable()):
            raise BadInput("The GitHub token has characters that no token has.", "Set it again.")
        client = Github(
            auth=Auth.Token(token),
            base_url=api_url,
            per_page=100,
            # The default policy repeats a POST that may have succeeded.
            retry=GithubRetry(total=3, allowed_methods={"GET"}, max_rate_limit_wait=5),
            seconds_between_requests=None,
            seconds_between_writes=_SECONDS_BETWEEN_CREATIONS,
        )
        with self._explained():
            self._repository = client.get_repo(repository)
            if self._repository.has_issues is False:
                raise self._disabled()
        self._refresh()

    def find(self, draft: Draft) -> Filed | None:
        """An issue on one of its places, or else an open one on the same finding and page."""
        on_places = [self._filed[key] for key in draft.places if key in self._filed]
        on_pages = [self._filed[key] for key in draft.pages if key in self._filed]
        found = next(iter(on_places + [each for each in on_pages if each.is_open]), None)
        return found and replace(found, unlisted=len(draft.places) - len(on_places))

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
        issue = self._repository.create_issue(draft.title, draft.body, labels=list(draft.labels))
        return _filed(issue)

    def _look_again(self, draft: Draft) -> Filed | None:
        for pause in _LOOKS_AFTER_DOUBT:
            time.sleep(pause)
            self._refresh()
            if filed := self.find(draft):
                return filed
        return None

    def _refresh(self) -> None:
        """Search lags and labels can be dropped, so only listing every issue is reliable."""
        with self._explained():
            for issue in self._repository.get_issues(state="all"):
                keys = keys_in(issue.body or "")
                if keys and not issue.html_url.endswith(f"/pull/{issue.number}"):
                    for key in keys:
                        if issue.state == "open" or key not in self._filed:
                            self._filed[key] = _filed(issue)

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
        if isinstance(error, RateLimitExceededException) or error.status == 429:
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


def _filed(issue: Issue) -> Filed:
    return Filed(issue.number, issue.html_url, issue.state == "open")
