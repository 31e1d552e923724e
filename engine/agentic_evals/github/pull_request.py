"""Pushing a branch of fixes and opening its pull request, such that a retry opens no second one."""

import time
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import requests
from github import GithubException, UnknownObjectException
from github.PullRequest import PullRequest
from github.Repository import Repository as Remote

from agentic_evals.fixes.destination import push_first
from agentic_evals.fixes.repository import Repository
from agentic_evals.github import access
from agentic_evals.github.connection import LOOKS_AFTER_DOUBT, Connection, within_limits
from agentic_evals.model.errors import Problem
from agentic_evals.model.patches import FixDestination


class Opened(NamedTuple):
    url: str
    is_new: bool


def open_pull_request(
    repository: Repository,
    route: FixDestination,
    title: str,
    body: str,
    token: str,
    is_private: bool = False,
) -> Opened:
    """If it `is_private`, nothing goes to a public repository."""
    connection = Connection(route.repository, token, access.api_url(), "pull request")
    github, login = connection.repository, (access.web_host(), token)
    base, head = route.base or github.default_branch, f"{route.owner}:{route.name}"

    def existing() -> PullRequest | None:
        heads = dict.fromkeys((head, f"{route.owner}:{route.usual_name}"))
        return next((one for h in heads for one in github.get_pulls(state="all", head=h)), None)

    with connection.explained():
        if found := existing():
            return Opened(found.html_url, is_new=False)
        if is_private and github.private is False:
            raise Problem(replace(route, is_exposed=True).exposure, "Preview the fixes again.")
        # The branch starts at the user's last commit, and pushing it would publish that too.
        tip = repository.remote_tip(base, login)
        if not (tip and (repository.is_within(tip) or repository.is_pushed(base))):
            raise Problem(push_first(base), "Then try again.")
        if not repository.remote_tip(route.name, login):
            repository.push(route.name, login)
        into, is_fork = base, route.owner.lower() != route.repository.partition("/")[0].lower()
        if is_fork and not _has_branch(github, base):
            into = github.default_branch
        # Only the fork's owner may let maintainers push to it, which an organisation's never does.
        create = partial(github.create_pull, into, head, maintainer_can_modify=not is_fork)
        try:
            made = within_limits(lambda: create(title=title, body=body))
        except (GithubException, requests.RequestException):
            for pause in LOOKS_AFTER_DOUBT:
                time.sleep(pause)
                if found := existing():
                    return Opened(found.html_url, is_new=True)
            raise
    return Opened(made.html_url, is_new=True)


def _has_branch(github: Remote, name: str) -> bool:
    try:
        return bool(github.get_branch(name))
    except UnknownObjectException:
        return False
