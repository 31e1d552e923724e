"""The doctor command."""

from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.services import doctor


def run_doctor(install: bool) -> Exit:
    if install and not doctor.check_browser().is_best:
        tell("Downloading Chromium's headless shell into your cache.")
        if failure := doctor.download_browser():
            tell(failure)
    if install and not doctor.has_tools():
        tell("Installing Lighthouse, ESLint, Stylelint and Prettier into your cache.")
        if failure := doctor.install_tools():
            tell(failure)
    checks = doctor.check_all()
    out = console()
    for check in checks:
        missing = ("✗", "red") if check.required else ("-", "yellow")
        mark = ("✓", "green") if check.ok else missing
        out.print(Text.assemble(mark, f" {check.name:<12}", check.detail))
        if check.name == "Browser" and not check.ok:
            out.print(f"              {doctor.system_browser_remedy()}")
    return Exit.CLEAN if all(check.ok for check in checks if check.required) else Exit.INCOMPLETE
