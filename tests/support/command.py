"""Running the installed command."""

import shutil
import subprocess
import sys
import sysconfig

COMMAND = shutil.which("agentic-evals", path=sysconfig.get_path("scripts"))


def run(*arguments):
    # The limit only ends a hang. A deep-dive beside other tests on a slow machine takes minutes.
    done = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8", timeout=800)
    assert "Traceback" not in done.stderr, done.stderr
    assert "unexpectedly" not in done.stderr, done.stderr
    return done


def loaded_with(module):
    """The modules that a new process holds once it has imported this one."""
    code = f"import sys, {module}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
