"""Our one comment on a pull request, such that no retry and no later push leaves a second."""

import time
from contextlib import suppress

import requests
from github import GithubException, UnknownObjectException
from github.IssueComment import IssueComment

from agentic_evals.github.connection import LOOKS_AFTER_DOUBT, Connection, within_limits
from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Result


def pull_request_of(connection: Connection, owner: str, branch: str) -> int | None:
    with connection.explained():
        pulls = connection.repository.get_pulls(state="open", head=f"{owner}:{branch}")
        return next((pull.number for pull in pulls), None)


class Thread:
    """The conversation of one pull request."""

    def __init__(self, connection: Connection, number: int, marker: str) -> None:
        self._connection = connection
        self._marker = marker
        with connection.explained():
            try:
                pull = connection.repository.get_pull(number)
                self.head = pull.head.sha
            except UnknownObjectException:
                name = connection.repository.full_name
                raise BadInput(f"{name} has no pull request {number}.", "Check --pr.") from None
            self._issue = connection.repository.get_issue(number)

    def put(self, text: str) -> tuple[Result, str]:
        """Gives what became of the comment, and its address."""
        body = f"{text}\n\n{self._marker}"
        with self._connection.explained():
            if ours := self._ours():
                if ours.body == body:
                    return "skipped", ours.html_url
                # Somebody may have deleted it this moment.
                with suppress(UnknownObjectException):
                    within_limits(lambda: ours.edit(body))
                    return "updated", ours.html_url
            try:
                return "created", within_limits(lambda: self._issue.create_comment(body)).html_url
            except (GithubException, requests.RequestException) as error:
                is_refusal = isinstance(error, GithubException) and error.status < 500
                for pause in () if is_refusal else LOOKS_AFTER_DOUBT:
                    time.sleep(pause)
                    if made := self._ours():
                        return "created", made.html_url
                raise

    def _ours(self) -> IssueComment | None:
        """A reply that quotes it has the marker too, but not as a line of its own."""
        marked = (
            c for c in self._issue.get_comments() if self._marker in (c.body or "").splitlines()
        )
        return next(filter(self._connection.is_ours, marked), None)
