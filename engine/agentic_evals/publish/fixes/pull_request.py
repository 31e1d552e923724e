"""Pushing a branch of fixes and opening its pull request, such that a retry opens no second one."""

import time
from typing import NamedTuple

import requests
from github import GithubException
from github.PullRequest import PullRequest

from agentic_evals.model.errors import Problem
from agentic_evals.publish import access
from agentic_evals.publish.connection import LOOKS_AFTER_DOUBT, Connection, within_limits
from agentic_evals.publish.fixes.repository import Repository
from agentic_evals.publish.fixes.route import Route, push_first


class Opened(NamedTuple):
    url: str
    is_new: bool


def open_pull_request(
    repository: Repository, route: Route, title: str, body: str, token: str
) -> Opened:
    connection = Connection(route.repository, token, access.api_url(), "pull request")
    github, login = connection.repository, (access.web_host(), token)
    base, head = route.base or github.default_branch, f"{route.owner}:{route.name}"

    def existing() -> PullRequest | None:
        heads = dict.fromkeys((head, f"{route.owner}:{route.usual_name}"))
        return next((one for h in heads for one in github.get_pulls(state="all", head=h)), None)

    with connection.explained():
        if found := existing():
            return Opened(found.html_url, is_new=False)
        # The branch starts at the user's last commit, and pushing it would publish that too.
        tip = repository.remote_tip(base, login)
        if not (tip and (repository.is_within(tip) or repository.is_pushed(base))):
            raise Problem(push_first(base), "Then try again.")
        if not repository.remote_tip(route.name, login):
            repository.push(route.name, login)
        try:
            made = within_limits(lambda: github.create_pull(base, head, title=title, body=body))
        except (GithubException, requests.RequestException):
            for pause in LOOKS_AFTER_DOUBT:
                time.sleep(pause)
                if found := existing():
                    return Opened(found.html_url, is_new=True)
            raise
    return Opened(made.html_url, is_new=True)
