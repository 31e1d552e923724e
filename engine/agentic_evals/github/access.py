"""Which GitHub, which repository, and with which token."""

import os
import re
import subprocess

from agentic_evals.model.errors import BadInput
from agentic_evals.model.urls import host_of, is_loopback
from agentic_evals.project.git import Remote

_REPOSITORY = re.compile(
    r"(?:https?://[^/]+/|git@[^:]+:|github\.com/)?([A-Za-z0-9][\w-]*/(?!\.+$)[\w.-]+?)(?:\.git)?/?",
    re.ASCII,
)


def api_url() -> str:
    url = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or "https://api.github.com"
    if not url.startswith(("http://", "https://")) or not host_of(url):
        raise BadInput(f"GITHUB_API_URL is {url}, which is not a URL.", "Correct it, or unset it.")
    return url


def token() -> str | None:
    enterprise = (["GH_ENTERPRISE_TOKEN"]) if web_host() != "github.com" else []
    for variable in (*enterprise, "GITHUB_TOKEN", "GH_TOKEN"):
        if value := os.environ.get(variable, "").strip():
            return value
    try:
        done = subprocess.run(
            ["gh", "auth", "token", "--hostname", web_host()],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=10,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip() or None


def repository_of(remote: Remote | None) -> str | None:
    """A remote elsewhere, such as on GitLab, must not lend its name to a stranger's repository."""
    if not remote or not _REPOSITORY.fullmatch(remote.path):
        return None
    # SSH configurations alias the host as github.com-work and the like.
    is_here = re.fullmatch(rf"(ssh\.|www\.)?{re.escape(web_host())}(-[\w-]+)?", remote.host)
    is_proxied = remote.host == "github.com" and is_loopback(web_host())
    return remote.path if is_here or is_proxied else None


def repository_named(text: str) -> str:
    found = _REPOSITORY.fullmatch(text.strip())
    if not found:
        problem = f"{text} is not a repository's name." if text.strip() else "Which repository?"
        raise BadInput(problem, "Write it as OWNER/NAME.")
    return found[1]


def web_host() -> str:
    return host_of(api_url()).removeprefix("api.")
