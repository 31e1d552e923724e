"""Finding a browser on this machine, and the ways to get one."""

import os
import shutil
import sys
from pathlib import Path

from agentic_evals.model.errors import Problem

_HEADLESS_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_COMMANDS = (
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
)
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_APPS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PACKAGES = {
    "apt-get": ["apt-get update", "apt-get install -y chromium"],
    "dnf": ["dnf install -y chromium"],
    "pacman": ["pacman -S --noconfirm chromium"],
    "zypper": ["zypper --non-interactive install chromium"],
    "apk": ["apk add chromium"],
    "brew": ["brew install --cask google-chrome"],
    "winget": ["winget install Google.Chrome"],
}

SHELL_PACKAGE_COMMAND = ("apt-get", "install", "-y", "chromium-headless-shell")
"""Debian has this package. Other systems that use apt may not."""
DOWNLOAD_COMMAND = (sys.executable, "-m", "playwright", "install", "--only-shell", "chromium")


def candidates(needs_window: bool = False) -> list[str | None]:
    """The executables to try, best first. None stands for Playwright's own download.

    The headless shell comes first, since a full Chrome draws its window even when headless.
    """
    if named := os.environ.get("AGENTIC_EVALS_BROWSER"):
        if found := shutil.which(named):
            return [found]
        raise Problem(
            f"AGENTIC_EVALS_BROWSER is {named}, which is not an executable.",
            "Point it at Chrome, Chromium or Edge, or unset it.",
        )
    paths = [Path(found) for found in map(shutil.which, _COMMANDS) if found]
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        paths += [folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS]
    for variable in _WINDOWS_FOLDERS:
        if variable in os.environ:
            paths += [Path(os.environ[variable], app) for app in _WINDOWS_APPS]
    browsers = [str(path) for path in paths if path.is_file()]
    if needs_window:
        return [*browsers, None]
    return [*filter(None, map(shutil.which, _HEADLESS_SHELLS)), None, *browsers]


def is_headless_shell(executable: str | None) -> bool:
    return executable is None or Path(executable).stem in _HEADLESS_SHELLS


def package_commands() -> list[str]:
    """The commands that install the system's browser package, with sudo where they need it."""
    for manager, commands in _PACKAGES.items():
        if shutil.which(manager):
            needs_root = manager not in ("brew", "winget") and not is_root()
            return [f"sudo {command}" if needs_root else command for command in commands]
    return []


UNSANDBOXED = (
    "The browser runs without its sandbox, which cannot start for root, nor where user namespaces "
    "are turned off. Review only pages that you trust, or use another user or container."
)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0
