"""Run by the Makefile: get a browser by whatever means this machine allows."""

from agentic_evals.cli.exits import Exit, errors_explained, leave, tell
from agentic_evals.services import doctor


def ensure_browser() -> Exit:
    check = doctor.check_browser()
    for intent, attempt in (
        ("Downloading Chromium into your cache.", doctor.download_browser),
        ("Installing the system's browser package.", doctor.install_system_browser),
    ):
        if not check.ok:
            tell(intent)
            if failure := attempt():
                tell(failure)
            check = doctor.check_browser()
    if not check.ok:
        tell(f"{check.detail}\n{doctor.system_browser_remedy()}")
    return Exit.CLEAN if check.ok else Exit.INCOMPLETE


if __name__ == "__main__":
    with errors_explained():
        leave(ensure_browser())
