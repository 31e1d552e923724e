"""What this machine has of what a review needs, and getting the rest."""

import asyncio
import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass

from agentic_evals.browser import find
from agentic_evals.browser.find import UNSANDBOXED, is_root
from agentic_evals.github import access
from agentic_evals.model.errors import Problem
from agentic_evals.model.plan import Options
from agentic_evals.processes import node_tools
from agentic_evals.store.database import locked
from agentic_evals.store.home import home, lock_for

__all__ = [
    "UNSANDBOXED",
    "Check",
    "check_all",
    "check_browser",
    "check_token",
    "download_browser",
    "has_tools",
    "install_system_browser",
    "install_tools",
    "is_root",
    "system_browser_remedy",
    "unavailable",
]

_DOWNLOAD_SECONDS = 600


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    required: bool = True
    is_best: bool = True
    """False if it works, and doctor --install could get something faster."""


def check_all() -> list[Check]:
    return [
        Check("Python", True, platform.python_version()),
        check_browser(),
        _check_state(),
        check_token(),
        *map(_check_tool, node_tools.TOOLS),
    ]


def install_tools() -> str | None:
    """Fetch the pinned Node tools into the user's cache. Returns why that failed, if it did."""
    try:
        node_tools.install()
    except Problem as problem:
        return str(problem)
    return None


def has_tools() -> bool:
    return all(map(node_tools.pinned, node_tools.TOOLS))


def check_browser() -> Check:
    """Really start it: a browser can be present and still lack a library."""
    from agentic_evals.browser.launch import Browser

    async def start() -> Check:
        async with Browser(Options(block_external=True)) as browser:
            chromium = browser.chromium
            which = f"{chromium.executable or 'the download of Playwright'}, {chromium.version}"
            detail = which if chromium.is_sandboxed else f"{which}. {find.UNSANDBOXED}"
            is_chosen = bool(os.environ.get("AGENTIC_EVALS_BROWSER"))
            is_best = is_chosen or find.is_headless_shell(chromium.executable)
            return Check("Browser", True, detail, is_best=is_best)

    try:
        return asyncio.run(start())
    except Problem as problem:
        return Check("Browser", False, str(problem), is_best=False)


def check_token() -> Check:
    try:
        if access.token():
            return Check("GitHub", True, f"a token for {access.api_url()}", required=False)
        detail = "No token. To file issues, set GITHUB_TOKEN or run gh auth login."
    except Problem as problem:
        detail = str(problem)
    return Check("GitHub", False, detail, required=False)


def unavailable() -> list[str]:
    """What is missing and how to get it, found without starting a browser that is installed."""
    try:
        checks = [check_token()] if any(find.candidates()) else [check_browser(), check_token()]
    except Problem as problem:
        return [str(problem)]
    return [f"{check.name}: {check.detail}" for check in checks if not check.ok]


def download_browser() -> str | None:
    """Fetch Chromium's headless shell into the user's cache. Returns why that failed, if it did."""
    try:
        done = subprocess.run(
            find.DOWNLOAD_COMMAND,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_DOWNLOAD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"The download took more than {_DOWNLOAD_SECONDS} s."
    cause = re.search(r"Error: (.+)", done.stdout + done.stderr)
    return (
        f"The download failed: {cause[1] if cause else 'no reason given'}."
        if done.returncode
        else None
    )


def install_system_browser() -> str | None:
    """Install the system's package, if that needs no password. Returns any failure."""
    for command in find.package_commands():
        words = command.split()
        if words[0] == "sudo":
            words.insert(1, "--non-interactive")
        if not shutil.which(words[0]) or subprocess.run(words, stdout=sys.stderr).returncode:
            return f"{command} did not succeed."
    if find.is_root() and shutil.which(find.SHELL_PACKAGE_COMMAND[0]):
        subprocess.run(find.SHELL_PACKAGE_COMMAND, stdout=sys.stderr)
    return None


def system_browser_remedy() -> str:
    commands = " && ".join(find.package_commands())
    return (
        f"Install a browser with: {commands}" if commands else "Install Chrome, Chromium or Edge."
    )


def _check_tool(name: str) -> Check:
    title, tool = node_tools.TOOLS[name], node_tools.pinned(name)
    if tool and node_tools.node():
        return Check(title, True, f"{tool.version}, unless a project has its own", required=False)
    return Check(title, False, node_tools.how_to_get(name), required=False)


def _check_state() -> Check:
    try:
        with locked(lock_for("doctor")):
            return Check("State", True, str(home()))
    except Problem as problem:
        return Check("State", False, str(problem))
